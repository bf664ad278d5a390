"""The agent's face, as on the page, for the shortcut's icon and the installer's side panel."""

from pathlib import Path

from PIL import Image, ImageDraw

ICON, PANEL = "memvoice.ico", "panel.bmp"
INK, RIM, FACE = "#10161f", "#0b4a8f", "#dce9f8"
PANEL_SIZE = (328, 628)  # twice what NSIS shows, for fine screens


def _face() -> Image.Image:
    image = Image.new("RGBA", (1024, 1024))
    draw = ImageDraw.Draw(image)
    draw.circle((512, 512), 500, FACE, RIM, 64)
    for across in (342, 682):
        draw.circle((across, 410), 64, INK)
    draw.arc((232, 250, 792, 790), 35, 145, INK, 56)
    return image.resize((256, 256), Image.Resampling.LANCZOS)


def draw_pictures(folder: Path) -> None:
    face, panel = _face(), Image.new("RGB", PANEL_SIZE, "white")
    face.save(folder / ICON)
    panel.paste(face, ((panel.width - face.width) // 2, 60), face)
    panel.save(folder / PANEL)
