"""A tab of the browser for the tests of pages."""

from pathlib import Path

import pytest

import subreg

# Only a picture, plot or table may be wider than its place, since it scrolls.
TOO_WIDE = """() => {
  for (const own of document.querySelectorAll("details")) own.open = true;
  document.querySelector(".ban")?.click();
  return [...document.querySelectorAll("html, body *")]
    .filter((e) => !e.closest(".wide") && e.clientWidth && e.scrollWidth > e.clientWidth + 1)
    .map((e) => e.outerHTML.slice(0, 80));
}"""


@pytest.fixture(scope="module")
def tab(browser):
    # Without the page's own policy, which would hide a request or a script that slipped in.
    return browser.new_context(offline=True, bypass_csp=True).new_page()


@pytest.fixture
def opened(tab, write):
    """Open p.html, which must ask for nothing else and run without errors."""
    requests, errors = [], []
    listeners = {
        "request": lambda r: requests.append(r.url),
        "pageerror": lambda e: errors.append(e),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def opened():
        tab.goto(Path("p.html").resolve().as_uri())
        return tab

    yield opened
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not errors
    assert set(requests) == {Path("p.html").resolve().as_uri()}


@pytest.fixture
def page_of(opened):
    def page_of(subject, **options):
        subreg.write_report(subject, "p.html", **options)
        page = opened()
        for width in (390, 1280):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate(TOO_WIDE) == []
        return opened()

    return page_of
