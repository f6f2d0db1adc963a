import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rinktrack.core import boxes
from rinktrack.core.errors import InputError
from rinktrack.trackers import (
    DeepSortTracker,
    Detections,
    FairMotTracker,
    Observation,
    Tracktor,
    aspect_filter,
)
from rinktrack.trackers.kalman import KalmanBank

BY_APPEARANCE = pytest.mark.parametrize("kind", [DeepSortTracker, FairMotTracker])
LOOKS = np.eye(8)


def people_at(x_px, who, score=0.9):
    xyxy_px = np.array([[x, 100, x + 50, 220] for x in x_px], float).reshape(-1, 4)
    return Detections(xyxy_px, np.full(len(xyxy_px), score), embedding=LOOKS[list(who)])


def meeting_and_turning_back(frame):
    """Two people skate into each other and back; motion alone says that they passed."""
    gap_px = 2.0 * abs(frame - 30)
    return [300 - gap_px, 300 + gap_px]


def ids_by_person(tracker, looks_at):
    ids = [set(), set()]
    for frame in range(60):
        hidden = 27 < frame < 33
        found = (
            people_at([], [])
            if hidden
            else people_at(meeting_and_turning_back(frame), looks_at(frame))
        )
        tracks = tracker.update(Observation(frame / 30, found))
        for person, track_id in zip(tracks.detection, tracks.track_id, strict=True):
            ids[person].add(track_id)
    return ids


@BY_APPEARANCE
def test_appearance_keeps_identities_through_a_crossing_and_shuffling_it_loses_them(kind):
    rng = np.random.default_rng(0)
    assert ids_by_person(kind(), lambda _: [0, 1]) == [{1}, {2}]
    left, right = ids_by_person(kind(), lambda _: rng.permutation(2))
    assert len(left) + len(right) > 2


@BY_APPEARANCE
def test_the_gate_refuses_a_lookalike_far_away(kind):
    tracker = kind()
    for frame in range(20):
        tracks = tracker.update(
            Observation(frame / 30, people_at([100 if frame < 10 else 900], [0]))
        )
    assert tracks.track_id.tolist() == [2]


def test_deepsort_remembers_an_earlier_look_in_its_gallery():
    tracker = DeepSortTracker()
    for frame, look in enumerate([[0]] * 5 + [[1]] * 30 + [[]] * 10 + [[0]]):
        tracks = tracker.update(Observation(frame / 30, people_at([100] * len(look), look)))
    assert tracks.track_id.tolist() == [1]


def test_deepsorts_cascade_prefers_the_track_seen_last():
    tracker, between = DeepSortTracker(), np.array([[0.72, 0.694, 0, 0, 0, 0, 0, 0]])
    tracker.settings = tracker.settings.model_copy(update={"max_distance": 0.4})
    for frame in range(20):
        found = people_at([100, 110], [0, 1]) if frame < 10 else people_at([110], [1])
        tracker.update(Observation(frame / 30, found))
    doubtful = Detections(people_at([104], [0]).xyxy_px, np.ones(1), embedding=between)
    assert tracker.update(Observation(20 / 30, doubtful)).track_id.tolist() == [2]


@BY_APPEARANCE
def test_boxes_without_embeddings_are_refused(kind):
    with pytest.raises(InputError, match="embedding"):
        kind().update(Observation(0, Detections(np.array([[0.0, 0, 9, 9]]), np.ones(1))))


@given(st.integers(0, 10**6), st.sampled_from([DeepSortTracker, FairMotTracker, Tracktor]))
def test_an_id_and_a_box_are_each_used_once_in_a_frame(seed, kind):
    rng, tracker = np.random.default_rng(seed), kind()
    for frame in range(12):
        count = rng.integers(5)
        x_px = rng.uniform(0, 200, count)
        found = people_at(x_px, rng.integers(3, size=count)) if rng.random() < 0.8 else None
        tracks = tracker.update(Observation(frame / 30, found, regressor=regressor_onto(x_px)))
        assert len(set(tracks.track_id)) == len(tracks)
        assert found is None or len(set(tracks.detection)) == len(tracks)


def test_the_gate_is_the_mahalanobis_distance_of_the_published_filter():
    from filterpy.kalman import KalmanFilter

    filters, first, second = (
        KalmanBank(),
        np.array([[0.0, 0, 40, 100]]),
        np.array([[9.0, 2, 53, 104]]),
    )
    aspect_filter.start(filters, first)
    aspect_filter.predict(filters, 1 / 30)
    reference = KalmanFilter(8, 4)
    reference.x, reference.H = np.r_[20, 50, 0.4, 100, np.zeros(4)], np.eye(4, 8)
    reference.F, reference.R = np.eye(8) + np.eye(8, k=4), np.diag(np.square([5, 5, 0.1, 5]))
    reference.P = np.diag(np.square([10, 10, 0.01, 10, 6.25, 6.25, 1e-5, 6.25]))
    reference.predict(Q=np.diag(np.square([5, 5, 0.01, 5, 0.625, 0.625, 1e-5, 0.625])))
    reference.update([31, 53, 44 / 102, 102])
    assert aspect_filter.mahalanobis(filters, second)[0, 0] == pytest.approx(
        reference.mahalanobis**2
    )


def regressor_onto(x_px):
    """Like Faster R-CNN's second stage, it finds only the person whom a box mostly covers."""

    def regress(xyxy_px):
        people = people_at([*x_px, -999], range(len(x_px) + 1))
        overlap = boxes.iou_matrix(xyxy_px, people.xyxy_px)
        nearest = people[overlap.argmax(axis=1)]
        return Detections(
            nearest.xyxy_px, 1.0 * (overlap.max(axis=1) > 0.4), embedding=nearest.embedding
        )

    return regress


def follow(tracker, frame, x_px, detected=False, camera_motion=None):
    found = people_at(x_px, range(len(x_px))) if detected else people_at([], [])
    return tracker.update(Observation(frame / 30, found, camera_motion, regressor_onto(x_px)))


def test_tracktor_follows_without_detections_ends_by_score_and_revives_by_look():
    tracker = Tracktor()
    for frame in range(20):
        tracks = follow(tracker, frame, [100 + 3 * frame], detected=frame == 0)
    assert (tracks.track_id.tolist(), tracks.xyxy_px[0, 0]) == ([1], 157)
    assert not len(follow(tracker, 20, []))
    assert follow(tracker, 25, [175, 600], detected=True).track_id.tolist() == [1, 2]


@pytest.mark.parametrize(("told", "followed"), [(True, 1), (False, 0)])
def test_tracktor_needs_the_cameras_motion_for_a_fast_pan(told, followed):
    tracker, pan = Tracktor(), np.array([[1.0, 0, 80], [0, 1, 0]])
    follow(tracker, 0, [100], detected=True)
    assert len(follow(tracker, 1, [180], camera_motion=pan if told else None)) == followed
