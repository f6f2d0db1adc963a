import json
import shutil
import subprocess
import sys
import zipfile

import av
import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from rinktrack.core import tables
from rinktrack.core.errors import InputError, InputWarning
from rinktrack.evaluation import evaluate, evaluate_detections
from rinktrack.pipeline import Run, stream, track
from rinktrack.simulation import Broadcast, write_clip
from videos import encode, read_all, write_at_times


def test_a_run_has_the_documented_files_and_tables(clip_run):
    names = {"run.json", "frames.parquet", "tracks.parquet", "mot.txt", "annotated.mp4", "pieces"}
    names |= {"puck.parquet", "skating.parquet", "events.parquet", "report.html"}
    assert {path.name for path in clip_run.folder.iterdir()} == names
    assert (clip_run.tracks.schema, clip_run.frames.schema) == (tables.TRACKS, tables.FRAMES)
    assert clip_run.frames["frame"].to_list() == list(range(1, 91))
    assert clip_run.frames["camera_motion"][1:-1].null_count() == 0
    with av.open(str(clip_run.folder / "annotated.mp4")) as video:
        assert video.duration / av.time_base == pytest.approx(3)


def test_tracks_roles_and_teams_agree_with_the_simulators_labels(clip, clip_run):
    scores = evaluate(clip, clip_run.folder)
    assert scores.combined["IDF1"] > 85
    truth = pl.read_parquet(clip / "gt/tracks.parquet").select("role", "team", true_id="track_id")
    pairs = (
        scores.matches()
        .join(truth.unique(), "true_id")
        .join(clip_run.tracks, ["frame", "track_id"])
    )
    for column in ("role", "team"):
        assert pairs[column].eq_missing(pairs[f"{column}_right"]).mean() > 0.95


def test_real_footage_is_tracked_well(vision, tmp_path):
    run = track(vision / "clips/sea_mtl_60fps.mp4", tmp_path, video=False, players_only=True)
    scores = evaluate(vision / "clips/sea_mtl_labels", run.folder, frames="labelled").combined
    assert min(scores["IDF1"], scores["MOTA"]) > 85
    assert run.frames["scene"].max() == 1


@pytest.mark.parametrize("tracker", ["sort", "online", "offline"])
def test_ids_carry_over_from_piece_to_piece(clip, tmp_path, tracker):
    whole, pieced = (
        track(
            clip,
            tmp_path / str(piece_s),
            tracker=tracker,
            piece_s=piece_s,
            end_s=1.2,
            video=False,
            players_only=True,
        )
        for piece_s in (60, 0.4)
    )
    assert len(list((pieced.folder / "pieces").iterdir())) == 3
    assert evaluate(whole.folder / "mot.txt", pieced.folder).combined["IDF1"] > 90


def test_a_piece_depends_on_its_own_frames_alone(clip, tmp_path):
    options = {"piece_s": 0.2, "end_s": 0.6, "video": False, "report": False}
    runs = [track(clip, tmp_path / str(s), start_s=s, **options) for s in (0, 0.2)]
    first, second = (np.load(run.folder / "pieces/000002.npz") for run in runs)
    assert all(np.array_equal(first[name], second[name], equal_nan=True) for name in first)
    assert runs[1].frames.row(0)[:2] == (7, pytest.approx(0.2))


def test_case_06_no_id_crosses_a_cut(tmp_path):
    games = Broadcast(1, 1), Broadcast(2, 1)
    images = [game.render(frame / 30).image for game in games for frame in range(15)]
    video = write_at_times(tmp_path / "a.mp4", images, np.arange(30) / 30)
    run = track(video, tmp_path, video=False)
    assert run.frames["scene"].to_list() == [1] * 15 + [2] * 15
    streamed = [set(frame.track_id) for frame in stream(video)]
    stored = [set(run.tracks.filter(frame=frame)["track_id"]) for frame in range(1, 31)]
    for ids in (streamed, stored):
        assert min(len(ids[14]), len(ids[15])) > 4
        assert not set().union(*ids[:15]) & set().union(*ids[15:])


@pytest.mark.parametrize("tracker", ["online", "offline"])
def test_every_frame_of_a_fast_source_gets_its_rows(tmp_path, tracker):
    write_clip(Broadcast(3, 0.5), tmp_path / "fast", fps=60)
    tracks = track(tmp_path / "fast", tmp_path / "runs", tracker=tracker, video=False).tracks
    assert set(tracks["frame"]) == set(range(1, 31))
    assert tracks.filter(pl.col("frame") % 2 == 0)["interpolated"].all()
    assert tracks.filter("interpolated")["score"].is_null().all()


