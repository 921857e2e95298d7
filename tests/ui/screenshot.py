"""Retakes the docs' pictures, with the bundled model and shipped records: python -m tests.ui.screenshot"""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.served_app import APP, serving, visiting

PICTURES = APP.parent / "docs" / "images"
WIDTH = 1140


def photograph(page, last, name):
    """From the top of the page to the end of the element `last`."""
    page.locator(last).wait_for()
    page.mouse.move(0, 0)
    box = page.locator(last).bounding_box()
    clip = {"x": 0, "y": 0, "width": WIDTH, "height": box["y"] + box["height"] + 8}
    page.screenshot(path=PICTURES / name, animations="disabled", clip=clip)
    print(PICTURES / name)


def main():
    viewport = {"width": WIDTH, "height": 1800}
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(Path(folder), MWP_MODELS="") as app,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        with visiting(browser, app, viewport=viewport, device_scale_factor=1.5) as page:
            page.locator("#examples button").first.click()
            photograph(page, ".mwp-panes", "solve.png")
            print("It shows the answers", *page.locator(".mwp-answer").all_inner_texts())
        with visiting(browser, app, viewport=viewport) as page:
            page.get_by_role("tab", name="Leaderboard").click()
            photograph(page, ".lb-charts", "leaderboard.png")


if __name__ == "__main__":
    main()
