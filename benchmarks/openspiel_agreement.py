"""Replays our random games move by move in OpenSpiel, and fails at the first difference.

python benchmarks/openspiel_agreement.py [--games N] [--seed S]
"""

import argparse
import re
from dataclasses import dataclass, field
from typing import Any

import pyspiel

from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.games.pig import Action
from sim.loading.variants import make_variant

# Their Pig is drawn after this many decisions; ours has no such rule.
NO_HORIZON = 1_000_000


@dataclass(frozen=True)
class Pairing:
    game: str
    our_rules: dict[str, Any] = field(default_factory=dict)
    their_rules: dict[str, Any] = field(default_factory=dict)


PAIRINGS = (
    Pairing("tic_tac_toe"),
    Pairing("connect_four"),
    Pairing("connect_four", {"columns": 4, "rows": 4}, {"columns": 4, "rows": 4}),
    Pairing(
        "connect_four", {"columns": 15, "rows": 12, "line": 6}, {"columns": 15, "rows": 12, "x_in_row": 6}
    ),
    Pairing("pig", {}, {"horizon": NO_HORIZON}),
    Pairing("pig", {"players": 4, "goal": 30}, {"players": 4, "winscore": 30, "horizon": NO_HORIZON}),
)


class Disagreement(Exception):
    pass


def replay(pairing: Pairing, games: int, seed: int) -> int:
    """The number of moves on which both agree about the mover, the legal actions and the position."""
    simulator = Simulator(make_variant(pairing.game, pairing.our_rules, agents="random"), seed, Mode.DEFAULT)
    their_game = pyspiel.load_game(pairing.game, pairing.their_rules)
    ours, moves = simulator.state, 0
    for game in range(games):
        simulator.begin(game)
        theirs = their_game.new_initial_state()
        while ours.ending == 0:
            _compare(simulator, "the seat to move", ours.seat, theirs.current_player())
            _compare(simulator, "the legal actions", simulator.legal_actions(), theirs.legal_actions())
            _make_move(simulator, theirs)
            _compare(simulator, "the position", *_positions(simulator, theirs))
            moves += 1
        _compare(simulator, "the end", True, theirs.is_terminal())
        returns = theirs.returns()
        winners = sum(1 << seat for seat, value in enumerate(returns) if value == max(returns))
        _compare(simulator, "the winners", ours.winners, winners)
    return moves


def _make_move(simulator: Simulator, theirs: Any) -> None:
    is_pig = simulator.variant.game.name == "pig"
    before = simulator.state.turn_total if is_pig else 0
    action = simulator.decide()
    simulator.advance(action)
    theirs.apply_action(action)
    if is_pig and action == Action.ROLL:
        face = simulator.state.turn_total - before if simulator.state.turn_total else 1
        theirs.apply_action(face - 1)


def _positions(simulator: Simulator, theirs: Any) -> tuple[object, object]:
    game = simulator.variant.game
    assert game.describe_state
    ours = game.describe_state(simulator.state, simulator.rules)
    if game.name == "pig":
        return re.findall(r"\d+", ours), re.findall(r"\d+", str(theirs).splitlines()[0])
    return ours.replace(" ", "").lower(), str(theirs).strip()


def _compare(simulator: Simulator, what: str, ours: object, theirs: object) -> None:
    if ours != theirs:
        raise Disagreement(
            f"{simulator.variant.game.name} {simulator.variant.values}, game {simulator.game_number}, "
            f"length {simulator.state.length}: {what} differ.\nOurs:\n{ours}\nOpenSpiel's:\n{theirs}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description="Replay our random games in OpenSpiel.")
    parser.add_argument("--games", type=int, default=300, help="games for each set of rules")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.games < 1:
        parser.error("--games must be at least 1")
    for pairing in PAIRINGS:
        try:
            moves = replay(pairing, arguments.games, arguments.seed)
        except Disagreement as disagreement:
            raise SystemExit(str(disagreement)) from None
        rules = ", ".join(f"{name}={value}" for name, value in pairing.our_rules.items()) or "usual rules"
        print(f"{pairing.game} ({rules}): {arguments.games:,} games and {moves:,} moves agree")


if __name__ == "__main__":
    main()
