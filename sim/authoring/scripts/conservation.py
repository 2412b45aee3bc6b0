"""Checks that a script's game neither loses a card nor holds one twice."""

import numpy as np

from sim.authoring.trial import CheckFailure, Trial, checked_simulator, moment, positions, restored
from sim.engine.simulator import Simulator
from sim.script.game import Script


def conservation(trial: Trial) -> str:
    seen = 0
    for variant in trial.smallest_and_largest():
        with checked_simulator(variant) as simulator:
            for number in positions(simulator, trial.games):
                _require_all_cards(simulator, "")
                if trial.game.resample:
                    with restored(simulator):
                        simulator.resample(number % variant.players, number)
                        _require_all_cards(simulator, "after resampling, ")
                seen += 1
    return f"At {seen:,} positions, each card lay in exactly one zone."


def _require_all_cards(simulator: Simulator, when: str) -> None:
    if not is_conserved(simulator):
        raise CheckFailure(
            f"{moment(simulator)}, {when}the zones do not hold each card once. No script can cause that, so "
            "it is an agent that changes the state, or a fault in Evenhand."
        )


def is_conserved(simulator: Simulator) -> bool:
    """A zone's cards are stored three ways: as a set, as a count, and with each card."""
    game, state, tables = simulator.variant.game, simulator.state.script, simulator.rules.script
    assert isinstance(game, Script)
    scene, listed = game.scene(simulator.state, simulator.rules), []
    for number, _ in scene.zones():
        cards = scene.cards_in(number)
        bits = np.unpackbits(np.asarray(state.members[number]).view(np.uint8), bitorder="little")
        if sorted(cards) != np.flatnonzero(bits).tolist() or len(cards) != state.size[number]:
            return False
        listed += cards
    return sorted(listed) == list(range(tables.card_count))
