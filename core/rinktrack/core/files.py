"""Reading text, and writing files so that a stop half-way leaves nothing broken."""

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rinktrack.core.errors import InputError

MAX_FILE_BYTES = 2 * 2**30
_WIDE = re.compile("[\uff10-\uff19\uff21-\uff3a\uff41-\uff5a]+")  # full-width digits and letters


def read_bytes(path: Path, max_bytes: int = MAX_FILE_BYTES) -> bytes:
    try:
        if path.stat().st_size > max_bytes:
            raise InputError(f"{path}: larger than {max_bytes >> 20:,} MB, the limit for its kind")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def read_text(path: Path, max_bytes: int = MAX_FILE_BYTES) -> str:
    return tidy_text(read_bytes(path, max_bytes), path).decode().replace("\r\n", "\n")


def tidy_text(data: bytes, origin: object, errors: str = "strict") -> bytes:
    """Return UTF-8 with one spelling of each accent, space and apostrophe, and no BOM."""
    if not data.isascii():
        try:
            text = data.decode("utf-8-sig", errors)
        except UnicodeError as error:
            raise InputError(f"{origin}: not UTF-8 text; save it again as UTF-8") from error
        text = text.replace("\xa0", " ").replace("\u2019", "'")
        if not unicodedata.is_normalized("NFKC", text):
            text = _WIDE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
            text = unicodedata.normalize("NFC", text)
        data = text.encode()
    if b"\r" in data and re.search(rb"\r[^\n]", data):  # the old Mac's line ends, or doubled ones
        data = re.sub(rb"\r*\n|\r", b"\n", data)
    return data


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a path to write to; it takes the place of `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.stem}.unfinished-{os.getpid()}{path.suffix}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def remove_drafts(folder: Path) -> None:
    """Remove what `atomic_path` was writing there when its process was killed."""
    for draft in folder.glob(".*.unfinished-*"):
        draft.unlink()
