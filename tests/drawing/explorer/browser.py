"""Headless Chromium and Firefox, for tests and benchmarks. They are skipped without them."""

import os
import shutil
from contextlib import contextmanager

import pytest

PROGRAMS = {"chromium": ["chromium"], "firefox": ["firefox-esr", "firefox"]}
#: No transitions, and no look-up of any host.
_FIREFOX = {"ui.prefersReducedMotion": 1, "network.dns.disabled": True}


@contextmanager
def window(name, width=1400, height=900):
    """A browser's window, in which to open pages."""
    api, variable = pytest.importorskip("playwright.sync_api"), f"FCAKG_{name.upper()}"
    program = os.environ.get(variable) or next(filter(None, map(shutil.which, PROGRAMS[name])), "")
    if not program:
        pytest.skip(f"no {name}; install it, or set {variable}")
    size = {"width": width, "height": height}
    with api.sync_playwright() as driver:
        if name == "firefox":
            yield driver.firefox.launch(
                channel="moz-firefox", executable_path=program, firefox_user_prefs=_FIREFOX
            ).new_context(viewport=size)
        else:
            yield driver.chromium.launch(
                executable_path=program, args=["--disable-gpu"]
            ).new_context(viewport=size, reduced_motion="reduce", offline=True)


def loaded(tab, address):
    tab.goto(address)
    tab.wait_for_selector("body:not([aria-busy])")
    return tab
