"""The two functions that generated code needs for a convolution or a pooling."""

_WINDOWS = '''
    def {windows}(x, shape, axis=0, steps=(1, 1), start=0):
        """A view with [i, k] on that axis for x[start + steps[0] * i + steps[1] * k], or 0."""
        reach = {np}.multiply(steps, {np}.subtract(shape, 1))
        before = max(-(start + reach[reach < 0].sum()), 0)
        after = max(start + reach[reach > 0].sum() + 1 - x.shape[axis], 0)
        if before or after:
            x = {np}.pad(x, [(before, after) if k == axis else (0, 0) for k in range(x.ndim)])
        x = x[(slice(None),) * axis + (slice(start + before, None),)]
        strides = [step * x.strides[axis] for step in steps]
        return {np}.lib.stride_tricks.as_strided(
            x,
            (*x.shape[:axis], *shape, *x.shape[axis + 1 :]),
            (*x.strides[:axis], *strides, *x.strides[axis + 1 :]),
            writeable=False,
        )
'''
_OVERLAP_ADD = '''
    def {overlap_add}(g, length, axis=0, steps=(1, 1), start=0):
        """The transpose of taking windows: add each entry back at the place it came from."""
        lead, (count, *window) = (slice(None),) * axis, g.shape[axis : axis + len(steps)]
        shape = (*g.shape[:axis], length, *g.shape[axis + len(steps) :])
        total = {np}.zeros_like(g[lead + (slice(None),) + (0,) * len(window)], float, shape=shape)
        for k in {np}.ndindex(*window):  # one place of every window at a time
            places = start + steps[0] * {np}.arange(count) + sum({np}.multiply(steps[1:], k))
            (kept,) = {np}.nonzero((places >= 0) & (places < length))
            if len(kept):
                into = total[lead + (slice(places[kept[0]], None, steps[0]),)]
                into[lead + (slice(len(kept)),)] += g[lead + (slice(kept[0], kept[-1] + 1), *k)]
        return total
'''
HELPERS = {"windows": _WINDOWS, "overlap_add": _OVERLAP_ADD}
