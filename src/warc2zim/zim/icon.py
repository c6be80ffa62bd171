"""The 48x48 PNG that libraries show for a book."""

import io
import zlib

from PIL import IcoImagePlugin, Image, ImageOps

from warc2zim.support.isolation import isolated
from warc2zim.zim import svg

SIDE = 48
_SVG_SECONDS = 5
_SVG_MEMORY = 512 << 20
_MOST_PIXELS = 25_000_000
# On coming to a format that it has not loaded, Pillow loads all that it has.
_FORMATS = ("PNG", IcoImagePlugin.IcoImageFile.format, "JPEG", "GIF", "BMP", "WEBP")


def scale(picture: bytes) -> bytes | None:
    """Return an image as an icon, or None if it is not one."""
    try:
        if b"<svg" in picture[:4096]:
            picture = isolated(svg.draw, picture, SIDE, seconds=_SVG_SECONDS, memory=_SVG_MEMORY)
        with Image.open(io.BytesIO(picture), formats=_FORMATS) as image:
            if image.width * image.height > _MOST_PIXELS:
                return None
            return _png(ImageOps.pad(image.convert("RGBA"), (SIDE, SIDE), Image.Resampling.LANCZOS))
    except Exception:  # image decoders raise all kinds of things on damaged files
        return None


def draw(title: str) -> bytes:
    """Return a tile with the title's initial, in a colour that the title decides."""
    from PIL import ImageDraw, ImageFont  # slow to load

    side = 4 * SIDE  # drawn large and scaled down, for smooth corners
    image = Image.new("RGBA", (side, side))
    pen = ImageDraw.Draw(image)
    hue = zlib.crc32(title.encode()) % 360
    pen.rounded_rectangle((0, 0, side - 1, side - 1), side // 5, f"hsl({hue}, 50%, 38%)")
    # Pillow's own font has Latin letters only.
    initial = next((letter for letter in title if letter.isascii() and letter.isalnum()), "@")
    font = ImageFont.load_default(side * 0.66)
    pen.text((side / 2, side / 2), initial.upper(), "white", font, anchor="mm", stroke_width=2)
    return _png(image.reduce(4))


def _png(image: Image.Image) -> bytes:
    image.save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()
