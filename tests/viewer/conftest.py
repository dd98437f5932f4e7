import pytest

from tests.viewer.browser import launch_chromium
from tests.viewer.firefox import launch_firefox


@pytest.fixture(scope="module")
def browser():
    with launch_chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """Fails the test on any error in the console, and on any request beyond the page's own."""
    page = browser.new_page(viewport={"width": 1280, "height": 760}, reduced_motion="reduce")
    errors, requested_urls = [], set()
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requested_urls.add(request.url.partition("#")[0]))
    yield page
    page.close()
    assert not errors
    assert len({url for url in requested_urls if not url.endswith("/viewer.js")}) <= 1


@pytest.fixture(scope="session")
def firefox_page(tmp_path_factory):
    with launch_firefox(tmp_path_factory.mktemp("firefox")) as page:
        yield page


@pytest.fixture(params=["page", "firefox_page"], ids=["chromium", "firefox"])
def any_page(request):
    """Runs the test in both browsers. It can use only the methods of `FirefoxPage`."""
    return request.getfixturevalue(request.param)
