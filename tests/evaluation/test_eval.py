import io
import json

import numpy as np
import polars as pl
import pytest

from mot_files import standing, write_rows, write_sequence
from rinktrack.core.errors import InputError, InputWarning
from rinktrack.evaluation import evaluate, evaluate_detections


@pytest.fixture
def files(tmp_path):
    def write(truth, result):
        return write_rows(tmp_path / "gt.txt", truth), write_rows(tmp_path / "mine.txt", result)

    return write


def test_case_19_two_files_anywhere_give_a_table_json_and_csv(files, cli):
    paths = files(standing(1, range(1, 11)), standing(7, range(1, 6)) + standing(8, range(6, 11)))
    combined = json.loads(cli("eval", *paths, "--json")[1])["combined"]
    expected = {"HOTA": 70.711, "MOTA": 90, "IDF1": 50, "IDSW": 1}
    assert {name: round(combined[name], 3) for name in expected} == expected
    assert pl.read_csv(io.StringIO(cli("eval", *paths, "--csv")[1])).row(-1)[1:] == tuple(
        combined.values()
    )
    assert "70.711" in cli("eval", *paths)[1]


def test_case_23_scoring_works_on_current_numpy(files):
    assert int(np.__version__.partition(".")[0]) >= 2
    truth, _ = files(standing(1, range(1, 11)), [])
    assert evaluate(truth, truth).combined["IDF1"] == 100


def test_an_empty_result_is_a_valid_score(files):
    scores = evaluate(*files(standing(1, range(1, 11)), []))
    assert [scores.combined[name] for name in ("HOTA", "MOTA", "FN", "ML")] == [0, 0, 10, 1]
    assert scores.switches().is_empty()
    assert scores.pan_switches()["pan_switches_share"].is_null().all()


def test_case_18_frames_counted_from_0_get_a_message_that_names_the_option(files):
    paths = files(standing(1, range(1, 11)), standing(1, range(10)))
    with pytest.raises(InputError, match=r"mine.txt: starts at frame 0.*--shift-result 1"):
        evaluate(*paths)
    assert evaluate(*paths, shift_result=1).combined["MOTA"] == 100
    with pytest.raises(InputError, match="--shift-truth 1"):
        evaluate(*paths[::-1])


def test_case_20_a_labelled_stretch_is_scored_alone_and_stated(files, cli, tmp_path):
    truth = standing(1, range(372, 801))
    paths = files(truth, standing(1, range(1, 1201)))
    _, output, _ = cli("eval", *paths)
    assert "429 frames, 372 to 800" in output
    for labels in (paths[0], write_sequence(tmp_path / "long", truth, 1200)):
        with pytest.warns(InputWarning, match="372 to 800"):
            assert evaluate(labels, paths[1]).combined["MOTA"] == 100
    assert evaluate(*paths, frames="all").combined["FP"] == 771


def test_labels_on_every_fifth_frame_need_the_option(files):
    paths = files(standing(1, range(11, 60, 5)), standing(1, range(1, 70)))
    with pytest.raises(InputError, match=r"every 5 frames.*--frames labelled"):
        evaluate(*paths)
    scores = evaluate(*paths, frames="labelled")
    assert (scores.combined["FP"], scores.combined["Frag"], scores.combined["HOTA"]) == (0, 0, 100)
    assert scores.pan_switches(2)["label_gaps"].to_list() == [0, 0]


def test_case_22_an_id_twice_in_a_frame_names_file_line_frame_and_id(files):
    paths = files(standing(1, range(1, 5)), [*standing(7, range(1, 5)), *standing(7, [3], 99)])
    with pytest.raises(InputError, match=r"mine.txt, line 5, frame 3: id 7 stands twice"):
        evaluate(*paths)


def test_distractors_are_recognised_without_the_option(files):
    truth = (
        standing(1, [1, 2]) + standing(2, [1, 2], 200, (0, 7, 1)) + standing(3, [1], 400, (0, 3, 1))
    )
    paths = files(truth, standing(1, [1, 2]) + standing(2, [1, 2], 200) + standing(3, [1], 400))
    assert evaluate(*paths).combined["FP"] == 1
    assert evaluate(*paths, benchmark="mot15").combined["FP"] == 3


@pytest.mark.parametrize(("tail", "cure"), [((1, 2, 1), "--benchmark plain"), ((0, 6, 1), "MOT20")])
def test_classes_that_could_be_scored_in_two_ways_are_refused(files, tail, cure):
    paths = files(standing(1, [1]) + standing(2, [1], 200, tail), standing(2, [1], 200))
    with pytest.raises(InputError, match=cure):
        evaluate(*paths)


