"""Settings: defaults live in code, and TOML files override them."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from rinktrack.core.errors import InputError
from rinktrack.core.files import read_text

Share = Annotated[float, Field(ge=0, le=1)]


class Settings(BaseModel):
    """The base of all settings: immutable, and a misspelt name is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


SettingsT = TypeVar("SettingsT", bound=Settings)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: not valid TOML: {error}") from error


def override(settings: SettingsT, values: dict[str, Any], origin: object) -> SettingsT:
    """Return `settings` with nested `values` laid over them. Errors name `origin`."""
    try:
        return settings.model_validate(_merge(settings.model_dump(), values))
    except ValidationError as error:
        first = error.errors()[0]
        name = ".".join(map(str, first["loc"]))
        problem = "no such setting" if first["type"] == "extra_forbidden" else first["msg"]
        raise InputError(f"{origin}: {name}: {problem}") from error


def _merge(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    merged = base | changes
    for name, change in changes.items():
        if isinstance(change, dict) and isinstance(base.get(name), dict):
            merged[name] = _merge(base[name], change)
    return merged
