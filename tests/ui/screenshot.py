"""Retakes the README's picture with the bundled model: python -m tests.ui.screenshot"""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.served_app import APP, serving, visiting

PICTURE = APP.parent / "docs" / "images" / "solve.png"


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(Path(folder), MWP_MODELS="") as app,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
        visiting(browser, app, viewport={"width": 1140, "height": 1600}, device_scale_factor=1.5) as page,
    ):
        page.locator("#examples button").first.click()
        page.locator(".mwp-panes").wait_for()
        page.mouse.move(0, 0)
        panes = page.locator(".mwp-panes").bounding_box()
        height = panes["y"] + panes["height"] + 14
        page.screenshot(
            path=PICTURE, animations="disabled", clip={"x": 0, "y": 0, "width": 1140, "height": height}
        )
        print(PICTURE, "shows the answers", *page.locator(".mwp-answer").all_inner_texts())


if __name__ == "__main__":
    main()
