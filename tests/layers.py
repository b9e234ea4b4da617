"""Layers for the reference, written plainly in autograd's NumPy. Nothing here is from mlnotes."""

from types import SimpleNamespace

import autograd.numpy as anp
import numpy as np
from autograd.scipy.special import erf, logsumexp
from autograd.tracer import getval


def _selection(length, counts, steps, start):
    """1 where the short indices meet the long one, which comes last."""
    places = start + np.tensordot(steps, np.indices(counts), 1)
    return 1.0 * (places[..., None] == np.arange(length))


def windows(x, shape, axis=0, steps=(1, 1), start=0):
    taken = anp.tensordot(
        _selection(x.shape[axis], shape, steps, start), x, ((len(shape),), (axis,))
    )
    order = [*range(len(shape), len(shape) + axis), *range(len(shape))]
    return anp.transpose(taken, [*order, *range(len(order), taken.ndim)])


def overlap_add(g, length, axis=0, steps=(1, 1), start=0):
    own = range(axis, axis + len(steps))
    tensor = _selection(length, [g.shape[k] for k in own], steps, start)
    return np.moveaxis(np.tensordot(g, tensor, (own, range(len(steps)))), -1, axis)


def hardmax(z, axis=-1):
    z = getval(z)
    is_top = z == np.max(z, axis, keepdims=True)
    order = np.arange(z.size).reshape(z.shape)
    return 1.0 * (order == np.where(is_top, order, z.size).min(axis, keepdims=True))


def _patches(x, count, widths, strides, paddings, dilations):
    """The axes are the leading ones, and then for each of the last ones: window, place in it."""
    each = [np.broadcast_to(option, count) for option in (widths, strides, paddings, dilations)]
    for k, (width, stride, padding, dilation) in enumerate(zip(*each, strict=True)):
        axis = x.ndim - count + k
        outputs = (x.shape[axis] + 2 * padding - dilation * (width - 1) - 1) // stride + 1
        x = windows(x, (outputs, width), axis, (stride, dilation), -padding)
    return x


def _convolution(count):
    def convolve(x, weight, bias=None, stride=1, padding=0, dilation=1):
        patches = _patches(x, count, weight.shape[2:], stride, padding, dilation)
        out = anp.einsum(("ncia,fca->nfi", "nciajb,fcab->nfij")[count - 1], patches, weight)
        return out if bias is None else out + anp.reshape(bias, (-1, *[1] * count))

    return convolve


def _pooling(count, reduce):
    def pool(x, kernel_size, stride=None, padding=0):
        options = (count, kernel_size, stride or kernel_size, padding, 1)
        patches, inside = _patches(x, *options), _patches(np.ones(x.shape), *options)
        patches = anp.where(inside, patches, -np.inf) if reduce is anp.max else patches
        return reduce(patches, axis=tuple(range(patches.ndim - 2 * count + 1, patches.ndim, 2)))

    return pool


def _layer_norm(x, shape, weight=1.0, bias=0.0, eps=1e-5):
    axes = tuple(range(x.ndim - len(shape), x.ndim))
    centred = x - anp.mean(x, axis=axes, keepdims=True)
    return centred / anp.sqrt(anp.mean(centred**2, axis=axes, keepdims=True) + eps) * weight + bias


def _cross_entropy(logits, labels):
    return anp.mean(logsumexp(logits, axis=1) - logits[np.arange(len(labels)), labels])


def _pad(x, widths):
    for axis, (before, after) in enumerate(np.broadcast_to(widths, (x.ndim, 2))):
        x = windows(x, (before + x.shape[axis] + after,), axis, (1,), -before)
    return x


def _chosen(mask, yes, no):
    """Autograd's own `where` does not sum the gradient of an operand that was broadcast."""
    zeros = np.zeros(np.broadcast_shapes(*map(np.shape, map(getval, (mask, yes, no)))))
    return anp.where(getval(mask), yes + zeros, no + zeros)


F = SimpleNamespace(
    conv1d=_convolution(1),
    conv2d=_convolution(2),
    max_pool1d=_pooling(1, anp.max),
    max_pool2d=_pooling(2, anp.max),
    avg_pool1d=_pooling(1, anp.mean),
    avg_pool2d=_pooling(2, anp.mean),
    layer_norm=_layer_norm,
    cross_entropy=_cross_entropy,
    linear=lambda x, weight, bias=0.0: anp.matmul(x, weight.T) + bias,
    mse_loss=lambda y, t: anp.mean((y - t) ** 2),
    binary_cross_entropy_with_logits=lambda z, t: anp.mean(anp.logaddexp(0.0, z) - t * z),
    gelu=lambda z: z * (1 + erf(z / np.sqrt(2))) / 2,
    silu=lambda z: z / (1 + anp.exp(-z)),
    elu=lambda z: _chosen(z > 0, z, anp.exp(z) - 1),
    leaky_relu=lambda z, slope=0.01: _chosen(z > 0, z, slope * z),
)
_NUMPY = "max min var std clip concatenate stack split reshape tril triu repeat expand_dims"
LAYERS = {name: getattr(anp, name) for name in _NUMPY.split()} | {
    "F": F,
    "where": _chosen,
    "pad": _pad,
    "detach": getval,
    "windows": windows,
    "overlap_add": overlap_add,
    "hardmax": hardmax,
}
