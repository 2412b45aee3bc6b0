import os
import shutil
from contextlib import contextmanager

AWKWARD = "<script>alert(1)</script> $x$ \"'"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    path = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert path, "Install Chromium, or name it in CHROMIUM."
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=[*QUIET, "--disable-gpu"])
        yield browser
        browser.close()


def assert_fits(page):
    assert page.evaluate("document.documentElement.scrollWidth <= window.innerWidth")
