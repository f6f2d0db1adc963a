"""Settings: defaults live in code, and TOML files override them."""

import tomllib
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from rinktrack.core.errors import InputError
from rinktrack.core.files import read_text

MAX_SETTINGS_BYTES = 2**20
Share = Annotated[float, Field(ge=0, le=1)]


class Settings(BaseModel):
    """The base of all settings: immutable, and a misspelt name is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path, MAX_SETTINGS_BYTES))
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}") from error


def override[SettingsT: Settings](
    settings: SettingsT, values: dict[str, Any], origin: object
) -> SettingsT:
    """Return `settings` with nested `values` laid over them. Errors name `origin`."""
    try:
        return settings.model_validate(_merge(settings.model_dump(), values))
    except ValidationError as error:
        first = error.errors()[0]
        name = ".".join(map(str, first["loc"]))
        problem = first["msg"]
        if first["type"] == "extra_forbidden":
            problem = f"no such setting{_suggestion(name, settings.model_dump())}"
        raise InputError(f"{origin}: {name}: {problem}") from error


def _suggestion(name: str, settings: dict[str, Any]) -> str:
    """Offer the nearest name in the same section, or else one that is in another section."""
    section, _, last = name.lower().rpartition(".")
    known = [full.rpartition(".") for full in _dotted_names(settings)]
    for places in ([place for place in known if place[0] == section], known):
        for close in get_close_matches(last, {place[2] for place in places}, 1):
            meant = " or ".join(f"'{''.join(place)}'" for place in places if place[2] == close)
            return f"; did you mean {meant}?"
    return ""


def _dotted_names(settings: dict[str, Any], prefix: str = "") -> Iterator[str]:
    for name, value in settings.items():
        yield f"{prefix}{name}"
        if isinstance(value, dict):
            yield from _dotted_names(value, f"{prefix}{name}.")


def _merge(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    merged = base | changes
    for name, change in changes.items():
        if isinstance(change, dict) and isinstance(base.get(name), dict):
            merged[name] = _merge(base[name], change)
    return merged
