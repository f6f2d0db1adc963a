import shutil
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from rinktrack.core.errors import InputError, InputWarning
from rinktrack.pipeline import Run, track
from rinktrack.pipeline.piece_files import load_pieces, save_stretch
from rinktrack.pipeline.revising import revise

HEADER = "action,track_id,other_id,frame,name,number\n"


@pytest.fixture(scope="module")
def original(clip, tmp_path_factory):
    return track(clip, tmp_path_factory.mktemp("runs"), players_only=True, video=False)


@pytest.fixture
def run(original, tmp_path):
    return Run(shutil.copytree(original.folder, tmp_path / "run"))


@pytest.fixture
def full_run(clip_run, tmp_path):
    return Run(shutil.copytree(clip_run.folder, tmp_path / "run"))


def dark_skaters(run):
    """The ids of those who are in view throughout."""
    counts = run.tracks.filter(team="dark", role="skater")["track_id"].value_counts()
    return sorted(counts.filter(count=90)["track_id"])


@pytest.fixture
def write(tmp_path):
    def write(*rows, header=HEADER, name="fixes.csv"):
        (tmp_path / name).write_text(header + "\n".join(rows) + "\n", encoding="utf-8")
        return tmp_path / name

    return write


def labels(run, track_id):
    return run.tracks.filter(track_id=track_id).select("player_id", "jersey", "name").max().row(0)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_no_corrections_give_the_same_tables(full_run, clip_run, write):
    revised = revise(full_run.folder, write(), video=False)
    for table in ("frames", "tracks", "puck", "skating", "events"):
        assert_frame_equal(getattr(revised, table), getattr(clip_run, table))


def test_a_name_reaches_every_output(full_run, clip_run, write, cli):
    folder, skaters = full_run.folder, dark_skaters(clip_run)
    status, output, _ = cli("revise", folder, write(f"Name,{skaters[0]},,,Pastrňák,88"))
    run = Run(folder)
    assert (status, labels(run, skaters[0])) == (0, (skaters[0], 88, "Pastrňák"))
    assert run.skating["name"].drop_nulls().to_list() == ["Pastrňák"]
    assert "#88 Pastrňák" in output
    videos = [(each.folder / "annotated.mp4").read_bytes() for each in (run, clip_run)]
    assert videos[0] != videos[1]


def test_two_tracks_that_swapped_are_mended_by_splits_and_merges(run, original, write):
    (a, b), new = dark_skaters(original)[:2], original.tracks["track_id"].max() + 1
    splits = write(f"split,{a},,46", f"split,{b},,46")
    split = revise(run.folder, splits)
    assert split.tracks.filter(track_id=new)["frame"].to_list() == list(range(46, 91))
    assert labels(split, new)[0] != labels(split, a)[0]
    assert_frame_equal(revise(run.folder, splits).tracks, split.tracks)

    merged = revise(run.folder, write(f"merge,{a},{new + 1}", f"merge,{new},{b}"))
    swapped = pl.when(pl.col("frame") >= 46).then(pl.col("track_id").replace({a: b, b: a}))
    expected = original.tracks.with_columns(track_id=swapped.otherwise("track_id"))
    columns = "frame", "track_id", "x1_px", "x_m"
    assert_frame_equal(merged.tracks.select(columns), expected.select(columns).sort(columns))
    assert_frame_equal(revise(run.folder, start_over=True).tracks, original.tracks)


def test_tracks_far_apart_become_one_person_and_can_be_separated(run, original, write):
    (a, b), new = dark_skaters(original)[:2], original.tracks["track_id"].max() + 1
    rows = f"split,{a},,10", f"split,{b},,80", f"merge,{a},{new + 1}", f"name,{a},,,Ek"
    merged = revise(run.folder, write(*rows))
    assert labels(merged, new + 1) == labels(merged, a)
    assert labels(merged, a)[::2] == (a, "Ek")
    separated = revise(run.folder, write(f"separate,{new + 1},{a}"))
    assert labels(separated, new + 1)[::2] == (new + 1, None)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["marge,1,2"], "row 1: unknown action 'marge'; did you mean 'merge'"),
        (["merge,1"], "merge needs the column other_id"),
        (["split,1,2,5"], "split takes no other_id"),
        (["name,999,,,Ek"], "no track 999"),
        (["name,1,,,,100"], "not from 0 to 99"),
        (["split,1,,500"], "runs from frame 1 to"),
        (["merge,1,2"], "both in frame 1"),
        (["name,1,,,Ek", "name,2,,,Ek"], "row 2: tracks 1 and 2 are both in frame 1"),
    ],
)
def test_a_bad_correction_gets_one_line_and_changes_nothing(run, write, cli, rows, message):
    before = contents(run.folder)
    status, _, messages = cli("revise", run.folder, write(*rows))
    assert (status, messages.count("\n")) == (2, 1)
    assert message in messages
    assert contents(run.folder) == before


def test_a_run_outlives_its_video_and_its_roster(clip, tmp_path, write):
    video = shutil.copy(clip / "video.mp4", tmp_path)
    roster = write("A,5,Ek,dark", header="team,number,name,kit\n", name="roster.csv")
    run = track(video, tmp_path, end_s=0.4, roster=roster, players_only=True)
    (tmp_path / "video.mp4").unlink()
    roster.unlink()
    with pytest.warns(InputWarning, match="annotated.mp4 is left as it was"):
        revised = revise(run.folder, write("name,1,,,ek"))
    assert labels(revised, 1) == (1, 5, "Ek")
    assert (run.folder / "annotated.mp4").exists()


def test_pieces_that_give_other_tracks_are_refused(run, write):
    (piece,) = load_pieces(run.folder / "pieces")
    save_stretch(0, [replace(piece, tracklets=piece.tracklets[:3])], run.folder / "pieces")
    with pytest.raises(InputError, match="track the video again"):
        revise(run.folder, write("name,1,,,Ek"))
    shutil.rmtree(run.folder / "pieces")
    with pytest.raises(InputError, match="is missing or damaged"):
        revise(run.folder)


def test_a_roster_names_the_numbers_read_and_rules_out_others(full_run, write):
    run, skaters = full_run, dark_skaters(full_run)
    (run.folder / "annotated.mp4").unlink()
    corners = run.tracks.filter(pl.col("track_id").is_in(skaters[:3]), frame=45)["x1_px", "y1_px"]
    (piece,), tracklets = load_pieces(run.folder / "pieces"), []
    for tracklet in piece.tracklets:
        corner_px = np.r_[tracklet.xyxy_px[tracklet.frame == 45, :2], [[-99, -99]]][0]
        numbers = np.array([21, 34, 58])[np.abs(corners.to_numpy() - corner_px).max(axis=1) < 8]
        readings = [(frame, n, 0.9) for n in numbers[:1] for frame in tracklet.frame[::8]]
        tracklets.append(replace(tracklet, readings=np.reshape(readings, (-1, 3))))
    save_stretch(0, [replace(piece, tracklets=tracklets)], run.folder / "pieces")

    rows = [f"{club},{number},x" for club in ("Oulu", "Pori") for number in range(70, 86)]
    rows += ["Pori,21,Ek", "Pori,34,Öhman"]
    named = revise(run.folder, roster=write(*rows, header="team,number,name\n"))
    assert [labels(named, s)[1:] for s in skaters[:3]] == [(21, "Ek"), (34, "Öhman"), (None, None)]
    assert named.info["clubs"] == {"dark": "Pori", "light": "Oulu"}
