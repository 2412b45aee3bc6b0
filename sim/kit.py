"""Everything that a game or an agent is written with. All of it is public: see docs/writing-a-game.md."""

from sim.core.agent import Agent, AgentOption, Me
from sim.core.bits import count_bits, lowest_bit, nth_bit, without_lowest_bit
from sim.core.errors import InputError
from sim.core.files import UserFile
from sim.core.game import STALLED, Game, Players, Rules, State
from sim.core.hooks import inline
from sim.core.memory import copy_state, scratch, scratch_reals
from sim.core.moves import (
    HIDES_INFORMATION,
    ask,
    best_scorers,
    legal_actions,
    play,
    random_action,
    resample,
    win_share,
    winners,
)
from sim.core.parameters import Choice, Custom, DataFile, Flag, PerSeat, Real, Values, Whole, WholeList
from sim.core.picture import Circle, Label, Polygon, Shape, rectangle
from sim.core.records import Averages, Check, Column, Distribution, WinChance
from sim.core.skills import Skills
from sim.core.spreadsheet import Row, read_table
from sim.core.streams import Rng, below, chance, exponential, normal, shuffle, uniform

__all__ = [
    "HIDES_INFORMATION",
    "STALLED",
    "Agent",
    "AgentOption",
    "Averages",
    "Check",
    "Choice",
    "Circle",
    "Column",
    "Custom",
    "DataFile",
    "Distribution",
    "Flag",
    "Game",
    "InputError",
    "Label",
    "Me",
    "PerSeat",
    "Players",
    "Polygon",
    "Real",
    "Rng",
    "Row",
    "Rules",
    "Shape",
    "Skills",
    "State",
    "UserFile",
    "Values",
    "Whole",
    "WholeList",
    "WinChance",
    "ask",
    "below",
    "best_scorers",
    "chance",
    "copy_state",
    "count_bits",
    "exponential",
    "inline",
    "legal_actions",
    "lowest_bit",
    "normal",
    "nth_bit",
    "play",
    "random_action",
    "read_table",
    "rectangle",
    "resample",
    "scratch",
    "scratch_reals",
    "shuffle",
    "uniform",
    "win_share",
    "winners",
    "without_lowest_bit",
]
