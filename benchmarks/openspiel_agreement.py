"""Replays our random games move by move in OpenSpiel, and fails at the first difference.

python benchmarks/openspiel_agreement.py [--games N] [--seed S] [--only GAME]
"""

import argparse
import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import pyspiel

from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.games.pig import Action
from sim.loading.variants import make_variant
from sim.model.views import Seat
from sim.script.runtime.basics import Event
from sim.script.scenes import Scene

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


# OpenSpiel numbers the directions of passing and the cards in these orders.
DIRECTIONS = ("none", "left", "across", "right")
RANKS = (*map(str, range(2, 11)), "jack", "queen", "king", "ace")
CARDS = [f"{rank} of {suit}" for rank in RANKS for suit in ("clubs", "diamonds", "hearts", "spades")]
QUEEN = CARDS.index("queen of spades")
HEARTS = {card for card, name in enumerate(CARDS) if name.endswith("hearts")}
# Its returns in Hearts are this less a player's points.
ALL_POINTS = 26


def scene_of(simulator: Simulator) -> Scene:
    return simulator.variant.game.scene(simulator.state, simulator.rules)


class HeartsReplay:
    """Our engine plays a card that is the only option without asking, so OpenSpiel's is played likewise."""

    def __init__(self, seed: int, mode: Mode = Mode.DEFAULT, jack_bonus: bool = False) -> None:
        rules = {"cards.jack of diamonds.points": -10} if jack_bonus else {}
        variant = make_variant("hearts", rules, agents="random")
        # Only plain Python tells how the cards are dealt. A compiled game of the same seed has the same deal.
        self.dealer = Simulator(variant, seed, Mode.PYTHON, self.hear)
        self.ours = self.dealer if mode == Mode.PYTHON else Simulator(variant, seed, mode)
        self.their_game = pyspiel.load_game("hearts", {"jd_bonus": jack_bonus})
        self.dealt: list[int] = []
        # The moves compared, and how often each corner of the rules came up.
        self.seen: Counter[str] = Counter()

    def hear(self, event: int, *details: int) -> None:
        if event == Event.MOVE:
            scene = scene_of(self.dealer)
            card, source, _ = details
            if scene.zone(source).item.name == "deck":
                self.dealt.append(CARDS.index(scene.name_of(card)))

    def play(self, game: int) -> None:
        ours, theirs = self.ours, self.their_game.new_initial_state()
        self.dealt = []
        self.dealer.begin(game)
        if ours is not self.dealer:
            ours.begin(game)
        scene = scene_of(ours)
        direction = next(values[0] for item, values in scene.counts(None) if item.name == "direction")
        for outcome in (DIRECTIONS.index(direction), *self.dealt):
            theirs.apply_action(outcome)
        self.seen[f"passing {direction}"] += 1
        played: list[int] = []
        passes_left = 0 if direction == "none" else 12
        while not theirs.is_terminal():
            legal = theirs.legal_actions()
            card = legal[0] if len(legal) == 1 else self._our_choice(theirs)
            if passes_left:
                passes_left -= 1
            else:
                self._count_corners(legal, played)
                played.append(card)
            theirs.apply_action(card)
            self.seen["moves"] += 1
        _compare(ours, "the end", ours.state.ending != 0, True)
        points = [ALL_POINTS - value for value in theirs.returns()]
        _compare(ours, "the points", [ours.state.score[seat] for seat in range(4)], points)
        winners = sum(1 << seat for seat in range(4) if points[seat] == min(points))
        _compare(ours, "the winners", ours.state.winners, winners)
        is_moon = sum(points) > ALL_POINTS
        counters = {item.name: values for item, values in scene.counts(None)}
        _compare(ours, "the records of a moon shot", counters["shot_the_moon"], [is_moon])
        self.seen["all points to one player"] += is_moon

    def _our_choice(self, theirs: Any) -> int:
        ours = self.ours
        _compare(ours, "the end", ours.state.ending != 0, False)
        _compare(ours, "the seat to move", ours.state.seat, theirs.current_player())
        options = scene_of(ours).options()
        cards = [CARDS.index(options[action]) for action in ours.legal_actions()]
        _compare(ours, "the legal cards", sorted(cards), sorted(theirs.legal_actions()))
        action = ours.decide()
        ours.advance(action)
        return cards[action]

    def _count_corners(self, legal: list[int], played: list[int]) -> None:
        if 0 < len(played) < 4 and set(legal) <= HEARTS | {QUEEN}:
            self.seen["only points for the first trick"] += 1
        if len(played) % 4 == 0 and not HEARTS & set(played):
            if QUEEN in played:
                self.seen["hearts broken by the queen alone"] += bool(HEARTS & set(legal))
            else:
                self.seen["only hearts to lead"] += set(legal) <= HEARTS
                self.seen["the queen must be led"] += legal == [QUEEN]


