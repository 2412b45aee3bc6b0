"""Writes a small script with its sheets, and plays it as far as its first decision."""

import textwrap

from sim.authoring.trial import restored
from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.loading.variants import make_variant
from sim.model.views import PlaceName, Seat

TEMPLATE = """\
from sim.kit import *


class Components:
{components}


def play(game):
    me, rival = game.players
{body}
    me.choose("wait", range(2))


{more}
GAME = Script(name="small", components=Components, play=play, {arguments})
"""


def write(folder, components, body="", sheets=None, arguments="", more=""):
    """`sheets` is the text of the only list, or of several by their names."""
    if isinstance(sheets, str):
        (folder / "cards.csv").write_text(sheets, encoding="utf-8")
        arguments += ' cards="cards.csv"'
    elif sheets:
        for name, text in sheets.items():
            (folder / f"{name}.csv").write_text(text, encoding="utf-8")
        arguments += f" cards={ {name: f'{name}.csv' for name in sheets} }"
    blocks = (textwrap.indent(textwrap.dedent(own).strip("\n"), "    ") for own in (components, body))
    text = TEMPLATE.format(
        components=next(blocks), body=next(blocks), arguments=arguments, more=textwrap.dedent(more)
    )
    (folder / "small.py").write_text(text, encoding="utf-8")
    return str(folder / "small.py")


class Table:
    def __init__(self, path, rules=None, mode=Mode.PYTHON, agents=None):
        self.simulator = Simulator(make_variant(path, rules, agents=agents), 1, mode)
        self.simulator.tracks_knowledge = True
        self.begin(0)

    def begin(self, game):
        self.simulator.begin(game)
        return self

    def scene(self, viewer=None):
        return self.simulator.variant.game.scene(self.simulator.state, self.simulator.rules, viewer)

    def __getitem__(self, key):
        """A counter's value; or for one on a board, a dict by place. A seat's comes with the seat."""
        name, owner = key if isinstance(key, tuple) else (key, None)
        item, values = next(own for own in self.scene().counts(owner) if own[0].name == name)
        values = [
            own.name if isinstance(own, PlaceName) else own.seat if isinstance(own, Seat) else own
            for own in values
        ]
        return (
            dict(zip(item.board.geometry.names, values, strict=True))
            if item.board
            else values
            if item.own_axes
            else values[0]
        )

    def guesses(self, seat, read, count):
        """What `read` gives in each of so many of the seat's guesses."""
        for key in range(count):
            with restored(self.simulator):
                self.simulator.resample(seat, key)
                yield read()

    def marked(self, key):
        return {name for name, value in self[key].items() if value}

    def cards(self, label, owner=None, viewer=None):
        scene = self.scene(viewer)
        return next(
            scene.names_in(n) for n, zone in scene.zones() if (zone.label, zone.owner) == (label, owner)
        )
