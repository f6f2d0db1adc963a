import wave
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from rinktrack.core.errors import InputError, InputWarning
from rinktrack.cv.video import between, open_source
from videos import encode, number_shown, read_all, shade, write_at_times

SHADES = [shade(number) for number in range(1, 41)]


def noise(count):
    return list(np.random.default_rng(0).integers(0, 255, (count, 72, 128, 3), np.uint8))


@pytest.mark.parametrize("rate", [Fraction(30000, 1001), Fraction(60000, 1001)])
def test_case_01_a_fractional_rate_is_kept_exactly(tmp_path, rate):
    path = encode(tmp_path / "a.mp4", [shade(1, (16, 16))] * 4000, rate)
    source = open_source(path)
    *_, last = source.frames()
    assert source.fps == pytest.approx(float(rate), rel=1e-9)
    assert (last.number, last.time_s) == (4000, pytest.approx(float(3999 / rate), abs=1e-6))


def test_case_02_uneven_frames_keep_their_own_times(tmp_path):
    times_s = np.r_[0, np.random.default_rng(1).uniform(0.01, 0.2, 39).cumsum()]
    frames = read_all(write_at_times(tmp_path / "a.mp4", SHADES, times_s))
    assert [time_s for _, time_s, _ in frames] == pytest.approx(times_s, abs=1e-4)


def test_case_03_starting_part_way_equals_reading_from_the_start(tmp_path):
    source = open_source(encode(tmp_path / "a.mp4", noise(40)))
    part, whole = list(between(source, 0.5, 1.0)), read_all(source.path)[15:30]
    assert [(frame.number, frame.time_s) for frame in part] == [frame[:2] for frame in whole]
    assert np.array_equal([frame.image(source.size) for frame in part], [f[2] for f in whole])


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("a.mp4", "h264"),
        ("a.mkv", "h264"),
        ("a.ts", "h264"),
        ("a.h264", "h264"),
        ("a.avi", "mpeg4"),
    ],
)
def test_any_frame_can_be_the_first(tmp_path, name, codec):
    images = [np.roll(noise(1)[0], 2 * shift, axis=1) for shift in range(70)]
    source = open_source(encode(tmp_path / name, images, codec=codec, key_every=12))
    whole = read_all(source.path)
    assert (source.time_of is None) == (name == "a.h264")
    for first in (2, 13, 24, 25, 26, 70, 71):
        part = [(f.number, f.time_s, f.image(source.size)) for f in source.frames(first)]
        assert [frame[:2] for frame in part] == [frame[:2] for frame in whole[first - 1 :]]
        assert np.array_equal([f[2] for f in part], [f[2] for f in whole[first - 1 :]])


def test_without_a_decoder_on_the_gpu_the_processor_decodes(tmp_path):
    source = open_source(encode(tmp_path / "a.mp4", SHADES))
    frames = source.frames(device="cuda:99")
    assert [number_shown(frame.image(source.size)) for frame in frames] == list(range(1, 41))


def test_an_interlaced_frame_shows_one_moment(tmp_path):
    woven = np.zeros((72, 128, 3), np.uint8)
    woven[::2, 20:40] = woven[1::2, 80:100] = 255  # a bar that moved between the fields
    source = open_source(encode(tmp_path / "a.ts", [woven] * 30, interlaced=True))
    image = next(source.frames()).image((64, 36))
    assert image[:, 15].min() > 200
    assert image[:, 45].max() < 50


@pytest.mark.parametrize(("rotation", "corner"), [(90, (-1, 0)), (-90, (0, -1)), (180, (-1, -1))])
def test_case_04_a_rotation_tag_gives_upright_frames(tmp_path, rotation, corner):
    image = np.zeros((32, 64, 3), np.uint8)
    image[:16, :16] = 255
    path = encode(tmp_path / "a.mp4", [image] * 3, rotation=rotation)
    upright = read_all(path)[0][2]
    assert (
        open_source(path).size
        == upright.shape[1::-1]
        == ((64, 32) if rotation == 180 else (32, 64))
    )
    assert upright[corner].min() > 200


