"""Random models with slices, reshaping, labels, maxima, masks, convolutions and library layers.

For a long run: ``python -m tests.calculus.random_layers 0 5000``. With ``check`` after that, each
derivation must pass its own check too, which reads back all that it prints.
"""

import re
import sys
from collections import Counter

import mlnotes
from tests.calculus.random_models import Writer, compare, outcome, random_problem

SIZES = [
    ["N", "D", "K"], ["N", "D", "D + K", "2*D"], ["D", "K", "D*K"], ["D", "2", "4"],
    ["N", "D", "D + 1"], ["3", "4", "6"], ["D", "1", "2*D"],
]  # fmt: skip
UNARY = [
    "F.gelu({})", "F.silu({})", "F.elu({})", "F.leaky_relu({})", "F.leaky_relu({}, 0.2)",
    "clip({}, -0.5, 0.7)", "({0} * detach(tanh({0})))", "({0} - detach({0} / 2))",
    "where({0} > 0.1, {0}**2, 0.3 * {0})", "({0} * ({0} < 0.4))",
]  # fmt: skip
ALONG = [
    "({0} - max({0}, axis={1}, keepdims=True))", "({0} * min({0}, axis={1}, keepdims=True))",
    "({0} / sqrt(var({0}, axis={1}, keepdims=True) + 0.1))",
    "softmax({0} - max({0}, axis={1}, keepdims=True), axis={1})",
]  # fmt: skip


def _with(shape, axis, *sizes):
    return (*shape[:axis], *sizes, *shape[axis + 1 :])


def _listed(shape):
    return f"({''.join(f'{size}, ' for size in shape)})"


