"""The presets and recipes that ship in the wheel."""

from pathlib import Path

from rinktrack.core.errors import unknown_name

_IN_WHEEL = Path(__file__).parents[1] / "configs"
_FOLDER = _IN_WHEEL if _IN_WHEEL.is_dir() else Path(__file__).parents[3] / "configs"


def config_path(kind: str, name: str | Path) -> Path:
    """Return the shipped "preset" or "recipe" of this name; a .toml path stands for itself."""
    if Path(name).suffix.lower() == ".toml":
        return Path(name)
    shipped = {path.stem: path for path in sorted((_FOLDER / f"{kind}s").glob("*.toml"))}
    if str(name) not in shipped:
        raise unknown_name(kind, str(name), shipped)
    return shipped[str(name)]
