"""Plays a script at random beside its twin, and fails at the first difference.

A twin's `play()` is a generator. It yields (seat, decision, options) and is sent the option taken; or
for a tuple of options, in which equal ones are told apart, its index. Its
`table()` names the cards in each zone, and it takes the order of shuffled cards from the script.
"""

import math
import random
from collections import Counter, deque

from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.loading.variants import make_variant
from sim.script.runtime.basics import Event

# Conformance compiles the shipped games with checks, so tests that use this mode share its kernels.
SHARED_MODE = Mode.CHECKED


def _without_marks(card):
    return card.partition(" (")[0]


class Follower:
    def __init__(self, name, rules, seed, tracks_knowledge=False):
        self.variant, self.seed = make_variant(name, rules, agents="random"), seed
        self.simulator = Simulator(self.variant, seed, Mode.PYTHON, self._hear)
        # No agent asks what a seat knows, and tracking it is slow in plain Python.
        self.simulator.rules.script.tracks_knowledge = tracks_knowledge
        self.scene = self.variant.game.scene(self.simulator.state, self.simulator.rules)
        self._shuffles = deque()

    def _hear(self, event, *details):
        if event == Event.SHUFFLE:
            self._shuffles.append(self.scene.names_in(details[0]))

    def shuffled(self, cards):
        """The order that the script gave these cards, with the top card last."""
        order = self._shuffles.popleft()
        assert Counter(order) == Counter(cards)
        return order

    def follow(self, game, twin, weight=lambda decision, option: 1, at_each_decision=lambda twin: None):
        simulator, chance = self.simulator, random.Random(f"{self.seed} {game}")
        simulator.begin(game)
        steps, answer = twin.play(), None
        while True:
            try:
                seat, decision, options = steps.send(answer)
            except StopIteration:
                break
            goes_by_index = isinstance(options, tuple)
            options = options if goes_by_index else sorted(set(options))
            (index,) = chance.choices(range(len(options)), [weight(decision, option) for option in options])
            answer = index if goes_by_index else options[index]
            if len(options) > 1:
                assert simulator.state.ending == 0
                ours = list(map(_without_marks, self.scene.options()))
                asked = (
                    simulator.state.seat,
                    self.scene.decision,
                    tuple(ours) if goes_by_index else sorted(ours),
                )
                assert asked == (seat, decision, options)
                assert simulator.legal_actions() == list(range(len(options)))
                self._compare_zones(twin.table(), only=["hand"] if not twin.is_choosing_several else [])
                at_each_decision(twin)
                simulator.advance(index if goes_by_index else ours.index(answer))
        state = simulator.state
        assert state.ending != 0
        assert not self._shuffles
        self._compare_zones(twin.table())
        assert self.variant.game.endings(state.ending).name == twin.ending
        assert [state.score[seat] for seat in range(self.variant.players)] == twin.scores
        assert state.winners == sum(1 << seat for seat in twin.winners)
        assert state.length == twin.length

    def _compare_zones(self, table, only=None):
        zones = {(zone.item.name, zone.owner): number for number, zone in self.scene.zones()}
        for (name, owner), cards in table.items():
            if only is None or name in only:
                assert sorted(map(_without_marks, self.scene.names_in(zones[name, owner]))) == sorted(
                    cards
                ), (name, owner)


def rows_in_each_seat(name, agent, rival, players, games, seed, mode=SHARED_MODE):
    """The rows of `games` games for each seat of one agent among rivals. Each seat has its own deals."""
    for seat in range(players):
        line_up = [agent if other == seat else rival for other in range(players)]
        yield seat, Simulator(make_variant(name, agents=line_up), seed + seat, mode).play(0, games)


def win_share(name, agent, rival, players, games, seed=1, mode=SHARED_MODE):
    """The agent's share of the wins with seats balanced, and its standard error."""
    shares = [
        (winners >> seat & 1) / winners.bit_count()
        for seat, rows in rows_in_each_seat(name, agent, rival, players, games, seed, mode)
        for winners in rows["winners"].tolist()
    ]
    mean = sum(shares) / len(shares)
    return mean, math.sqrt(sum((share - mean) ** 2 for share in shares) / (len(shares) - 1) / len(shares))


def assert_clearly_stronger(name, agent, rival, players, games):
    share, error = win_share(name, agent, rival, players, games)
    assert share - 3 * error > 1 / players
