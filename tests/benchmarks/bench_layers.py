"""Time the derivation of a transformer block, and generated layers against hand-written ones."""

import sys

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from threadpoolctl import threadpool_limits

import mlnotes
from tests.benchmarks.timing import peak_memory, report, shortest_times
from tests.calculus.blocks import TRANSFORMER, WEIGHTS

CONVOLUTION = "x: (N, C, H, W); w: (F, C, 3, 3); b: (F,); out = F.conv2d(x, w, b, padding=1)"
ATTENTION = """
    Q, K, V: (B, H, T, D)
    S = Q @ K.transpose(-2, -1) / sqrt(D); A = softmax(S); out = A @ V
"""


def transformer():
    def derive():
        return mlnotes.derive(TRANSFORMER, WEIGHTS[TRANSFORMER], upstream="dout").numpy_source()

    (seconds,) = shortest_times(derive)
    return report("a transformer block, in seconds", seconds, 1, "the code for 13 gradients")


def convolution(x, w, b, dout):
    """Both products are single matrix products, as with im2col."""
    N, C, H, W = x.shape
    patches = sliding_window_view(np.pad(x, [(0, 0), (0, 0), (1, 1), (1, 1)]), (3, 3), (2, 3))
    dw = np.tensordot(dout, patches, ([0, 2, 3], [0, 2, 3]))
    columns = np.tensordot(w, dout, (0, 1))  # (C, 3, 3, N, H, W)
    dx = np.zeros((C, N, H + 2, W + 2))
    for i, j in np.ndindex(3, 3):
        dx[:, :, i : i + H, j : j + W] += columns[:, i, j]
    return {"x": dx[:, :, 1:-1, 1:-1].swapaxes(0, 1), "w": dw, "b": dout.sum(axis=(0, 2, 3))}


def attention(Q, K, V, dout):
    scale = 1 / np.sqrt(Q.shape[-1])
    S = Q @ K.swapaxes(2, 3) * scale
    A = np.exp(S - S.max(axis=-1, keepdims=True))
    A /= A.sum(axis=-1, keepdims=True)
    dA = dout @ V.swapaxes(2, 3)
    dS = A * (dA - (dA * A).sum(axis=-1, keepdims=True))
    return {"Q": dS @ K * scale, "K": dS.swapaxes(2, 3) @ Q * scale, "V": A.swapaxes(2, 3) @ dout}


def against(by_hand, model, shapes):
    rng, scope = np.random.default_rng(0), {}
    arrays = {name: rng.normal(size=shape) for name, shape in shapes.items()}
    wanted = [name for name in shapes if name != "dout"]
    exec(mlnotes.derive(model, wanted, upstream="dout").numpy_source(), scope)
    calls = [lambda: scope["gradients"](**arrays), lambda: by_hand(**arrays)]
    ours, theirs = (call() for call in calls)
    assert all(np.allclose(ours[name], theirs[name]) for name in wanted)
    what, times = f"generated {by_hand.__name__} / hand-written", shortest_times(*calls, repeats=15)
    peaks = [peak_memory(call) / 1e6 for call in calls]
    is_quick = report(f"{what}, time", times[0] / times[1], 1.2, f"{times[0] * 1000:.0f} ms")
    return report(f"{what}, memory", peaks[0] / peaks[1], 2, f"{peaks[0]:.0f} MB") and is_quick


if __name__ == "__main__":
    images = {"x": (32, 16, 32, 32), "w": (32, 16, 3, 3), "b": (32,), "dout": (32, 32, 32, 32)}
    heads = dict.fromkeys(["Q", "K", "V", "dout"], (8, 8, 128, 64))
    with threadpool_limits(1):
        met = [
            transformer(),
            against(convolution, CONVOLUTION, images),
            against(attention, ATTENTION, heads),
        ]
    sys.exit(not all(met))
