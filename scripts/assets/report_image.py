"""Make docs/images/report.png: the first sheet of the simulated demo interview's report.

python -m scripts.assets.report_image
"""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from edge.capture.demo import DEMO_MODEL, run_demo
from edge.site.settings import settings_for
from edge.store.folder import REPORT

IMAGE = Path(__file__).parents[2] / "docs" / "images" / "report.png"


def main() -> None:
    with tempfile.TemporaryDirectory() as out, sync_playwright() as playwright:
        outcome = run_demo(settings_for(DEMO_MODEL), Path(out))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": 900, "height": 1300})
        tab.goto((outcome.folder / REPORT).as_uri())
        tab.locator("#result").screenshot(path=IMAGE)


if __name__ == "__main__":
    main()
