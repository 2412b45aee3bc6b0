"""The pile helpers do what Python's lists do."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from sim.kit import InputError, add_to_pile, remove_from_pile, sort_items, take_from_pile
from tests.race import GAME, in_apply, write


@settings(derandomize=True, database=None, max_examples=60)
@given(st.lists(st.integers(1, 5), min_size=2, max_size=8), st.integers(-2, 1))
def test_piles_agree_with_lists(items, index):
    pile, count = np.zeros(8, np.int8), 0
    for item in items:
        count = add_to_pile(pile, count, item)
    taken, count = take_from_pile(pile, count, index)
    assert taken == items.pop(index)
    assert pile[:count].tolist() == items
    count = remove_from_pile(pile, count, items.pop(0))
    sort_items(pile, count)
    assert pile.tolist() == sorted(items) + [0] * (8 - len(items))


@pytest.mark.parametrize(
    "mistake",
    [
        lambda pile: add_to_pile(pile, 2, 1),
        lambda pile: take_from_pile(pile, 0, -1),
        lambda pile: remove_from_pile(pile, 2, 7),
    ],
)
def test_a_mistake_is_refused(mistake):
    with pytest.raises(InputError, match="pile"):
        mistake(np.zeros(2, np.int8))


def test_they_compile(tmp_path):
    code = """count = 0
for item in (9, 7, 8):
    count = add_to_pile(state.secret, count, item)
sort_items(state.secret, count)
steps, count = take_from_pile(state.secret, remove_from_pile(state.secret, count, 9), -1)"""
    game = write(tmp_path / "race.py", GAME, in_apply(code))
    assert sim.run(game, games=1, out=tmp_path / "run", report=False).games().score_1[0] == 8 + 7
