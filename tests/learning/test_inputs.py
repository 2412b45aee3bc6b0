"""A learned player sees only what its seat can, and chooses alike compiled and in plain Python."""

from pathlib import Path

import numpy as np
import pytest

from sim.engine.engine import Mode
from sim.engine.learned import places_of
from sim.engine.simulator import Simulator
from sim.loading.player_files import Advice
from sim.loading.registry import game_names
from sim.loading.variants import make_variant
from tests.helpers import ROOT, extended
from tests.learning.untrained import recording, rewind

HERE = Path(__file__).parent
OWN = [str(HERE / "hand_signs.py"), str(ROOT / "examples" / "kuhn_poker.py")]
OWN += [str(ROOT / "tests" / "sides" / name) for name in ("factions.py", "traitor.py")]
SMUGGLERS = str(HERE / "smugglers.py")
DECISIONS = 40


@pytest.mark.parametrize(
    ("game", "looks_ahead"),
    [
        *((game, False) for game in (*game_names(), *OWN, SMUGGLERS)),
        *((game, True) for game in ("love_letter", "leduc_poker", "whist", *OWN, SMUGGLERS)),
    ],
    ids=lambda own: Path(str(own)).stem,
)
def test_redrawing_what_a_seat_cannot_see_changes_none_of_its_inputs(game, looks_ahead):
    variant, tables = recording(make_variant(game), looks_ahead)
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
    [OWN[0], *map(extended, [SMUGGLERS, "connect_four", "crazy_mix", "quix", "love_letter", OWN[1], OWN[3]])],
    ids=lambda game: Path(game).stem,
)
def test_compiled_choices_equal_those_of_plain_python_to_the_last_digit(game):
    """Plain Python uses no vector instructions, so it stands for another processor."""
    variant, tables = recording(make_variant(game), looks_ahead=True)
    tapes = []
    for mode in (Mode.DEFAULT, Mode.PYTHON):
        Simulator(variant, 5, mode).play(0, 2)
        tapes.append(rewind(tables))
    assert len(tapes[0][0]) > 20
    for compiled, plain in zip(*tapes, strict=True):
        np.testing.assert_array_equal(compiled, plain)


def test_an_adviser_that_peeks_is_shown_only_a_guess():
    variant, tables = recording(make_variant(SMUGGLERS), advice=Advice(agent="cheat", weight=50))
    real, other = (Simulator(variant, 3, Mode.PYTHON) for _ in range(2))
    for number in range(12):
        real.begin(number)
        while not real.state.ending:
            other.copy_from(real)
            other.resample(real.state.seat, number)
            action = real.decide(number)
            assert other.decide(number) == action
            real.advance(action)
            rewind(tables)


def test_a_script_tells_its_own_variables_and_measures():
    variant = make_variant(SMUGGLERS)
    names = {place.name for place in places_of(variant.game, variant.values)}
    assert "script: worth player card of self in market" in names
    assert "script: contraband player of next 1" in {name and " ".join(name.split()) for name in names}
    assert "script: bonus text list pair" in names
    assert "script: take_turn’s dice, flat_list of number: 6" in names
    assert "script: bucket 0" in names
    assert not any("script: pay" in name for name in names if name)
