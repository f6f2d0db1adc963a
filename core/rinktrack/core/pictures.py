"""Finding picture files."""

from collections.abc import Iterable
from pathlib import Path

PICTURE_SUFFIXES = {".bmp", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"}


def pictures_among(paths: Iterable[Path]) -> list[Path]:
    """Keep the pictures that are not hidden files, in natural order: 2.png before 10.png."""
    from natsort import natsorted, ns

    found = (p for p in paths if p.suffix.lower() in PICTURE_SUFFIXES and p.name[0] != ".")
    return natsorted(found, alg=ns.PATH | ns.IGNORECASE)
