"""The settings of a run."""

from pathlib import Path
from typing import Any, Literal, Protocol

from pydantic import PositiveFloat, field_serializer

from rinktrack.core.configs import config_path
from rinktrack.core.errors import unknown_name
from rinktrack.core.rink import Rink, rink_named
from rinktrack.core.settings import Settings, override, read_toml
from rinktrack.pipeline import plugins
from rinktrack.trackers import (
    DeepSortSettings,
    DeepSortTracker,
    FairMotSettings,
    FairMotTracker,
    OnlineSettings,
    OnlineTracker,
    SortSettings,
    SortTracker,
    Tracker,
    Tracktor,
    TracktorSettings,
)
from rinktrack.trackers.offline import OfflineSettings
from rinktrack.trackers.solver.settings import SolverSettings

TRACKERS = ("sort", "deepsort", "tracktor", "fairmot", "neural-solver", "online", "offline")
WHOLE_SCENE_TRACKERS = ("neural-solver", "offline")


class FrameTrackerSettings(Protocol):
    @property
    def min_score(self) -> float: ...
    @property
    def drop_after_s(self) -> float: ...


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
    looks_hz: PositiveFloat = 30


class JerseySettings(Settings):
    model: str = "default"
    readings_hz: PositiveFloat = 10


class RunSettings(Settings):
    tracker: str | plugins.Maker = "offline"
    detector: str | plugins.Maker = "default"
    reid: str | None = None  # the trackers that need one take "default"
    solver: str = "default"
    attacks_right: Literal["light", "dark"] | None = None  # worked out, if not given
    roster: str | None = None
    device: str = "auto"
    video: bool = True
    report: bool = True
    players_only: bool = False
    hockey: bool = True  # off: no roles, no teams, nothing that assumes the game
    officials_in_mot: bool = True
    all_frames: bool = False  # on: adverts and close-ups are not skipped
    detection_hz: PositiveFloat | None = None  # see `looks_hz`; every frame still gets its rows
    piece_s: PositiveFloat = 60
    rink: RinkSettings = RinkSettings()
    puck: PuckSettings = PuckSettings()
    jersey: JerseySettings = JerseySettings()
    sort: SortSettings = SortSettings()
    deepsort: DeepSortSettings = DeepSortSettings()
    tracktor: TracktorSettings = TracktorSettings()
    fairmot: FairMotSettings = FairMotSettings()
    neural_solver: SolverSettings = SolverSettings()
    online: OnlineSettings = OnlineSettings()
    offline: OfflineSettings = OfflineSettings()

    @field_serializer("tracker", "detector", when_used="json")
    def _by_name(self, choice: str | plugins.Maker) -> str:
        return plugins.name_of(choice)

    @property
    def looks_hz(self) -> float:
        """`offline` sees both sides of each gap, and scores no less with half the looks."""
        return self.detection_hz or (15 if self.tracker == "offline" else 30)

    @property
    def uses_solver(self) -> bool:
        return self.tracker == "neural-solver" or (
            self.tracker == "offline" and self.offline.learned
        )

    @property
    def frame_tracker(self) -> FrameTrackerSettings:
        """The settings of the tracker that first meets the boxes. A plug-in gets `online`'s."""
        if self.tracker == "offline" or self.tracker not in TRACKERS:
            return self.online
        return getattr(self, str(self.tracker).replace("-", "_"))

    def make_tracker(self) -> Tracker:
        """Return a tracker that goes frame by frame, which `neural-solver` has none of."""
        match self.tracker:
            case "sort":
                return SortTracker(self.sort)
            case "deepsort":
                return DeepSortTracker(self.deepsort)
            case "tracktor":
                return Tracktor(self.tracktor)
            case "fairmot":
                return FairMotTracker(self.fairmot)
            case "online" | "offline":
                return OnlineTracker(self.online, report_all=self.tracker == "offline")
        return plugins.make(self.tracker)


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
    if settings.tracker not in TRACKERS and not plugins.is_plugin(settings.tracker):
        raise unknown_name("tracker", str(settings.tracker), TRACKERS)
    return settings