class LayerWriter(Writer):
    def __init__(self, rng):
        super().__init__(rng)
        self.sizes, self.axes = (
            rng.choice(SIZES),
            [0, 1, 1, 2, 2, 2, 3] + [4] * (rng.random() < 0.2),
        )
        # So that every size has a value, wherever it is used.
        self.declarations.append(
            f"sizes: ({', '.join(sorted(set(re.findall('[A-Z]', str(self.sizes)))))},)".replace(
                "(,)", "()"
            )
        )

    def name(self, shape):
        if all(size in self.sizes for size in shape) or self.rng.random() < 0.5:
            return super().name(shape)
        name = f"x{len(self.shapes)}"
        self.declarations.append(f"{name}: {_listed(shape)}")
        self.shapes[name] = shape
        return name

    def labels(self, shape, classes):
        name = f"c{len(self.declarations)}"
        self.declarations.append(f"{name}: label{_listed((*shape, classes))}")
        return name

    def expression(self, shape, depth):
        rng = self.rng
        if depth <= 0 or rng.random() < 0.35:
            return super().expression(shape, depth)

        def of(*sizes):
            return f"({self.expression(sizes, depth - 1)})"

        makers = [lambda: rng.choice(UNARY).format(of(*shape)), *self._reducing(shape, of)]
        if shape:
            axis = rng.randrange(len(shape))
            makers += [lambda: rng.choice(ALONG).format(of(*shape), axis)]
            makers += [*self._slicing(shape, axis, of), *self._reshaping(shape, axis, of)]
            makers += self._layers(shape, of)
        return rng.choice(makers)()

    def _size(self):
        return self.rng.choice([size for size in self.sizes if size != "1"])

    def _reducing(self, shape, of):
        rng, extra, other = self.rng, self._size(), self._size()
        axis = rng.randint(0, len(shape))
        wider = (*shape[:axis], extra, *shape[axis:])
        found = [
            lambda: f"{rng.choice(['max', 'min', 'var'])}({of(*wider)}, axis={axis})",
            lambda: f"{of(*wider)}[{':, ' * axis}{rng.choice(['-1', '0', f'{extra} - 1'])}]",
        ]
        if not shape:
            found += [
                lambda: f"max({of(extra, other)})",
                lambda: f"F.cross_entropy({of(extra, other)}, {self.labels([extra], other)})",
                lambda: f"F.mse_loss({of(extra)}, {of(extra)})",
                lambda: f"F.binary_cross_entropy_with_logits({of(extra)}, sigmoid({of(extra)}))",
                lambda: f"std({of(extra)}, ddof=1)",
            ]
        return found if len(shape) < 4 else []

    def _slicing(self, shape, axis, of):
        rng, size, extra, lead = self.rng, shape[axis], self._size(), ":, " * axis
        longer, twice = (_with(shape, axis, f"{size} + {more}") for more in (extra, size))
        cuts = [f":{size}", f"{extra}:", f"-({size}):", f":-({extra})"]
        found = [
            lambda: f"{of(*longer)}[{lead}{rng.choice(cuts)}]",
            lambda: f"{of(*twice)}[{lead}{rng.choice(['::2', '1::2'])}]",
            lambda: f"{of(*shape)}[{lead}::-1]",
            lambda: "({0}[{1}1:] - {0}[{1}:-1])".format(
                of(*_with(shape, axis, f"{size} + 1")), lead
            ),
            lambda: "(split({0}, 2, axis={1})[0] * tanh(split({0}, 2, axis={1})[1]))".format(
                of(*twice), axis
            ),
        ]
        if halves := _halves(size):
            parts = [_with(shape, axis, half) for half in halves]
            widths = [(0, halves[1]) if k == axis else (0, 0) for k in range(len(shape))]
            found += [lambda: f"concatenate([{of(*parts[0])}, {of(*parts[1])}], axis={axis})"] * 4
            found += [lambda: f"pad({of(*parts[0])}, {widths})".replace("'", "")]
        if size == "2":
            found += [
                lambda: (
                    f"stack([{of(*_with(shape, axis))}, {of(*_with(shape, axis))}], axis={axis})"
                )
            ]
        return found

    def _reshaping(self, shape, axis, of):
        rng, found = self.rng, []
        if axis + 1 < len(shape):
            merged = (*shape[:axis], f"({shape[axis]})*({shape[axis + 1]})", *shape[axis + 2 :])
            found += [
                lambda: (
                    f"reshape({of(*merged)}, "
                    f"{_listed(_with(shape, axis, rng.choice([shape[axis], '-1'])))})"
                ),
                lambda: f"reshape({of(*shape[::-1])}, {_listed(shape)})",
            ]
        if re.fullmatch(r"\w\*\w", shape[axis]) and len(shape) < 4:
            first, second = shape[axis].split("*")
            found += [
                lambda: f"reshape({of(*_with(shape, axis, first, second))}, {_listed(shape)})"
            ] * 3
            found += [lambda: f"repeat({of(*_with(shape, axis, second))}, {first}, axis={axis})"]
        return found

    def _layers(self, shape, of):
        rng, extra, last = self.rng, self._size(), shape[-1]
        found = [
            lambda: f"{of(extra, last)}[{self.labels(shape[:-1], extra)}]",
            lambda: f"F.linear({of(*shape[:-1], extra)}, {of(last, extra)}, {of(last)})",
            lambda: f"F.layer_norm({of(*shape)}, ({last},), {of(last)}, {of(last)}, 0.1)",
        ]
        if len(shape) == 1:
            found += [lambda: f"{of(last, extra)}[arange({last}), {self.labels(shape, extra)}]"] * 2
        if len(shape) == 2:
            found += [lambda: f"{rng.choice(['tril', 'triu'])}({of(*shape)})"]
        if len(shape) > 2:
            found += [lambda: self._windowed(shape, of)] * 8
        return found

    def _windowed(self, shape, of):
        rng, count = self.rng, len(shape) - 2
        width, stride, kind = (
            rng.randint(1, 3),
            rng.randint(1, 3),
            rng.choice(["conv", "conv", "max", "avg"]),
        )
        padding, dilation = rng.randint(0, (width - 1) // 2), rng.randint(1, 1 + (kind == "conv"))
        more = dilation * (width - 1) + 1 - 2 * padding - stride + rng.randrange(stride)
        lengths = [f"{stride}*({size}) + {more}".replace("+ -", "- ") for size in shape[2:]]
        if kind != "conv":
            return (
                f"F.{kind}_pool{count}d({of(*shape[:2], *lengths)}, {width}, {stride}, {padding})"
            )
        channels = rng.choice(["1", "2"])
        x, w = of(shape[0], channels, *lengths), of(shape[1], channels, *[str(width)] * count)
        return f"F.conv{count}d({x}, {w}, {of(shape[1])}, {stride}, {padding}, {dilation})"


def _halves(size):
    if size.isdigit():
        return ("1", str(int(size) - 1)) if size != "1" else ()
    return (
        ("D", "D")
        if size == "2*D"
        else size.split(" + ")
        if re.fullmatch(r"\w \+ \w", size)
        else ()
    )


_NEW = re.compile(
    r"F\.|\b(max|min|var|std|clip|where|detach|split|concatenate|pad|stack|reshape|repeat|tri[lu])\(|\)\[[^\]]*(\d|:[-\w:]|\w:)"
)


def random_layers(rng):
    """One in which the derivative has to pass through at least one of the new operations."""
    while True:
        text, name, order = random_problem(rng, LayerWriter)
        lines = dict(line.split(" = ") for line in text.splitlines() if " = " in line)
        after, before = {name}, {list(lines)[-1]}
        for own, line in lines.items():
            after.update([own] * bool(after & set(re.findall(r"\w+", line))))
        for own, line in reversed(lines.items()):
            before.update(re.findall(r"\w+", line) * (own in before))
        if len(text) < 900 and any(_NEW.search(lines[own]) for own in (after & before) - {name}):
            return text, name, order


def compare_and_check(text, name, order):
    result = compare(text, name, order)
    if result.startswith("right"):
        report = mlnotes.derive(text, name, order=order).check()
        assert report.status != "incorrect", report
        return report.status
    return result


if __name__ == "__main__":
    seeds = range(int(sys.argv[1]), int(sys.argv[2]))
    test = compare_and_check if "check" in sys.argv else compare
    print(Counter(outcome(seed, random_layers, test) for seed in seeds))