def test_a_clip_with_nobody_gives_empty_tables(tmp_path, cli):
    video = encode(tmp_path / "black.mp4", [np.zeros((72, 128, 3), np.uint8)] * 5)
    status, output, _ = cli("track", video, "-o", tmp_path)
    run = Run(tmp_path / "black")
    assert (status, len(run.frames), len(run.tracks)) == (0, 5, 0)
    assert run.tracks.schema == tables.TRACKS
    assert run.frames["camera_motion"].is_null().all()
    assert "nobody" in output


def test_case_08_the_command_takes_non_ascii_paths_and_says_what_it_wrote(clip, tmp_path, cli):
    folder = tmp_path / "Kärpät – Ässät [1]"
    folder.mkdir()
    shutil.copy(clip / "video.mp4", folder / "erä 1.mp4")
    status, output, _ = cli(
        "track", folder / "erä 1.mp4", "-o", folder, "--end", "0:01", "--no-officials"
    )
    run = Run(folder / "erä 1")
    assert status == 0
    assert all(part in output for part in ("30 frames", "dark kit", str(run.folder)))
    players = run.tracks.filter(pl.col("role") != "official")
    assert len((run.folder / "mot.txt").read_text().splitlines()) == len(players) < len(run.tracks)
    assert len(read_all(run.folder / "annotated.mp4")) == 30


def test_a_run_is_replaced_only_on_request_and_only_by_a_whole_one(clip, tmp_path):
    run = track(clip, tmp_path, end_s=0.2)
    (run.folder / "notes.md").write_text("mine")
    with pytest.raises(InputError, match="--overwrite"):
        track(clip, tmp_path)
    with pytest.raises(InputError, match="no frames"):
        track(clip, tmp_path, start_s=99, overwrite=True)
    assert len(Run(run.folder).frames) == 6
    assert len(track(clip, tmp_path, end_s=0.1, overwrite=True, video=False).frames) == 3
    assert (run.folder / "notes.md").exists()
    assert not (run.folder / "annotated.mp4").exists()
    assert list(tmp_path.iterdir()) == [run.folder]


def test_a_folder_that_is_no_run_is_never_replaced(clip):
    with pytest.raises(InputError, match="is not a run"):
        track(clip, clip.parent, overwrite=True)


def test_a_truncated_video_is_tracked_up_to_the_damage(clip, tmp_path):
    data = (clip / "video.mp4").read_bytes()
    (tmp_path / "cut.mp4").write_bytes(data[: len(data) // 3])
    with pytest.warns(InputWarning, match="cut short") as caught:
        run = track(tmp_path / "cut.mp4", tmp_path)
    assert sum(warning.category is InputWarning for warning in caught) == 1
    assert 10 < run.tracks["frame"].max() == len(run.frames) < 60


def test_one_bad_input_does_not_stop_the_others(clip, tmp_path, cli):
    status, _, messages = cli(
        "track", "gone.mp4", clip, "-o", tmp_path, "--end", "0.1", "--no-video"
    )
    assert (status, messages) == (2, "error: gone.mp4: no such file or folder\n")
    assert len(Run(tmp_path / "game").frames) == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--tracker", "sorted"], "'sort'"),
        (["--preset", "pedestrian"], "did you mean 'pedestrians'"),
        (["--start", "soon"], "not a time"),
        (["--rink", "small"], "unknown rink"),
        (["--fps", "0"], "--fps"),
        (["--detector", "yolo"], "detector 'yolo'"),
        (["--detections", "public"], "det/det.txt"),
        (["--config", "gone.toml"], "gone.toml"),
    ],
)
def test_a_mistake_gets_one_line_and_status_2(clip, tmp_path, cli, options, message):
    status, _, messages = cli("track", clip, "-o", tmp_path, *options)
    assert (status, messages.count("\n")) == (2, 1)
    assert message in messages
    assert not list(tmp_path.iterdir())


def test_settings_come_from_the_preset_then_the_file_then_the_options(clip, tmp_path):
    config = tmp_path / "mine.toml"
    config.write_text('tracker = "sort"\nvideo = false\n[online]\ndrop_after_s = 3\n')
    run = track(clip, tmp_path, preset="sports", config=config, tracker="online", end_s=0.2)
    settings = run.info["settings"]
    assert (settings["tracker"], settings["online"]["drop_after_s"]) == ("online", 3)
    assert 0 < len(run.tracks) == run.tracks["team"].null_count() == run.tracks["role"].null_count()
    config.write_text("[online]\ndrop_after = 3\n")
    with pytest.raises(InputError, match=r"mine.toml: online.drop_after: no such setting"):
        track(clip, tmp_path, config=config)


