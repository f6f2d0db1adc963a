"""The settings of a run."""

from pathlib import Path
from typing import Any, Literal

from pydantic import PositiveFloat

from rinktrack.core.configs import config_path
from rinktrack.core.rink import Rink, rink_named
from rinktrack.core.settings import Settings, override, read_toml
from rinktrack.trackers import OnlineSettings, OnlineTracker, SortSettings, SortTracker, Tracker
from rinktrack.trackers.offline import OfflineSettings


class RinkSettings(Settings):
    size: str = "auto"  # or "nhl", "iihf", or metres as in "60x28"
    dimensions: Rink | None = None  # every measure, in place of `size`
    model: str = "default"
    key_frames_hz: PositiveFloat = 4
    draw_lines: bool = False

    def stated_rink(self) -> Rink | None:
        return self.dimensions or (None if self.size == "auto" else rink_named(self.size))


class PuckSettings(Settings):
    model: str = "default"


class RunSettings(Settings):
    tracker: Literal["sort", "online", "offline"] = "offline"
    detector: str = "default"
    roster: str | None = None
    device: str = "auto"
    video: bool = True
    players_only: bool = False
    hockey: bool = True  # off: no roles, no teams, nothing that assumes the game
    officials_in_mot: bool = True
    max_detection_hz: PositiveFloat = 30  # frames in between still get their rows
    piece_s: PositiveFloat = 60
    rink: RinkSettings = RinkSettings()
    puck: PuckSettings = PuckSettings()
    sort: SortSettings = SortSettings()
    online: OnlineSettings = OnlineSettings()
    offline: OfflineSettings = OfflineSettings()

    @property
    def frame_tracker(self) -> SortSettings | OnlineSettings:
        """The settings of the tracker that runs frame by frame."""
        return self.sort if self.tracker == "sort" else self.online

    def make_tracker(self) -> Tracker:
        if self.tracker == "sort":
            return SortTracker(self.sort)
        return OnlineTracker(self.online, report_all=self.tracker == "offline")


def load_settings(
    preset: str | None = None, config: str | Path | None = None, **options: Any
) -> RunSettings:
    """Lay a preset, then a TOML file, then the options that are not None over the defaults."""
    settings = RunSettings()
    for path in (preset and config_path("preset", preset), config and Path(config)):
        if isinstance(path, Path):
            settings = override(settings, read_toml(path), path)
    given = {
        name: str(v) if isinstance(v, Path) else v for name, v in options.items() if v is not None
    }
    settings = override(settings, given, "options")
    settings.rink.stated_rink()  # a bad name should stop the run before its first frame
    return settings
