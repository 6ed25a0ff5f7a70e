"""A real Chromium, for tests of the pages."""

from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright
from programs import CHROMIUM, find, unavailable

DESKTOP = {"width": 1440, "height": 900}
PHONE = {"width": 390, "height": 844}


@contextmanager
def chromium():
    """A running browser. It holds this thread's event loop, so make any logs before opening it."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=_executable(playwright))
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def visit(browser, address, viewport=DESKTOP, **options):
    """A page at a path or a URL. An error in it, or a request to any other server, fails."""
    url = address.resolve().as_uri() if isinstance(address, Path) else address
    own = ("data:", "blob:", "/".join(url.split("/")[:3]) + "/")
    context = browser.new_context(viewport=viewport, **options)
    context.set_default_timeout(20_000)
    faults = []

    def refuse(route):
        faults.append(f"asked for {route.request.url}")
        route.abort()

    try:
        context.route(lambda asked: not asked.startswith(own), refuse)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda said: said.type == "error" and faults.append(said.text))
        page.goto(url)
        yield page
    finally:
        context.close()
    assert not faults, faults


def _executable(playwright):
    return find([*CHROMIUM, playwright.chromium.executable_path]) or unavailable(
        "Chromium is missing: apt-get install chromium, or playwright install chromium"
    )
