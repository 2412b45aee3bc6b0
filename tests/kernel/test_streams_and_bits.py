"""The primitives: right in plain Python, and the same when compiled, with or without PDEP."""

import numpy as np
import pytest
from scipy import stats

from sim.engine import compiler, native
from sim.engine.linker import Linker
from sim.kernel import bits, streams
from sim.kernel.interpreted import Array

SIGNIFICANCE = 1e-3


def linked(function, is_compiled):
    if not is_compiled:
        return lambda *arrays: function(*(array.view(Array) for array in arrays))
    linker = Linker(
        {},
        repr(native.has_bit_deposit()),
        compiler.function_compiler(True, False, False),
        compiler.primitives(),
    )
    kernel = linker.link(function)
    return lambda *arrays: compiler.compile_entry(kernel, [compiler.array(a.dtype) for a in arrays])(*arrays)


DRAWS = np.dtype(
    [("uniform", float), ("normal", float), ("exponential", float), ("die", np.int64), ("order", np.int64, 5)]
)


def fill_with_draws(rngs, rows):
    rng = rngs[0]
    streams.start_stream(rng, streams.derive(1, 0))
    for index in range(len(rows)):
        row = rows[index]
        row.uniform = streams.uniform(rng)
        row.normal = streams.normal(rng)
        row.exponential = streams.exponential(rng)
        row.die = streams.below(rng, 7)
        for place in range(5):
            row.order[place] = place
        streams.shuffle(rng, row.order, 4)
    return 0


def draw(count, is_compiled):
    rows = np.zeros(count, DRAWS)
    linked(fill_with_draws, is_compiled)(np.zeros(1, streams.STREAM), rows)
    return rows


@pytest.fixture(scope="module")
def draws():
    return draw(400_000, is_compiled=True)


@pytest.mark.parametrize(
    ("field", "law"), [("uniform", "uniform"), ("normal", "norm"), ("exponential", "expon")]
)
def test_draws_follow_their_law(draws, field, law):
    assert stats.kstest(draws[field], law).pvalue > SIGNIFICANCE
    assert stats.pearsonr(draws[field][1:], draws[field][:-1]).pvalue > SIGNIFICANCE


def test_the_normal_tails_have_their_weight(draws):
    edges = [-np.inf, -3.654, -3, -2, 0, 2, 3, 3.654, 4, np.inf]
    counts = np.histogram(draws["normal"], edges)[0]
    assert stats.chisquare(counts, np.diff(stats.norm.cdf(edges)) * len(draws)).pvalue > SIGNIFICANCE


def test_dice_and_shuffles_are_fair(draws):
    faces = np.bincount(draws["die"])
    orders = np.unique(draws["order"] @ 5 ** np.arange(5), return_counts=True)[1]
    assert (len(faces), len(orders)) == (7, 24)
    assert (draws["order"][:, 4] == 4).all()
    assert min(stats.chisquare(faces).pvalue, stats.chisquare(orders).pvalue) > SIGNIFICANCE


def test_plain_draws_equal_compiled_ones(draws):
    assert draw(2_000, is_compiled=False).tobytes() == draws[:2_000].tobytes()


def test_neighbouring_seeds_share_no_stream():
    keys = {streams.derive(streams.derive(seed, 0), game) for seed in range(50) for game in range(200)}
    assert len(keys) == 50 * 200


def answer(words, out):
    for index in range(len(words)):
        word, count = words[index], bits.count_bits(words[index])
        out[6 * index] = count
        out[6 * index + 1] = bits.lowest_bit(word)
        out[6 * index + 2] = bits.without_lowest_bit(word)
        out[6 * index + 3] = bits.nth_bit(word, index % count) if count else 64
        out[6 * index + 4] = bits.unsigned_shift(word, 1 + index % 63)
        out[6 * index + 5] = bits.high_product(word, 1000)
    return 0


def obvious_answer(index, word):
    unsigned = word % 2**64
    places = [place for place in range(64) if unsigned >> place & 1]
    rest = sum(1 << place for place in places[1:])
    nth = places[index % len(places)] if places else 64
    return [
        len(places),
        min(places, default=64),
        rest,
        nth,
        unsigned >> 1 + index % 63,
        unsigned * 1000 // 2**64,
    ]


@pytest.mark.parametrize("way", ["plain", "compiled", "portable"])
def test_bit_helpers(way, monkeypatch):
    if way == "portable":
        monkeypatch.setenv("EVENHAND_PORTABLE", "1")
        assert bits.nth_bit not in compiler.primitives()
    random = np.random.default_rng(0).integers(-(2**63), 2**63, (2, 300))
    words = np.array([0, 1, -1, -(2**63), 2**63 - 1, 2**62, *random[0], *(random[0] & random[1])])
    out = np.zeros(6 * len(words), np.int64)
    linked(answer, way != "plain")(words, out)
    expected = [obvious_answer(index, word) for index, word in enumerate(words.tolist())]
    assert out.view(np.uint64).reshape(-1, 6).tolist() == expected
