import numpy as np
import pytest
import torch
from polars.testing import assert_frame_equal

from rinktrack.core import boxes
from rinktrack.core.errors import InputError
from rinktrack.cv.detection.decoding import decode_cells
from rinktrack.cv.detection.layout import DetectorArchitecture
from rinktrack.cv.images import resize
from rinktrack.cv.models import Model
from rinktrack.cv.video import open_source
from rinktrack.evaluation import evaluate
from rinktrack.learning.cuda_runtime import CudaRuntime
from rinktrack.learning.gpu_memory import halving
from rinktrack.pipeline import track
from rinktrack.pipeline.workers import gpu_workers
from rinktrack.simulation import Broadcast

SIZE = 768, 432
QUIET = {"video": False, "report": False}


def on_cuda(test):
    skip = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
    return pytest.mark.cuda(skip(test))


@pytest.fixture
def network():
    return Model("default", DetectorArchitecture).network().eval()


def test_a_batch_is_halved_until_it_fits():
    def fitting(most):
        def attempt(size):
            if size > most:
                raise torch.OutOfMemoryError
            return "done"

        return attempt

    assert halving(fitting(5), 16) == ("done", 4)
    with pytest.raises(InputError, match="--device cpu"):
        halving(fitting(0), 16)


@on_cuda
def test_half_precision_agrees_with_the_cpu_whatever_the_batch(network):
    images = [resize(Broadcast(11, 3).render(time_s).image, SIZE) for time_s in (1, 2)]
    with torch.inference_mode():
        exact = decode_cells(network(torch.from_numpy(images[1][None]))[0].numpy(), 0.5)
    runtime = CudaRuntime(network, SIZE, "cuda:0", 4)
    alone, second = runtime(images[1:])[0], runtime(images)[1]
    assert np.array_equal(alone, second)
    assert boxes.iou_matrix(exact.xyxy_px, decode_cells(alone, 0.4).xyxy_px).max(1).min() > 0.95


@on_cuda
def test_a_gpu_that_is_nearly_full_gets_smaller_batches(network):
    torch.cuda.empty_cache()
    allowed = torch.cuda.memory_reserved() + 2**30
    torch.cuda.set_per_process_memory_fraction(allowed / torch.cuda.mem_get_info()[1])
    try:
        runtime = CudaRuntime(network, SIZE, "cuda:0", 128)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert runtime.batch_size < 128
    assert np.isfinite(runtime([np.zeros((432, 768, 3), np.uint8)])).all()


@on_cuda
def test_the_gpus_decoder_gives_the_same_frames(clip):
    source = open_source(clip)
    for ours, theirs in zip(source.frames(40), source.frames(40, "cuda:0"), strict=True):
        assert (ours.number, ours.time_s) == (theirs.number, theirs.time_s)
        assert np.abs(ours.image(SIZE) - theirs.image(SIZE).astype(int)).mean() < 1.5


@on_cuda
@pytest.mark.parametrize("tracker", ["offline", "deepsort", "tracktor"])
def test_a_clip_is_tracked(clip, tmp_path, tracker):
    run = track(clip, tmp_path, tracker=tracker, **QUIET)
    assert run.info["device"] == "cuda:0"
    assert evaluate(clip, run.folder).combined["IDF1"] > 75
    assert run.frames["image_to_rink"].null_count() == 0


@on_cuda
def test_several_processes_give_the_tables_of_one(clip, tmp_path, monkeypatch):
    if gpu_workers("cuda:0") is None:
        pytest.skip("needs four cores")
    spread = track(clip, tmp_path / "spread", piece_s=1, **QUIET)
    monkeypatch.setattr("rinktrack.pipeline.tracking.gpu_workers", lambda device: None)
    assert_frame_equal(spread.tracks, track(clip, tmp_path, piece_s=1, **QUIET).tracks)
