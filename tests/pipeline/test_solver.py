"""The neural solver on boxes alone: its weights matter, and training finds some that work."""

import numpy as np
import pytest
import torch

from mot_files import write_rows
from rinktrack.evaluation import evaluate
from rinktrack.learning.weights import save_weights
from rinktrack.pipeline import track
from rinktrack.trackers.solver.network import SolverArchitecture

FROM_SCRATCH = """
start_from = "random"
stretch_s = 3
[casts]
simulated = 0
[schedule]
steps = 80
learning_rate = 4e-3
warmup_steps = 5
"""


def weaving(folder, seed, frames=240):
    """Eight people weave through each other. Their boxes jitter, and a tenth are missed."""
    rng, truth, found = np.random.default_rng(seed), [], []
    for person in range(1, 9):
        phase = rng.uniform(0, 6, 2) + np.outer(np.arange(frames), rng.uniform(0.01, 0.03, 2))
        for frame, corner in enumerate([600, 300] + np.sin(phase) * [450, 200], 1):
            truth.append((frame, person, *corner, 50, 100, 1, 1, 1))
            if rng.random() > 0.1:
                found.append((frame, -1, *rng.normal(corner, 2), 50, 100, 0.9))
    write_rows(folder / "gt/gt.txt", truth)
    write_rows(folder / "det/det.txt", found)
    info = f"[Sequence]\nframeRate=30\nseqLength={frames}\nimWidth=1280\nimHeight=720\n"
    (folder / "seqinfo.ini").write_text(info)
    return folder


@pytest.fixture
def idf1(tmp_path):
    sequence = weaving(tmp_path / "unseen", seed=1)

    def score(solver):
        options = {"tracker": "neural-solver", "detections": "public", "overwrite": True}
        run = track(sequence, tmp_path / "runs", solver=solver, **options)
        return evaluate(sequence, run.folder).combined["IDF1"]

    return score


def test_random_weights_are_far_worse_than_the_shipped_ones(idf1, tmp_path):
    torch.manual_seed(0)
    shape = SolverArchitecture()
    save_weights(shape.build(), tmp_path / "random", shape.kind, shape.model_dump())
    assert idf1("default") > 80
    assert idf1(tmp_path / "random") < 50


def test_training_from_scratch_gives_a_solver_that_tracks(idf1, tmp_path, cli):
    (recipe := tmp_path / "recipe.toml").write_text(FROM_SCRATCH)
    data = weaving(tmp_path / "seen", seed=2, frames=600)
    options = "--recipe", recipe, "--classes", "1=person", "-o", tmp_path / "model"
    status, _, messages = cli("train", "solver", data, *options)
    assert status == 0, messages
    assert idf1(tmp_path / "model") > 70
