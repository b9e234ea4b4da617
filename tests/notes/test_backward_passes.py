"""Backpropagation as notes write it: with δ, with bars, and with biases that have no shape."""

import pytest

from tests.notes.test_walking import results, statuses

FORWARD = r"""$x \in \mathbb{R}^D$, $W \in \mathbb{R}^{H \times D}$,
$V \in \mathbb{R}^{K \times H}$, $t \in \mathbb{R}^K$
$$z = Wx + b, \quad h = \tanh z, \quad o = Vh, \quad E = \frac12 \|o - t\|^2$$
"""
LAYERS = r"""$x \in \mathbb{R}^D$, $W^{(1)} \in \mathbb{R}^{H \times D}$,
$W^{(2)} \in \mathbb{R}^{K \times H}$, $t \in \mathbb{R}^K$
$$z^{(1)} = W^{(1)} x, \quad a = \sigma(z^{(1)}), \quad z^{(2)} = W^{(2)} a$$
$$C = \frac12 \|z^{(2)} - t\|^2$$
Let $\delta^{(l)}_j = \partial C / \partial z^{(l)}_j$.

# Backwards

"""
DELTA = FORWARD + r"$$\delta = \frac{\partial E}{\partial o}$$ "
BARS = FORWARD + r"$$\bar{E} = 1$$ "


@pytest.mark.parametrize(
    ("text", "misprint", "right"),
    [
        (DELTA + r"$$\delta = §$$", "t - o", "o - t"),
        (DELTA + r"$$\nabla_V E = § \delta h^T$$", "2", ""),
        (DELTA + r"$$\frac{\partial E}{\partial h_j} = § \sum_k V_{kj} \delta_k$$", "-", ""),
        (DELTA + r"$$\nabla_h E = § \delta$$", "V", "V^T"),
        (
            FORWARD + r"Put $\delta_j \equiv \frac{dE}{dz_j}$. $$\nabla_W E = § \delta x^T$$",
            "-",
            "",
        ),
        (
            FORWARD + r"$$\delta_k := -\frac{\partial E}{\partial o_k}$$ $$\delta_k = §$$",
            "o_k - t_k",
            "t_k - o_k",
        ),
        (LAYERS + r"$$\delta^{(1)} = (W^{(2)T} \delta^{(2)}) \odot a \odot (1 § a)$$", "+", "-"),
        (
            LAYERS + r"$$\delta^{(1)}_j = a_j (1 § a_j) \sum_k W^{(2)}_{kj} \delta^{(2)}_k$$",
            "+",
            "-",
        ),
        (FORWARD + r"$$\nabla_o E = o - t =: \delta$$ $$\nabla_V E = § \delta h^T$$", "-", ""),
        (BARS + r"$$\bar{o} = \bar{E} (§)$$", "t - o", "o - t"),
        (BARS + r"$$\overline{z_j} = \overline{h_j} (1 - h_j§)$$", "", "^2"),
        (
            FORWARD + r"$\bar{v} = \frac{\partial E}{\partial v}$ $$\bar{h} = § \bar{o}$$",
            "V",
            "V^T",
        ),
        (FORWARD + r"$$\nabla_b E = § \nabla_z E$$", "-", ""),
    ],
)
def test_a_line_holds_and_its_misprint_is_found(text, misprint, right):
    assert statuses(text.replace("§", right))[-1] in ("proved", "checked")
    assert statuses(text.replace("§", misprint))[-1] == "wrong"


def test_a_misprint_in_a_signal_is_blamed_once():
    text = DELTA + r"$$\delta = t - o$$ $$\nabla_V E = \delta h^T$$"
    assert statuses(text)[-2:] == ["wrong", "proved"]


def test_kroneckers_delta_keeps_its_meaning_beside_a_signal():
    text = DELTA + r"$$\frac{\partial o_k}{\partial V_{ij}} = \delta_{ki} h_j$$"
    assert statuses(text)[-1] == "proved"


@pytest.mark.parametrize(
    "text",
    [
        DELTA + "\n\n# The delta rule\n\n" + r"$$\delta = t - o$$",
        DELTA + r"$$\delta = \frac{\partial E}{\partial z}$$",
        FORWARD + r"$$g = \nabla_o E$$" + "\n\n# Another\n\n$$g = o + t$$",
        FORWARD + r"$$\bar{o} = t - o$$",
    ],
)
def test_a_name_may_be_taken_again(text):
    assert statuses(text)[-1] == "definition"


def test_a_guess_at_a_bias_is_named():
    result = results(FORWARD + r"$$\nabla_b E = \nabla_z E$$")[-1]
    assert (result.status, "b as a vector" in result.message) == ("checked", True)


def test_the_bias_of_a_batch_stays_a_number():
    text = r"""$X \in \mathbb{R}^{N \times D}$, $w \in \mathbb{R}^D$, $t \in \mathbb{R}^N$
    $$J = \frac12 \|Xw + b - t\|^2$$ $$\frac{\partial J}{\partial b} = Xw + b - t$$"""
    assert statuses(text)[-1] not in ("proved", "checked")


def test_a_section_keeps_to_one_layout():
    turned, straight = r"$$\nabla_V E = h \delta^T$$ ", r"$$\nabla_W E = \nabla_z E \, x^T$$"
    by_entry = r"$$\frac{\partial E}{\partial V_{kj}} = \delta_k h_j$$"
    assert statuses(DELTA + turned + straight)[-2:] == ["wrong", "proved"]
    assert statuses(DELTA + turned + by_entry)[-2:] == ["proved", "proved"]
    assert "wrong" not in statuses(DELTA + turned + "\n\nIn the other layout, " + straight)
    assert "wrong" not in statuses(DELTA + turned + "\n\n# Elsewhere\n\n" + straight)
