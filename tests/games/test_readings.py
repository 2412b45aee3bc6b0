"""A balance study can only retest an assumption that has other readings."""

import pytest

from sim.loading import registry

_UNIT_OF_SPEED = "1 is the average player by definition. The times that it divides have the readings."
NEEDS_NO_READING = {
    "crystallized": {},
    "crazy_mix": {
        "players": "A study plays every number of players anyway.",
        "speed": _UNIT_OF_SPEED,
        "hand_speed": _UNIT_OF_SPEED,
    },
    "quix": {"speed": _UNIT_OF_SPEED, "hand_speed": _UNIT_OF_SPEED},
}


@pytest.mark.parametrize("name", NEEDS_NO_READING)
def test_every_assumed_value_has_another_reading_or_a_reason_for_none(name):
    game = registry.find_game(name)
    declared = [game.players.parameter(), *game.parameters, *(game.skills.traits if game.skills else ())]
    without = {
        parameter.name
        for parameter in declared
        if parameter.provenance == "assumed"
        and all(value == parameter.default for value in parameter.readings)
    }
    assert without == set(NEEDS_NO_READING[name])
