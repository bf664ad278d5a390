"""What every screen must satisfy, at a laptop's two sizes under 200% zoom and at a phone's."""

import os
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe

SIZES = ((960, 475), (683, 325), (390, 750))
OUT_OF_VIEW = """selector => [...document.querySelectorAll(selector)].filter(part => {
    const box = part.getBoundingClientRect();
    const inside = box.top >= 0 && box.left >= 0 && box.bottom <= innerHeight && box.right <= innerWidth;
    return part.checkVisibility() && (!inside || part.scrollHeight > part.clientHeight + 1);
}).map(part => part.id || part.textContent)"""


def look(page, name, in_view=None):
    """With MEMVOICE_SCREENSHOTS naming a folder, a picture of each size is left there."""
    usual = page.viewport_size
    for width, height in (*SIZES, usual.values()):
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("() => new Promise(drawn => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
        if folder := os.environ.get("MEMVOICE_SCREENSHOTS"):
            page.screenshot(path=Path(folder) / f"{name}-{width}.png", full_page=not in_view)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, (name, width)
        assert not in_view or page.evaluate(OUT_OF_VIEW, in_view) == [], (name, width)
        if (width, height) in (SIZES if in_view else SIZES[-1:]):
            found = [(each["id"], each["nodes"][0]["html"]) for each in Axe().run(page).response["violations"]]
            assert not found, (name, width, found)
