"""Walking files, folders and archives. Nothing is unpacked to disk."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO, Any

from rinktrack.analytics.schema import INFO_FILE
from rinktrack.core.errors import InputError
from rinktrack.core.files import MAX_FILE_BYTES
from rinktrack.core.workbooks import sheets_as_csv

# An archive may unpack to this many times its size, or to this much. Real data reaches about 30.
MAX_EXPANSION, ALWAYS_UNPACKED_BYTES = 300, 200 * 2**20
_HEAD_BYTES, _MAX_DEPTH = 8192, 4
_DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ": lzma.open,
    b"BZh": bz2.open,
}
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile)


@dataclass(frozen=True)
class InputFile:
    name: str  # a member of an archive is named as if the archive were a folder
    data: bytes

    @property
    def head(self) -> bytes:
        return self.data[:_HEAD_BYTES]

    @property
    def stem(self) -> str:
        name = PurePath(self.name)
        return PurePath(name.stem).stem if name.suffix in (".gz", ".xz", ".bz2") else name.stem


@dataclass
class _Allowance:
    """How much more may come out of one file on disk, with all the archives in it."""

    left_bytes: int

    def spend(self, size: int, name: str) -> None:
        self.left_bytes -= size
        if self.left_bytes < 0:
            raise InputError(
                f"{name}: unpacks to over {MAX_EXPANSION} times its size; unpack it first"
            )


Found = InputFile | Path | InputError
IsWanted = Callable[[InputFile], bool]


def walk(path: Path, is_wanted: IsWanted) -> Iterator[Found]:
    """Yield each file, each run or games folder, and an error for whatever cannot be opened.

    `is_wanted` sees the start of a file, and decides whether the rest is read.
    """
    try:
        if (path / "run.json").is_file() or (path / INFO_FILE).is_file():
            yield path
        elif path.is_dir():
            for child in sorted(path.iterdir()):
                leads_back = child.is_symlink() and path.resolve().is_relative_to(child.resolve())
                if not (_is_hidden(child.name) or leads_back):
                    yield from walk(child, is_wanted)
        else:
            allowance = _Allowance(max(MAX_EXPANSION * path.stat().st_size, ALWAYS_UNPACKED_BYTES))
            with path.open("rb") as stream:
                yield from _unpack(str(path), stream, is_wanted, allowance, 0)
    except OSError as error:
        yield InputError(f"{path}: {error.strerror}")


def _unpack(
    name: str, stream: IO[bytes], is_wanted: IsWanted, allowance: _Allowance, depth: int
) -> Iterator[Found]:
    try:
        head = stream.read(_HEAD_BYTES)
        stream.seek(0)
        if depth > _MAX_DEPTH:
            raise InputError(f"{name}: archives are nested too deeply; unpack it first")
        if opener := next((o for sign, o in _DECOMPRESSORS.items() if head.startswith(sign)), None):
            yield from _unpack(name, opener(stream), is_wanted, allowance, depth + 1)
        elif name.lower().endswith(".xlsx"):
            sheets = sheets_as_csv(_read_all(name, stream, allowance), name)
            for sheet, text in sheets.items():
                file = InputFile(f"{name}/{sheet}.csv" if len(sheets) > 1 else name, text)
                yield from [file] if is_wanted(InputFile(name, text)) else []
        elif head.startswith(b"PK\x03\x04") or head[257:262] == b"ustar":
            for member, content in _members(stream, is_zip=head.startswith(b"PK\x03\x04")):
                inner = io.BytesIO(_read_all(f"{name}/{member}", content, allowance))
                if not _is_hidden(PurePath(member).name):
                    yield from _unpack(f"{name}/{member}", inner, is_wanted, allowance, depth + 1)
        elif is_wanted(InputFile(name, head)):
            yield InputFile(name, _read_all(name, stream, allowance))
    except InputError as error:
        yield error
    except (*_DAMAGE, RuntimeError) as error:  # zipfile raises the last for a password
        yield InputError(f"{name}: damaged or cut short ({error}); fetch it again")


def _members(stream: IO[bytes], is_zip: bool) -> Iterator[tuple[str, IO[bytes]]]:
    if is_zip:
        with zipfile.ZipFile(stream) as zipped:
            yield from ((i.filename, zipped.open(i)) for i in zipped.infolist() if not i.is_dir())
        return
    with tarfile.open(fileobj=stream, mode="r:") as tar:
        for member in tar:
            if member.isfile() and (content := tar.extractfile(member)):
                yield member.name, content


def _read_all(name: str, stream: IO[bytes], allowance: _Allowance) -> bytes:
    blocks, size = [], 0
    while block := stream.read(2**20):
        allowance.spend(len(block), name)
        blocks.append(block)
        if (size := size + len(block)) > MAX_FILE_BYTES:
            raise InputError(f"{name}: larger than {MAX_FILE_BYTES >> 30} GB; split it by game")
    return b"".join(blocks)


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name == "__MACOSX"
