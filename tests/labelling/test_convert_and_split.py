from pathlib import Path

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from mot_files import standing, write_rows, write_sequence
from rinktrack.core import boxes
from rinktrack.core.errors import InputError
from rinktrack.core.tables import BOX_COLUMNS
from rinktrack.cv.images import read_image
from rinktrack.evaluation import read_labels
from rinktrack.labelling import convert, split_by_game
from videos import read_all


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("a.txt", ["score"]),
        ("a.xml", ["role", "team"]),
        ("a.json", ["role", "score"]),
        ("a.csv", ["role", "team", "score"]),
        ("a.parquet", ["role", "team", "score"]),
    ],
)
def test_a_run_comes_back_from_each_format(clip_run, tmp_path, cli, name, kept):
    assert cli("convert", clip_run.folder, tmp_path / name)[0] == 0
    assert cli("convert", clip_run.folder, tmp_path / name)[0] == 2
    before, after = (
        table.select("frame", "track_id", *BOX_COLUMNS, *kept)
        .sort("frame", "track_id")
        .fill_null(1.0)
        for table in (clip_run.tracks, read_labels(tmp_path / name).boxes)
    )
    assert_frame_equal(before, after, abs_tol=0.01, check_dtypes=False)


def test_cvat_and_a_video_become_a_yolo_set_and_then_coco(clip, clip_run, tmp_path):
    convert(clip_run.folder, tmp_path / "a.xml")
    convert(tmp_path / "a.xml", tmp_path / "yolo", video=clip / "video.mp4", every=30)
    convert(tmp_path / "yolo", tmp_path / "coco/labels.json")
    expected = clip_run.tracks.filter(pl.col("frame").is_in([1, 31, 61]))
    expected_px = boxes.clip(expected.select(BOX_COLUMNS).to_numpy(), (1280, 720))
    frame_31 = read_all(clip / "video.mp4")[30][2].astype(int)
    for labels in map(read_labels, (tmp_path / "yolo", tmp_path / "coco/labels.json")):
        assert (
            labels.boxes.select("frame", "role").rows() == expected.select("frame", "role").rows()
        )
        assert labels.boxes.select(BOX_COLUMNS).to_numpy() == pytest.approx(expected_px, abs=0.02)
        assert np.abs(read_image(Path(labels.frames["picture"][1])) - frame_31).mean() < 3


def test_ground_truth_keeps_its_flags_and_classes(tmp_path):
    rows = standing(1, [1], tail=(1, 1, 0.5)) + standing(2, [1], tail=(0, 7, 0.25))
    convert(write_rows(tmp_path / "gt.txt", rows), tmp_path / "gt.csv")
    convert(tmp_path / "gt.csv", tmp_path / "again.txt")
    assert np.loadtxt(tmp_path / "again.txt", delimiter=",").tolist() == list(map(list, rows))


def test_mot_files_that_we_write_start_at_1(tmp_path):
    source = write_rows(tmp_path / "a.txt", standing(1, [0, 1]))
    with pytest.raises(InputError, match="--shift 1"):
        convert(source, tmp_path / "b.txt")
    assert convert(source, tmp_path / "b.txt", shift_frames=1).boxes["frame"].to_list() == [1, 2]
    with pytest.raises(InputError, match="--size"):
        convert(source, tmp_path / "b.json", shift_frames=1)


@pytest.mark.parametrize("seed", range(5))
def test_no_game_is_in_two_parts_and_no_part_is_empty(tmp_path, cli, seed):
    for game, clips in enumerate([6, 1, 3, 2, 2, 4, 1][: 3 + seed]):
        for number in range(clips):
            write_sequence(tmp_path / f"set/G{game}_VS_X_2019_{number:03d}", standing(1, [1]), 1)
    table = split_by_game(tmp_path / "set", seed=seed)
    assert table["game"].n_unique() == len(table.unique(["game", "split"])) == 3 + seed
    assert set(table["split"]) == {"train", "val", "test"}
    assert cli("split", tmp_path / "set", "-o", tmp_path, "--seed", seed)[0] == 0
    assert (tmp_path / "val.txt").read_text().split()[1:] == table.filter(split="val")[
        "sequence"
    ].to_list()


def test_one_game_cannot_be_split_unless_a_table_says_otherwise(tmp_path):
    for number in (1, 2):
        write_sequence(tmp_path / f"set/clip_{number}", standing(1, [1]), 1)
    with pytest.raises(InputError, match="--games"):
        split_by_game(tmp_path / "set")
    (tmp_path / "games.csv").write_text("Sequence;Game\nclip_1;a\nclip_2;b\n")
    table = split_by_game(tmp_path / "set", shares=(1, 1, 0), games=tmp_path / "games.csv")
    assert set(table["split"]) == {"train", "val"}
