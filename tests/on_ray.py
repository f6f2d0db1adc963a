"""Runs on Ray for test_ray.py, in a process of their own: one that has run Ray cannot fork.

Usage: python on_ray.py two_nodes|local OUTPUT OPTIONS_AS_JSON INPUT...
"""

import json
import sys

import psutil

from rinktrack.pipeline import track_all
from rinktrack.pipeline.cluster import on_loopback


def descendants(name):
    found = []
    for process in psutil.process_iter(["cmdline"]):
        if name in " ".join(process.info["cmdline"] or ()):
            found.append(process)
    return [process for process in psutil.Process().children(recursive=True) if process in found]


def two_nodes(inputs, output, options):
    from ray.cluster_utils import Cluster

    killed = []

    def kill_a_busy_worker(*_):
        if not killed and (busy := descendants("ray::_call")):
            busy[0].kill()
            killed.append(busy[0].pid)

    with on_loopback():
        cluster = Cluster()
        try:
            for _ in range(2):
                cluster.add_node(num_cpus=1, include_dashboard=False)
            arguments = {"ray": cluster.address, "on_progress": kill_a_busy_worker}
            outcomes = list(track_all(inputs, output, **arguments, **options))
        finally:
            cluster.shutdown()
    return {"killed": killed, "outcomes": [str(outcome) for _, outcome in outcomes]}


def local(inputs, output, options):
    outcomes, addresses, dashboards = {}, set(), []
    for source, outcome in track_all(inputs, output, ray="local", **options):
        outcomes[source.stem] = str(outcome)
        dashboards += [process.pid for process in descendants("dashboard.py")]
        for process in [psutil.Process(), *descendants("ray")]:
            listening = (c for c in process.net_connections() if c.status == "LISTEN")
            addresses |= {c.laddr.ip.removeprefix("::ffff:") for c in listening}
    return {"outcomes": outcomes, "addresses": list(addresses), "dashboards": dashboards}


if __name__ == "__main__":
    how, output, options, *inputs = sys.argv[1:]
    run = {"two_nodes": two_nodes, "local": local}[how]
    print(json.dumps(run(inputs, output, json.loads(options))))
