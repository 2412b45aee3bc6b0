"""Writes a script that works out one figure from its card list, and plays it."""

from pathlib import Path

import sim

PLAIN = "--games 2 --seed 1 --no-report --no-jit"
SUM = "sum(card.points for card in game.box)"
TEMPLATE = """\
from sim.kit import *

class Components:
    figure = Counter(record=True)

def play(game):
    game.players[0].choose("wait", [0, 1])
    game.figure = {expression}

GAME = Script(name="game", cards={file!r}, components=Components, play=play, {arguments})
"""


def write_game(expression, cards, arguments="", file="game.csv"):
    Path(file).write_bytes(cards.encode() if isinstance(cards, str) else cards)
    Path("game.py").write_text(TEMPLATE.format(**locals()), encoding="utf-8")


def figure(rules=None):
    run = sim.run("game.py", rules=rules, games=1, seed=1, report=False, jit=False)
    return run.games().figure[0]
