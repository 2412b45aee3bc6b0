"""A learned player sees only what its seat can, and chooses alike compiled and in plain Python."""

from pathlib import Path

import numpy as np
import pytest

from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.loading.registry import game_names
from sim.loading.variants import make_variant
from tests.helpers import ROOT, extended
from tests.learning.untrained import recording, rewind

HERE = Path(__file__).parent
OWN = [str(HERE / "hand_signs.py"), str(ROOT / "examples" / "kuhn_poker.py")]
OWN += [str(ROOT / "tests" / "sides" / name) for name in ("factions.py", "traitor.py")]
DECISIONS = 40


@pytest.mark.parametrize("game", [*game_names(), *OWN], ids=lambda game: Path(game).stem)
def test_redrawing_what_a_seat_cannot_see_changes_none_of_its_inputs(game):
    variant, tables = recording(make_variant(game))
    real, other = (Simulator(variant, 3, Mode.PYTHON) for _ in range(2))
    seen, number = set(), 0
    real.begin(0)
    for step in range(DECISIONS):
        while real.state.ending:
            real.begin(number := number + 1)
        other.begin(number)
        other.copy_from(real)
        if variant.game.resample:
            other.resample(real.state.seat, step)
        action, inputs = real.decide(step), rewind(tables)
        assert other.decide(step) == action
        for own, redrawn in zip(inputs, rewind(tables), strict=True):
            np.testing.assert_array_equal(own, redrawn)
        seen.add(inputs[0].tobytes())
        real.advance(action if step % 2 else real.random_action(step))
    assert len(seen) > 2


@pytest.mark.parametrize(
    "game",
    [OWN[0], *map(extended, ["connect_four", "crazy_mix", "quix", "love_letter", OWN[1], OWN[3]])],
    ids=lambda game: Path(game).stem,
)
def test_compiled_choices_equal_those_of_plain_python_to_the_last_digit(game):
    """Plain Python uses no vector instructions, so it stands for another processor."""
    variant, tables = recording(make_variant(game))
    tapes = []
    for mode in (Mode.DEFAULT, Mode.PYTHON):
        Simulator(variant, 5, mode).play(0, 2)
        tapes.append(rewind(tables))
    assert len(tapes[0][0]) > 20
    for compiled, plain in zip(*tapes, strict=True):
        np.testing.assert_array_equal(compiled, plain)