def replay_hex(size: int, swap: bool, games: int, seed: int, mode: Mode = Mode.DEFAULT) -> int:
    """The moves that agree. OpenSpiel offers a swap beside the cells, where we first ask about it."""
    ours = Simulator(make_variant("hex", {"size": size, "swap": swap}, agents="random"), seed, mode)
    their_game, scene, moves = pyspiel.load_game("hex", {"board_size": size, "swap": swap}), scene_of(ours), 0
    for game in range(games):
        ours.begin(game)
        theirs = their_game.new_initial_state()
        while not theirs.is_terminal():
            legal = {theirs.action_to_string(action): action for action in theirs.legal_actions()}
            move = next(iter(legal)) if len(legal) == 1 else _our_move_in_hex(ours, theirs, legal)
            theirs.apply_action(legal[move])
            moves += 1
            # We fill the last cell without asking, and are then a move ahead.
            if len(theirs.legal_actions()) != 1:
                stones = next(values for item, values in scene.counts(None) if item.name == "stone")
                signs = str(theirs).lower().split()
                expected = [None if own == "." else Seat(int(own in "opq")) for own in signs]
                _compare(ours, "the stones", stones, expected)
        _compare(ours, "the end", ours.state.ending != 0, True)
        _compare(ours, "the winners", ours.state.winners, 1 << theirs.returns().index(1))
    return moves


def _our_move_in_hex(ours: Simulator, theirs: Any, legal: dict[str, int]) -> str:
    _compare(ours, "the end", ours.state.ending != 0, False)
    _compare(ours, "the seat to move", ours.state.seat, theirs.current_player())
    _compare(ours, "the offers of a swap", scene_of(ours).decision == "swap", "swap" in legal)
    while True:
        options, action = scene_of(ours).options(), ours.decide()
        if "yes" not in options:
            _compare(ours, "the legal cells", options, [name for name in legal if name != "swap"])
        ours.advance(action)
        if options[action] != "no":
            return "swap" if options[action] == "yes" else options[action]


def _compare(simulator: Simulator, what: str, ours: object, theirs: object) -> None:
    if ours != theirs:
        raise Disagreement(
            f"{simulator.variant.game.name} {simulator.variant.values}, game {simulator.game_number}, "
            f"length {simulator.state.length}: {what} differ.\nOurs:\n{ours}\nOpenSpiel's:\n{theirs}"
        )


def _report(pairing: Pairing, games: int, seed: int) -> None:
    moves = replay(pairing, games, seed)
    rules = ", ".join(f"{name}={value}" for name, value in pairing.our_rules.items()) or "usual rules"
    print(f"{pairing.game} ({rules}): {games:,} games and {moves:,} moves agree")


def _report_hearts(games: int, seed: int, jack_bonus: bool) -> None:
    hearts = HeartsReplay(seed, jack_bonus=jack_bonus)
    for game in range(games):
        hearts.play(game)
    rules = "jack of diamonds -10" if jack_bonus else "usual rules"
    print(f"hearts ({rules}): {games:,} games and {hearts.seen.pop('moves'):,} moves agree")
    print("  " + "; ".join(f"{corner}: {count:,}" for corner, count in sorted(hearts.seen.items())))


def main() -> None:
    parser = argparse.ArgumentParser(description="Replay our random games in OpenSpiel.")
    parser.add_argument("--games", type=int, default=300, help="games for each set of rules")
    parser.add_argument("--seed", type=int, default=1)
    names = sorted({"hearts", "hex", *(pairing.game for pairing in PAIRINGS)})
    parser.add_argument("--only", choices=names, help="one game, instead of all")
    arguments = parser.parse_args()
    if arguments.games < 1:
        parser.error("--games must be at least 1")
    try:
        for pairing in PAIRINGS:
            if arguments.only in (None, pairing.game):
                _report(pairing, arguments.games, arguments.seed)
        if arguments.only in (None, "hearts"):
            _report_hearts(arguments.games, arguments.seed, jack_bonus=False)
            _report_hearts(arguments.games, arguments.seed, jack_bonus=True)
        for size, swap in ((7, False), (7, True), (11, False)) if arguments.only in (None, "hex") else ():
            moves = replay_hex(size, swap, arguments.games, arguments.seed)
            print(f"hex (size={size}, swap={swap}): {arguments.games:,} games and {moves:,} moves agree")
    except Disagreement as disagreement:
        raise SystemExit(str(disagreement)) from None


if __name__ == "__main__":
    main()
