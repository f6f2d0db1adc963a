"""Options that several commands share."""

import re
from pathlib import Path
from typing import Annotated

from typer import Option

from rinktrack.core.errors import InputError

Device = Annotated[str, Option(help="auto, cpu, cuda or cuda:N.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace an earlier result of that name.")]


def check_writable(path: Path, overwrite: bool) -> None:
    if path.exists() and not overwrite:
        raise InputError(f"{path}: exists; pass --overwrite or choose another name")


def parse_time_s(text: str) -> float:
    if not re.fullmatch(r"(\d+:){0,2}\d+(\.\d*)?", text):
        raise InputError(f"'{text}' is not a time; write 90, 1:30 or 0:01:30.5")
    return sum(float(part) * 60**power for power, part in enumerate(reversed(text.split(":"))))