def test_case_05_a_change_of_resolution_stays_in_the_first_pixel_space(tmp_path):
    large = encode(tmp_path / "a.ts", [shade(n, (192, 108)) for n in range(1, 11)])
    small = encode(tmp_path / "b.ts", [shade(n, (128, 72)) for n in range(11, 21)])
    (tmp_path / "both.ts").write_bytes(large.read_bytes() + small.read_bytes())
    numbers, times_s, images = zip(*read_all(tmp_path / "both.ts"), strict=True)
    assert {image.shape for image in images} == {(108, 192, 3)}
    assert list(numbers) == list(map(number_shown, images)) == list(range(1, 21))
    assert np.diff(times_s) == pytest.approx(1 / 30, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "codec"), [("a.avi", "mpeg4"), ("a.mkv", "h264"), ("a.h264", "h264"), ("a.ts", "h264")]
)
def test_other_containers_give_the_same_frames_and_times(tmp_path, name, codec):
    _, times_s, images = zip(*read_all(encode(tmp_path / name, SHADES, 25, codec)), strict=True)
    assert list(map(number_shown, images)) == list(range(1, 41))
    assert times_s == pytest.approx(np.arange(40) / 25, abs=1e-3)


def test_case_07_written_video_plays_in_a_browser_and_keeps_its_length_and_colours(tmp_path):
    red = np.full((37, 65, 3), (40, 40, 200), np.uint8)
    path = write_at_times(tmp_path / "a.mp4", [red] * 50, np.arange(50) / 25, fps=25)
    with av.open(str(path)) as container:
        stream = container.streams.video[0]
        assert (stream.codec_context.name, stream.codec_context.pix_fmt) == ("h264", "yuv420p")
        assert container.duration / av.time_base == pytest.approx(2)
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")
    assert read_all(path)[0][2].mean(axis=(0, 1)) == pytest.approx([40, 40, 200], abs=4)


@pytest.mark.parametrize(
    ("name", "codec", "options"),
    [
        ("a.mp4", "h264", {"movflags": "+faststart"}),
        ("a.mkv", "h264", None),
        ("a.avi", "mpeg4", None),
    ],
)
def test_a_truncated_file_keeps_the_frames_before_the_damage(tmp_path, name, codec, options):
    path = encode(tmp_path / name, noise(90), codec=codec, options=options)
    whole = read_all(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.warns(InputWarning, match=f"{name}.*cut short"):
        kept = read_all(path)
    assert 20 < len(kept) < 60
    assert np.array_equal(kept[15][2], whole[15][2])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("erä 1.mp4", None, "no such file"),
        ("erä 1.mp4", b"", "empty"),
        ("erä 1.mp4", b"not a film" * 99, "not a video"),
        ("notes.txt", b"Some words.\n" * 999, "video"),
    ],
)
def test_a_file_that_is_no_video_is_named(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        open_source(tmp_path / name)


def test_sound_alone_is_no_video(tmp_path):
    with wave.open(str(tmp_path / "a.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(8000))
    with pytest.raises(InputError, match="holds no video"):
        open_source(tmp_path / "a.wav")


def test_pictures_go_in_natural_order_and_need_a_rate(tmp_path):
    folder = tmp_path / "Kärpät – Ässät"
    folder.mkdir()
    for number in range(1, 13):
        cv2.imencode(".png", shade(number))[1].tofile(folder / f"shot {number}.PNG")
    (folder / "._shot 1.PNG").write_bytes(b"left by macOS")
    with pytest.raises(InputError, match="--fps"):
        open_source(folder)
    _, times_s, images = zip(*read_all(folder, fps=4), strict=True)
    assert list(map(number_shown, images)) == list(range(1, 13))
    assert times_s[-1] == 11 / 4


def test_a_sequence_folder_brings_its_own_rate(tmp_path):
    (tmp_path / "img1").mkdir()
    for number in (1, 2):
        cv2.imwrite(str(tmp_path / f"img1/{number:06d}.jpg"), shade(number))
    (tmp_path / "seqinfo.ini").write_text("[Sequence]\nframeRate=12.5\n")
    assert [time_s for _, time_s, _ in read_all(tmp_path)] == [0, 0.08]
