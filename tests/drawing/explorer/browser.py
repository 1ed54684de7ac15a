"""Headless Chromium, for tests and benchmarks. They are skipped without it."""

import os
import shutil
from contextlib import contextmanager

import pytest


@contextmanager
def chromium():
    api = pytest.importorskip("playwright.sync_api")
    program = os.environ.get("FCAKG_CHROMIUM") or shutil.which("chromium")
    if not program:
        pytest.skip("no Chromium; install it, or set FCAKG_CHROMIUM")
    with api.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=["--disable-gpu"])


def loaded(tab, address):
    tab.goto(address)
    tab.wait_for_selector("body:not([aria-busy])")
    return tab


def search(tab, text):
    """Pick the first match, by keyboard."""
    tab.locator("#search").fill(text)
    tab.keyboard.press("Enter")
