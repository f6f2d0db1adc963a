"""The figures of docs/passing.md, and the speed of lanes."""

import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from measuring import median_seconds
from plain_lanes import searched_gamma
from simulated_passes import SHARES, simulated_passes

from rinktrack.analytics import analyze
from rinktrack.analytics.ingesting import ingest
from rinktrack.analytics.passing import classify_pass, lane_gamma
from rinktrack.analytics.value import open_value_model

_TEST_SEED = 100  # settings were chosen on seeds below this
_SEARCHED = 20_000


def types_of_simulated_passes(data: Path, scratch: Path) -> Iterator[dict]:
    for rate_hz, noise_m in ((60, 0.05), (30, 0.1), (30, 0.2), (10, 0.1)):
        passes = simulated_passes(_TEST_SEED, 2000, rate_hz, noise_m)
        kinds, found = np.array([(kind, classify_pass(*path).type) for kind, *path in passes]).T
        right = 100 * (kinds == found)
        by_kind = {kind: right[kinds == kind].mean() for kind in SHARES}
        yield {"Hz": rate_hz, "noise m": noise_m, "% right": right.mean()} | by_kind


def expected_movement(data: Path, scratch: Path) -> Iterator[dict]:
    """How often the expected place is nearer than the first to where the receiver got the puck."""
    shipped = open_value_model()
    for source in ("stathletes", "wisehockey"):
        games = ingest(data.parent / "analytics" / source, scratch / source).games
        for kept in (shipped.groundwork.speed.course_kept, 1.0):
            speed = replace(shipped.groundwork.speed, course_kept=kept)
            model = replace(shipped, groundwork=replace(shipped.groundwork, speed=speed))
            gain_m = analyze("passes", games, model=model)["movement_gain_m"].drop_nulls()
            nearer = {"% nearer": 100 * (gain_m > 0).mean(), "mean gain m": gain_m.mean()}
            yield {"source": source, "course kept": kept, "passes": len(gain_m)} | nearer


def lane_speed(data: Path, scratch: Path) -> Iterator[dict]:
    """Against five opponents. The search is timed on 20,000 passes and scaled."""
    places = np.random.default_rng(0).uniform(-15, 15, (1_000_000, 7, 2))
    listed = places[:_SEARCHED].tolist()
    start_s = time.perf_counter()
    lane_gamma(places[0, 0], places[0, 1], places[0, 2:])
    yield {"lanes": "the first call", "seconds": time.perf_counter() - start_s}
    for count in (1000, len(places)):
        some = places[:count]
        ours_s, search_s = median_seconds(
            lambda some=some: lane_gamma(some[:, 0], some[:, 1], some[:, 2:]),
            lambda count=count: [searched_gamma(p, r, o) for p, r, *o in listed[:count]],
        )
        search_s *= max(count / _SEARCHED, 1)
        times = {"seconds": ours_s, "binary search s": search_s, "times faster": search_s / ours_s}
        yield {"lanes": f"{count:,}"} | times