@pytest.fixture
def returning(files):
    """Person 1 returns under a new id, 2 switches in view, and 3 returns under the old id."""
    early, late = range(1, 11), range(71, 81)
    truth = (
        standing(1, [*early, *late])
        + standing(2, range(1, 81), 200)
        + standing(3, [*early, *late], 400)
    )
    result = standing(11, early) + standing(12, late) + standing(31, [*early, *late], 400)
    return files(truth, result + standing(21, range(1, 41), 200) + standing(22, range(41, 81), 200))


def test_case_21_switches_are_listed_and_agree_with_the_count(returning, cli, tmp_path):
    _, output, _ = cli("eval", *returning, "--switches", tmp_path / "switches.csv", "--json")
    listed = pl.read_csv(tmp_path / "switches.csv").drop("sequence").rows()
    assert listed == [(41, 2, 21, 22, 40, 0), (71, 1, 11, 12, 10, 61)]
    assert json.loads(output)["combined"]["IDSW"] == 2


def test_the_papers_estimate_counts_gaps_and_ours_counts_switches(returning, cli, tmp_path):
    scores = evaluate(*returning)
    assert scores.pan_switches().row(-1) == ("combined", 40, 2, 2, 1, 100, 50)
    assert scores.pan_curve([60, 61])["pan_switches"].to_list() == [1, 0]
    assert cli("eval", *returning, "--pan", "--chart", tmp_path / "pan.svg")[0] == 0
    assert "Each clip" in (tmp_path / "pan.svg").read_text(encoding="utf-8")


def test_scoring_by_stay_forgives_a_new_id_after_an_absence(returning):
    assert evaluate(*returning, by="stay").combined["IDSW"] == 1
    assert evaluate(*returning, by="stay", delta_frames=61).combined["IDSW"] == 2


def test_scoring_by_person_uses_the_people_file(files, tmp_path):
    stays = standing(1, [1, 2]) + standing(2, [3, 4])
    paths = files(stays, stays)
    (tmp_path / "people.csv").write_text("id,role,team,same_as\n1,skater,A,\n2,skater,A,1\n")
    assert [evaluate(*paths, by=by).combined["IDSW"] for by in (None, "person")] == [0, 1]


def test_several_results_give_one_comparison(tmp_path, cli):
    for name in ("v_a_c001", "dancetrack0004"):
        write_sequence(tmp_path / "val" / name, standing(0, range(1, 5)), 4)
        write_rows(tmp_path / f"good/{name}.txt", standing(1, range(1, 5)))
        write_rows(tmp_path / f"=half/data/{name}.txt", standing(1, range(1, 3)))
    folders = [tmp_path / name for name in ("val", "good", "=half")]
    table = pl.read_csv(io.StringIO(cli("eval", *folders, "--csv")[1]))
    assert table.select("tracker", "MOTA").rows() == [("good", 100), ("'=half", 50)]
    (tmp_path / "good/v_a_c001.txt").unlink()
    assert "has no v_a_c001.txt" in cli("eval", *folders)[2]
    (tmp_path / "list.txt").write_text("name\ndancetrack0004\n")
    assert cli("eval", *folders, "--sequences", tmp_path / "list.txt")[0] == 0


def test_a_result_for_a_longer_sequence_is_refused(tmp_path):
    truth = write_sequence(tmp_path / "s", standing(1, range(1, 5)), 4)
    with pytest.raises(InputError, match="goes on to frame 8"):
        evaluate(truth, write_rows(tmp_path / "r.txt", standing(1, range(1, 9))))


def test_average_precision_overall_and_by_role(tmp_path, cli):
    header = "frame,x1_px,y1_px,x2_px,y2_px,score,role\n"
    truth, found = tmp_path / "truth.csv", tmp_path / "found.csv"
    truth.write_text(header + "1,0,0,10,100,,player\n1,50,0,60,100,,ref\n")
    found.write_text(header + "1,0,0,10,72,0.9,skater\n1,50,0,60,100,0.8,skater\n")
    table = evaluate_detections(truth, found)
    assert table.select("role", "AP50").rows() == [
        ("all", pytest.approx(100)),
        ("official", 0),
        ("skater", pytest.approx(100)),
    ]
    assert table["AP"][2] == pytest.approx(50)
    assert (
        json.loads(cli("eval", truth, found, "--detections", "--json")[1])["combined"]["AP75"] < 30
    )
    assert "--detections" in cli("eval", truth, found)[2]