def test_streaming_gives_the_online_trackers_boxes_with_roles_and_teams(clip, tmp_path):
    frames = list(stream(clip, end_s=1))
    stored = track(
        clip, tmp_path, tracker="online", end_s=1, video=False, players_only=True
    ).tracks.filter(frame=30)
    assert [frame.frame for frame in frames] == list(range(1, 31))
    last = frames[-1]
    streamed = set(zip(last.xyxy_px[:, 0], last.role, last.team, strict=True))
    assert streamed == set(stored.select("x1_px", "role", "team").rows())


def test_detect_writes_boxes_that_track_and_eval_take(clip, tmp_path, cli):
    name = "boxes.csv"
    assert cli("detect", clip / "video.mp4", "-o", tmp_path / name)[0] == 0
    assert cli("detect", clip / "video.mp4", "-o", tmp_path / name)[0] == 2
    assert evaluate_detections(clip, tmp_path / name)["AP50"][0] > 85
    run = track(clip, tmp_path, detections=tmp_path / name, video=False, players_only=True)
    assert evaluate(clip, run.folder).combined["IDF1"] > 80
    assert set(run.tracks["team"]) == {"dark", "light", None}


@pytest.fixture
def sequences(tmp_path):
    """Two sequences without pictures, in which the camera pans 90 pixels a frame."""
    for name in ("A", "B"):
        folder = tmp_path / "set" / name
        (folder / "det").mkdir(parents=True)
        info = "[Sequence]\nframeRate=30\nseqLength=12\nimWidth=1920\nimHeight=720\n"
        (folder / "seqinfo.ini").write_text(info)
        frames = range(1, 13)
        (folder / "det/det.txt").write_text(
            "".join(f"{f},-1,{90 * f},9,40,99,0.9\n" for f in frames)
        )
        (folder / "camera_motion.txt").write_text("".join(f"{f},1,0,90,0,1,0\n" for f in frames))
    return tmp_path / "set"


def test_public_detections_give_a_zip_to_upload(sequences, tmp_path, cli):
    options = "--detections", "public", "--preset", "pedestrians"
    assert cli("track", sequences, "-o", tmp_path / "runs", *options)[0] == 0
    with zipfile.ZipFile(tmp_path / "runs/motchallenge.zip") as archive:
        assert archive.namelist() == ["A.txt", "B.txt"]
        rows = np.loadtxt(archive.open("B.txt"), delimiter=",")
    assert rows[:, :3] == pytest.approx(np.array([[f, 1, 90 * f] for f in range(1, 13)]), abs=0.01)
    assert rows.shape == (12, 10)


def test_degenerate_rows_of_a_file_are_counted_in_one_warning(sequences, tmp_path):
    clean = track(sequences / "A", tmp_path, detections="public")
    with (sequences / "B/det/det.txt").open("a") as file:
        file.write("2,-1,5,5,0,9,0.9\n3,-1,nan,5,9,9,0.9\n4,-1,5,5,9,-9,0.9\n")
    with pytest.warns(InputWarning, match="dropped 3 boxes"):
        assert_frame_equal(
            track(sequences / "B", tmp_path, detections="public").tracks, clean.tracks
        )


def test_sort_reaches_its_published_score(vision, tmp_path):
    campus = vision / "pedestrians/TUD-Campus"
    run = track(
        campus, tmp_path, detections=campus / "det/det_frcnn.txt", tracker="sort", video=False
    )
    assert evaluate(campus, run.folder).combined["MOTA"] == pytest.approx(62.7, abs=1.5)


def test_the_demo_tracks_its_own_clip(tmp_path, cli, monkeypatch):
    monkeypatch.setattr("rinktrack.pipeline.demonstration._DURATION_S", 1.5)
    (tmp_path / "demo").mkdir()
    assert cli("demo", "-o", tmp_path)[0] == 0
    _, output, _ = cli("eval", tmp_path / "clips/demo-2", tmp_path / "demo-2", "--json")
    assert json.loads(output)["combined"]["MOTA"] > 80


def test_torch_stays_out_once_the_cache_is_warm(clip, clip_run, tmp_path):
    program = (
        "import sys; from rinktrack.pipeline import track;"
        "from rinktrack.evaluation import evaluate;"
        "run = track(sys.argv[1], sys.argv[2], end_s=0.2, device='cpu');"
        "evaluate(sys.argv[1], run.folder); sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program, clip, tmp_path]).returncode == 0
