"""Tic-tac-toe against a full enumeration of its game tree."""

from collections import Counter
from fractions import Fraction
from functools import cache

from scipy import stats

from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.loading.variants import make_variant

FIRST, SECOND, DRAW = 0b01, 0b10, 0b11
# Three cells are in line exactly when their numbers in a magic square add up to 15.
MAGIC = (2, 7, 6, 9, 5, 1, 4, 3, 8)


def has_line(cells):
    return any(MAGIC[a] + MAGIC[b] + MAGIC[c] == 15 for a in cells for b in cells for c in cells if a < b < c)


@cache
def exact_outcomes(mover=frozenset(), waiting=frozenset()):
    """The chance of each (winners, length) under random play."""
    length = len(mover) + len(waiting)
    if has_line(waiting):
        return {(FIRST if length % 2 else SECOND, length): Fraction(1)}
    if length == 9:
        return {(DRAW, 9): Fraction(1)}
    outcomes = Counter()
    for cell in set(range(9)) - mover - waiting:
        for outcome, chance in exact_outcomes(waiting, mover | {cell}).items():
            outcomes[outcome] += chance / (9 - length)
    return outcomes


def test_the_enumeration_gives_the_documented_fractions():
    totals = Counter()
    for (winners, _), chance in exact_outcomes().items():
        totals[winners] += chance
    assert totals == {FIRST: Fraction(737, 1260), SECOND: Fraction(121, 420), DRAW: Fraction(8, 63)}


def test_random_games_end_as_the_enumeration_says():
    rows = Simulator(make_variant("tic_tac_toe"), seed=1).play(0, 500_000)
    seen = Counter(rows[["winners", "length"]].tolist())
    exact = exact_outcomes()
    assert set(seen) == set(exact)
    expected = [float(chance) * len(rows) for chance in exact.values()]
    assert stats.chisquare([seen[outcome] for outcome in exact], expected).pvalue > 0.001


def test_a_line_on_the_last_cell_wins_and_is_described():
    simulator = Simulator(make_variant("tic_tac_toe"), mode=Mode.PYTHON)
    game = simulator.variant.game
    simulator.begin(0)
    for cell in (0, 1, 2, 3, 4, 5, 7, 6, 8):
        simulator.advance(cell)
    assert (simulator.state.winners, game.ending_names()[simulator.state.ending]) == (FIRST, "line")
    assert game.describe_state(simulator.state, simulator.rules) == "X O X\nO X O\nO X X"
    assert (
        game.describe_action(simulator.state, simulator.state, simulator.rules, 5) == "marks row 2, column 3"
    )
