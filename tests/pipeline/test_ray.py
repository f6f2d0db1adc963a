import json
import subprocess
import sys
from importlib.util import find_spec
from ipaddress import ip_address
from pathlib import Path

import pytest
from polars.testing import assert_frame_equal

from rinktrack.pipeline import Run, track

pytestmark = pytest.mark.skipif(not find_spec("ray"), reason="needs the ray extra")
OPTIONS = {"piece_s": 0.2, "end_s": 0.8, "video": False, "report": False}


def on_ray(how, output, options, *inputs):
    script = Path(__file__).parents[1] / "on_ray.py"
    command = [sys.executable, script, how, output, json.dumps(options), *inputs]
    return json.loads(subprocess.check_output(command, timeout=300).splitlines()[-1])


def test_two_nodes_that_lose_a_worker_give_the_tables_of_a_local_run(clip, tmp_path):
    local = track(clip, tmp_path / "local", **OPTIONS)
    assert on_ray("two_nodes", tmp_path, OPTIONS, clip)["killed"]
    spread = Run(tmp_path / clip.name)
    for name in ("frames", "tracks", "puck", "events"):
        assert_frame_equal(getattr(spread, name), getattr(local, name), check_exact=True)


def test_local_ray_listens_on_loopback_only_and_a_bad_file_stops_nothing(clip, tmp_path):
    (bad := tmp_path / "bad.mp4").write_text("no film")
    seen = on_ray("local", tmp_path, OPTIONS | {"players_only": True}, bad, clip)
    assert not seen["dashboards"]  # which would ask for cloud metadata
    assert seen["addresses"]
    assert all(ip_address(address).is_loopback for address in seen["addresses"])
    assert "not a video" in seen["outcomes"]["bad"]
    assert len(Run(tmp_path / clip.name).frames) == 24
