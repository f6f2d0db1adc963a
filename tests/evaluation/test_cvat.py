import pytest

from rinktrack.core.errors import InputError
from rinktrack.evaluation import evaluate, read_labels, write_labels


def box(frame, x_px, outside=0, inner=""):
    corners = f'xtl="{x_px}" ytl="0" xbr="{x_px + 40}" ybr="100"'
    return f'<box frame="{frame}" outside="{outside}" keyframe="1" {corners}>{inner}</box>'


def cvat_file(tmp_path, task, *boxes):
    track = f'<track id="0" label="player">{"".join(boxes)}</track>'
    text = f"<annotations><meta><task>{task}</task></meta>{track}</annotations>"
    (tmp_path / "a.xml").write_text(text)
    return tmp_path / "a.xml"


def test_case_24_outside_ends_a_stretch_and_key_frames_are_interpolated(tmp_path):
    attributes = '<attribute name="Team">white</attribute><attribute name="jersey">19</attribute>'
    keys = box(0, 0, inner=attributes), box(2, 20), box(3, 20, outside=1), box(7, 70)
    boxes = read_labels(cvat_file(tmp_path, "<size>9</size>", *keys)).boxes
    assert boxes.select("frame", "x1_px").rows() == [(1, 0), (2, 10), (3, 20), (8, 70), (9, 70)]
    assert boxes.select("track_id", "team", "jersey").unique().rows() == [(1, "white", 19)]


@pytest.mark.parametrize("frames", [(100, 110, 115), (0, 2, 3)])
def test_case_25_a_frame_step_puts_labels_on_the_videos_frames(tmp_path, frames):
    task = "<size>5</size><start_frame>100</start_frame><frame_filter>step=5</frame_filter>"
    path = cvat_file(tmp_path, task, box(frames[0], 0), box(frames[1], 2), box(frames[2], 2, 1))
    write_labels(read_labels(path), tmp_path / "again.xml")
    for labels in map(read_labels, (path, tmp_path / "again.xml")):
        assert labels.boxes.select("frame", "x1_px").rows() == [(101, 0), (106, 1), (111, 2)]
        assert labels.frames["frame"].to_list() == [101, 106, 111, 116, 121]
    (tmp_path / "r.txt").write_text("".join(f"{f},1,1,0,40,100\n" for f in range(1, 117)))
    assert evaluate(path, tmp_path / "r.txt", frames="labelled").combined["FP"] == 1  # on 116


def test_broken_or_swelling_xml_is_refused(tmp_path):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for text in (
        "<annotations><track>",
        "<html/>",
        '<annotations><track id="0" label="a"><box frame="0"/></track></annotations>',
        "<annotations><meta><size>2000000000</size></meta></annotations>",
        f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><annotations>&e9;</annotations>',
    ):
        (tmp_path / "a.xml").write_text(text)
        with pytest.raises(InputError, match=r"a\.xml: "):
            read_labels(tmp_path / "a.xml")


def test_the_real_sample_gives_the_boxes_that_are_not_outside(unpack):
    assert len(read_labels(unpack("cvat") / "CHI_TOR_2016_003.xml").boxes) == 7641
