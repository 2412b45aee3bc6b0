"""Writes a small script with its card list, and sits at its first decision."""

import textwrap

from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.kernel.interpreted import bytes_of
from sim.loading.variants import make_variant

CARDS = "name,value,copies\n" + "".join(f"{name},{n},1\n" for n, name in enumerate("ABCDEFGH", 1))
TEMPLATE = """\
import collections
import itertools
from dataclasses import dataclass
from typing import NamedTuple

from sim.kit import *

class Pair(NamedTuple):
    first: object
    second: object

@dataclass
class Box:
    content: object = None

    def fill(self, content):
        self.content = content

class Components:
    deck = Zone(seen_by="nobody")
    pile = Zone(seen_by="top")
    row = Zone()
    bag = Zone(seen_by="nobody", ordered=False)
    hand = Zone(per_player=True, seen_by="owner")
    own_deck = Zone(per_player=True, seen_by="nobody")
    code = Counter(per_player=True, seen_by="owner", high=9)

def play(game):
    me, left, right = game.players
{body}
    me.choose("wait", range(2))

GAME = Script(name="small", players=Players(3, 3), cards="small.csv", components=Components, play=play)
"""
DEALT = """
game.box.move_to(game.deck)
game.deck.shuffle()
game.deck.deal(game.hand, 2)
"""


def write_script(folder, body, cards=CARDS):
    (folder / "small.csv").write_text(cards, encoding="utf-8")
    body = textwrap.indent(body.strip("\n"), "    ")
    (folder / "small.py").write_text(TEMPLATE.format(body=body), encoding="utf-8")
    return str(folder / "small.py")


def play_until_waiting(path, seed=1, option=0):
    """Take this option of every decision before the one called "wait"."""
    simulator = Simulator(make_variant(path), seed, Mode.PYTHON)
    simulator.begin(0)
    while scene_of(simulator).decision != "wait":
        simulator.advance(option)
    return simulator


def scene_of(simulator, viewer=None):
    return simulator.variant.game.scene(simulator.state, simulator.rules, viewer)


def guesses(simulator, seat, count=60):
    """The whole table as the seat imagines it, again and again."""
    real = bytes_of(simulator.state).copy()
    for key in range(count):
        simulator.resample(seat, key)
        yield scene_of(simulator).view()
        bytes_of(simulator.state)[:] = real
