"""Our tracker for files: `online`, and then second thoughts with the whole scene in view.

Tracks are cut where they are in doubt, the pieces are linked, brief or faint ones are dropped,
and gaps are filled and the rest smoothed with the camera's motion taken out.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat

from rinktrack.core.settings import Settings, Share
from rinktrack.trackers.linking import LinkSettings, link
from rinktrack.trackers.looks import unit
from rinktrack.trackers.smoothing import fill_and_smooth
from rinktrack.trackers.timeline import Timeline
from rinktrack.trackers.tracklets import History, Tracklet

_MIN_KIT_EVIDENCE = 3.0  # the weight of about five clear sightings, on each side of a change


class OfflineSettings(Settings):
    cut_at_gaps_s: PositiveFloat = 0.3  # linking judges such gaps better, as it sees both sides
    cut_at_kit_change: PositiveFloat = 0.12  # cosine distance
    link: LinkSettings = LinkSettings()
    max_gap_s: NonNegativeFloat = 1.5
    min_duration_s: NonNegativeFloat = 0.3
    min_mean_score: Share = 0.48
    smoothing_s: NonNegativeFloat = 0.04


def cut_where_in_doubt(history: History, settings: OfflineSettings) -> list[Tracklet]:
    """Cut a track at gaps and changes of kit, keeping the detector's own boxes."""
    detected = ~np.isnan(history.seen.score)
    raw = replace(
        history, xyxy_px=np.where(detected[:, None], history.seen.xyxy_px, history.xyxy_px)
    )
    at_gap = (np.diff(raw.time_s) > settings.cut_at_gaps_s) & (np.diff(raw.frame) > 1)
    pending = [raw[a:b] for a, b in pairwise([0, *np.flatnonzero(at_gap) + 1, len(raw.frame)])]
    tracklets = []
    while pending:
        part = pending.pop()
        if row := _kit_change(part, settings.cut_at_kit_change):
            pending += [part[:row], part[row:]]
        else:
            tracklets.append(part.summarise())
    return tracklets


def finish_scene(
    tracklets: Sequence[Tracklet], timeline: Timeline, settings: OfflineSettings
) -> list[Tracklet]:
    # Short gaps go first, so that long ones are judged on longer tracklets and without clutter.
    tracks = link(tracklets, timeline, settings.link, min(0.5, settings.max_gap_s))
    tracks = [track for track in tracks if _lasts(track, timeline, settings.min_duration_s / 3)]
    tracks = link(tracks, timeline, settings.link, settings.max_gap_s)
    return [
        fill_and_smooth(track, timeline, settings.smoothing_s)
        for track in tracks
        if _lasts(track, timeline, settings.min_duration_s)
        and np.nanmean(track.score) >= settings.min_mean_score
    ]


def _lasts(tracklet: Tracklet, timeline: Timeline, duration_s: float) -> bool:
    """Whether it is seen for this long, or for half of a scene that is too short for that."""
    share = len(tracklet.frame) / len(timeline.time_s)
    return share >= 0.5 or share * float(np.ptp(timeline.time_s)) >= duration_s


def _kit_change(history: History, min_distance: float) -> int:
    """Return the first row after the clearest change of kit, or 0 if there is none."""
    if history.seen.kit is None or len(history.frame) < 2:
        return 0
    running = np.cumsum(history.seen.kit * history.weight[:, None], axis=0)
    before, after = running[:-1], np.maximum(running[-1] - running[:-1], 0)
    distance = 1 - (unit(np.sqrt(before)) * unit(np.sqrt(after))).sum(axis=1)
    mass_before, mass_after = before.sum(axis=1), after.sum(axis=1)
    possible = (np.minimum(mass_before, mass_after) > _MIN_KIT_EVIDENCE) & (history.weight[1:] > 0)
    clarity = distance * mass_before * mass_after * possible
    row = int(clarity.argmax())
    return row + 1 if possible[row] and distance[row] > min_distance else 0
