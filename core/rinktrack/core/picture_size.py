"""A picture file's size from its header, so that a huge one is refused before it is decoded."""

from pathlib import Path

from rinktrack.core.errors import InputError

MAX_SIDE_PX = 16_384
_EXIF_ORIENTATION = 0x0112


def upright_size(picture: Path) -> tuple[int, int]:
    """Return the width and height, after any rotation that the file asks for."""
    from PIL import Image

    too_large = f"{picture}: too large; the limit is {MAX_SIDE_PX:,} pixels a side and 178 million"
    try:
        with Image.open(picture) as image:
            width, height = image.size
            sideways = image.format == "JPEG" and image.getexif().get(_EXIF_ORIENTATION, 1) > 4
    except Image.DecompressionBombError as error:
        raise InputError(too_large) from error
    except OSError as error:
        raise InputError(f"{picture}: not a readable picture; replace or remove it") from error
    if max(width, height) > MAX_SIDE_PX:
        raise InputError(too_large)
    return (height, width) if sideways else (width, height)
