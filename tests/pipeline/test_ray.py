import ipaddress
import shutil

import pytest
from polars.testing import assert_frame_equal

from rinktrack.pipeline import track, track_all
from rinktrack.pipeline.cluster import on_loopback

ray = pytest.importorskip("ray", reason="needs the ray extra")
psutil = pytest.importorskip("psutil")
OPTIONS = {"piece_s": 0.5, "end_s": 2, "video": False, "report": False}


def descendants(name):
    return [p for p in psutil.Process().children(recursive=True) if name in " ".join(p.cmdline())]


def test_two_nodes_that_lose_a_worker_give_the_tables_of_a_local_run(clip, tmp_path):
    from ray.cluster_utils import Cluster

    local, killed = track(clip, tmp_path / "local", **OPTIONS), []

    def kill_a_busy_worker(*_):
        if not killed and (busy := descendants("ray::_call")):
            busy[0].kill()
            killed.append(busy[0])

    with on_loopback():
        cluster = Cluster()
        try:
            for _ in range(2):
                cluster.add_node(num_cpus=1, include_dashboard=False)
            arguments = {"ray": cluster.address, "on_progress": kill_a_busy_worker}
            ((_, spread),) = track_all([clip], tmp_path, **arguments, **OPTIONS)
        finally:
            cluster.shutdown()
    assert killed
    for name in ("frames", "tracks", "puck", "events"):
        assert_frame_equal(getattr(spread, name), getattr(local, name), check_exact=True)


def test_local_ray_listens_on_loopback_only_and_a_bad_file_stops_nothing(clip, tmp_path):
    (tmp_path / "bad.mp4").write_text("no film")
    inputs = [tmp_path / "bad.mp4", shutil.copy(clip / "video.mp4", tmp_path / "good.mp4")]
    outcomes, addresses = {}, set()
    for source, outcome in track_all(inputs, tmp_path, ray="local", players_only=True, **OPTIONS):
        outcomes[source.stem] = outcome
        assert not descendants("dashboard.py")  # which would ask for cloud metadata
        for process in [psutil.Process(), *descendants("ray")]:
            listening = (c for c in process.net_connections() if c.status == "LISTEN")
            addresses |= {c.laddr.ip.removeprefix("::ffff:") for c in listening}
    assert addresses
    assert all(ipaddress.ip_address(address).is_loopback for address in addresses)
    assert "not a video" in str(outcomes["bad"])
    assert len(outcomes["good"].frames) == 60
