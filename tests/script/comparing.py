"""Plays a script both translated and directly, with the same luck and answers, and tells both alike."""

import random
from pathlib import Path
from textwrap import indent

import numpy as np

from sim.engine.simulator import Simulator
from sim.kernel.interpreted import Record
from sim.kernel.streams import STREAM, below, derive, start_stream
from sim.loading.variants import make_variant
from sim.script.compiler.ir.code import Call
from sim.script.compiler.ir.steps import walk
from tests.script import direct

SEED, PLAYERS = 7, 3
CARDS = """name,cost,suit,types,copies,text
Copper,0,coins,treasure,4,+1 Coin ★
Gold,6,coins,treasure,2,+3 Coins ★★★
Witch,5,spells,action attack,2,+2 Cards; 1 Curse
Moat,2,spells,action reaction,3,+2 Cards
Duchy,5,land,victory,1,3 Points ★
"""
# `show` folds each value into one counter, so that any wrong value or order shows at the next decision.
HEAD = """import collections
import enum
import itertools
import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from sim.kit import Card, Counter, Player, Players, Script, ScriptAgent, Whole, Zone


class Components:
    deck = Zone(seen_by="nobody", refill_from="discards")
    discards = Zone(seen_by="top")
    hand = Zone(per_player=True, seen_by="owner")
    piles = Zone(shape=("red", "blue"))
    trace = Counter()
    marker = Counter()
{components}

def show(game, number):
    game.trace = (game.trace * 31 + number + 1) % 1000003
    return number
"""
TAIL = """

CASES = {{{table}}}


def play(game):
    CASES[game.rules.case](game)


GAME = Script(
    name="sample", players=Players(3, 3), cards="cards.csv", components=Components, play=play,
    parameters=[Whole("case", 0, "Which function is played.", low=0, high=999)], {declared}
)
"""


def write_script(folder: Path, functions: str, cases: list[str], components="", declared="") -> Path:
    """The rule `case` picks one of the functions to play, so that all share one compilation."""
    folder.mkdir(exist_ok=True)
    (folder / "cards.csv").write_text(CARDS, "utf-8")
    table = ", ".join(f"{number}: {name}" for number, name in enumerate(cases))
    path = folder / "sample.py"
    path.write_text(
        HEAD.format(components=components) + functions + TAIL.format(table=table, declared=declared), "utf-8"
    )
    return path


def function(name, body):
    return f"\n\ndef {name}(game):\n{indent(body, '    ')}\n"


def simulator_for(game, case, mode, agents="random"):
    return Simulator(make_variant(game, {"case": case}, agents=agents), SEED, mode)


def translated_story(simulator, number, spare=None):
    """Each decision, and then the result. With a `spare`, play moves to a fresh copy at every decision."""
    game, answers, story = simulator.variant.game, random.Random(number), []
    simulator.begin(number)
    while True:
        state = simulator.state
        scene, trace = game.scene(state, simulator.rules), state.script.counter_trace[0]
        if state.ending:
            break
        story.append((state.seat, scene.decision, scene.options(), trace))
        if spare:
            spare.begin(number + 1)
            spare.copy_from(simulator)
            simulator, spare = spare, simulator
        simulator.advance(answers.randrange(len(simulator.legal_actions())))
    zones = [(str(zone), scene.names_in(place)) for place, zone in scene.zones()]
    winners = [seat for seat in range(PLAYERS) if state.winners >> seat & 1]
    contents = sorted(names for _, names in zones if names)
    return [
        *story,
        (game.endings(state.ending).name, winners, state.score[:PLAYERS].tolist(), contents, trace),
    ]


def direct_story(script, case, number):
    answers, story, luck = random.Random(number), [], Record(np.zeros((), STREAM))
    start_stream(luck, derive(derive(derive(SEED, 0), 0), number))

    def answer(game, seat, name, options):
        # The engine deals from one stream, and starts another at the first decision.
        if not story:
            start_stream(luck, derive(derive(derive(SEED, 1), 0), number))
        story.append((seat, name, options, game.trace))
        return answers.randrange(len(options))

    game = direct.Game(script, PLAYERS, {"case": case}, answer, lambda limit: below(luck, limit)).play()
    zones = [game.box, game.deck, game.discards, *game.hand, *game.piles]
    contents = sorted([str(card) for card in zone] for zone in zones if zone)
    winners = sorted(player.seat for player in game.winners)
    return [*story, (game.ending, winners, game.score, contents, game.trace)]


def steps_of(game, name):
    """Of one of the script's functions, as the passes have left them."""
    (version,) = (own for own in game.program.context.reached if own.function.__name__ == name)
    return list(walk(version.steps))


def calls_of(game, name, called):
    """Those that the script's function of this name makes of a function of the runtime."""
    codes = (own for step in steps_of(game, name) for own in step.expressions())
    return [own for own in codes if isinstance(own, Call) and own.function is called]
