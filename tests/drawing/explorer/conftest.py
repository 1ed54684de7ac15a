import pytest

import fcakg
from tests.conftest import ROOT
from tests.drawing.explorer import browser

EU = ROOT / "examples" / "wikidata_eu"


@pytest.fixture(scope="package", params=list(browser.PROGRAMS))
def window(request):
    with browser.window(request.param) as running:
        running.set_default_timeout(20_000)
        yield running


@pytest.fixture
def show(window, tmp_path):
    """Open a page. It must raise no error, and ask for nothing but itself."""
    tab, files, faults = window.new_page(), [], []
    own = (tmp_path.as_uri(), "data:")
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("console", lambda message: faults.append(message.text))
    tab.on("request", lambda asked: asked.url.startswith(own) or faults.append(asked.url))

    def show(html, fragment="", size=None):
        files.append(tmp_path / f"{len(files)}.html")
        files[-1].write_text(html, "utf-8")
        if size:
            tab.set_viewport_size({"width": size[0], "height": size[1]})
        return browser.loaded(tab, files[-1].as_uri() + fragment)

    yield show
    tab.close()
    assert faults == []


@pytest.fixture(scope="package")
def result():
    states = fcakg.core.files.read_lines(EU / "members.txt")
    return fcakg.cluster(EU / "eu.ttl", objects=states, values=True)


@pytest.fixture(scope="package")
def html(result):
    return result.to_html(max_clusters=250)
