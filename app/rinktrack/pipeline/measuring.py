"""What the networks find in the frames. This is the only stage of a run that touches pixels."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import batched, chain, groupby

from rinktrack.core.arrays import Floats
from rinktrack.core.detections import Detections, Regressor
from rinktrack.core.threads import map_ahead, usable_cores
from rinktrack.cv.camera import Sketch, make_sketch, sketch_size
from rinktrack.cv.images import resize
from rinktrack.cv.mapping.line_finder import LineFinder
from rinktrack.cv.puck.finder import PuckFinder
from rinktrack.cv.video import Frame, Source
from rinktrack.cv.views import View, view_by_colour, view_by_people
from rinktrack.pipeline.given import Given
from rinktrack.pipeline.networks import choose_networks
from rinktrack.pipeline.pace import Pace, is_due
from rinktrack.pipeline.people_finder import PeopleFinder
from rinktrack.pipeline.plugins import is_plugin
from rinktrack.pipeline.settings import RunSettings

_SURE_SCORE = 0.5


@dataclass
class Look:
    """A frame that the detector looks at, with those after it that it passes over."""

    frames: list[Frame]
    view: View = View.UNJUDGED
    detections: Detections = field(default_factory=Detections.empty)
    regressor: Regressor | None = None
    people_px: Floats | None = None  # the sure boxes, also in a close-up
    sketch: Sketch | None = None
    line_points: Floats | None = None
    puck_candidates: dict[int, Floats] = field(default_factory=dict)  # by frame: pixel and score

    @property
    def is_skipped(self) -> bool:
        return self.view in (View.NO_ICE, View.CLOSE_UP)


class Measurer:
    """Decodes in the caller's thread while workers scale and measure the frames ahead."""

    def __init__(self, source: Source, settings: RunSettings, given: Given) -> None:
        # Whoever brings boxes, rink points or a detector has footage that we cannot judge.
        is_own = given.detections is not None or given.views or is_plugin(settings.detector)
        self._source = source
        self._judges_views = settings.hockey and not settings.all_frames and not is_own
        self.pace = Pace.of(settings, source.fps, given.detections is not None)
        chosen, shape = choose_networks(settings, source, given), (source.aspect, settings.device)
        self.people = PeopleFinder(source, settings, chosen, given.detections, self.pace.numbers)
        self._lines = LineFinder(chosen.rink, *shape) if chosen.rink else None
        self._puck = PuckFinder(chosen.puck, *shape) if chosen.puck else None
        self._sketch_size = sketch_size(source.size)
        self.picture_size = self._sketch_size[0] * 2, self._sketch_size[1] * 2
        if self.people.detector:
            self.picture_size = self.people.detector.input_size

    def looks(self, frames: Iterable[Frame]) -> Iterator[Look]:
        groups = groupby(frames, lambda frame: (frame.number - 1) // self.pace.people)
        looks = (Look(list(group)) for _, group in groups)
        if not self._source.has_pictures:
            return (
                Look(look.frames, detections=self.people.given_on(look.frames[0])) for look in looks
            )
        pacer = self.people.detector or self._puck
        size, workers = (pacer.batch_size, pacer.workers) if pacer else (4, usable_cores())
        ahead = workers + max(8 // size, 1)
        return chain.from_iterable(map_ahead(self._measure, batched(looks, size), workers, ahead))

    def _measure(self, batch: Sequence[Look]) -> Sequence[Look]:
        images = [look.frames[0].image(self.picture_size) for look in batch]
        for look, image in zip(batch, images, strict=True):
            look.sketch = make_sketch(resize(image, self._sketch_size))
            look.view = view_by_colour(image) if self._judges_views else View.UNJUDGED
        rows = [row for row, look in enumerate(batch) if look.view <= View.PLAY]
        looks = [batch[row] for row in rows]
        found = self.people.find([look.frames[0] for look in looks], [images[r] for r in rows])
        for look, (detections, regressor) in zip(looks, found, strict=True):
            look.people_px = detections.xyxy_px[detections.score > _SURE_SCORE]
            if self._judges_views:
                look.view = view_by_people(look.people_px, self._source.size[1])
            if not look.is_skipped:
                look.detections, look.regressor = detections, regressor
        self._find_lines([look for look in looks if not look.is_skipped])
        self._find_pucks([look for look in looks if len(look.detections)])
        return batch

    def _find_lines(self, looks: list[Look]) -> None:
        if finder := self._lines:
            keys = [look for look in looks if is_due(look.frames[0].number, self.pace.lines)]
            found = finder([key.frames[0].image(finder.input_size) for key in keys])
            for look, points in zip(keys, found, strict=True):
                look.line_points = points

    def _find_pucks(self, looks: list[Look]) -> None:
        if finder := self._puck:
            due = [(k, f) for k in looks for f in k.frames if is_due(f.number, self.pace.puck)]
            found = finder([frame.image(finder.input_size) for _, frame in due])
            for (look, frame), candidates in zip(due, found, strict=True):
                look.puck_candidates[frame.number] = candidates * [*self._source.size, 1]
