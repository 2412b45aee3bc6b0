"""Everything that a game or an agent is written with. All of it is public: see docs/writing-a-game.md."""

from sim.errors import InputError
from sim.inputs.files import UserFile
from sim.inputs.spreadsheet import read_table
from sim.inputs.table_rows import Row
from sim.kernel.bits import (
    count_bits,
    high_product,
    lowest_bit,
    nth_bit,
    unsigned_shift,
    without_lowest_bit,
    wrapped,
    wrapping_product,
    wrapping_sum,
)
from sim.kernel.events import Event, is_noting, note
from sim.kernel.hooks import inline
from sim.kernel.inputs import Seen, see
from sim.kernel.memory import copy_state, scratch, scratch_reals, words_of
from sim.kernel.moves import (
    HIDES_INFORMATION,
    TRACKS_LEAD,
    ask,
    begin_rollout,
    end_rollout,
    legal_actions,
    play,
    random_action,
    resample,
)
from sim.kernel.piles import add_to_pile, remove_from_pile, sort_items, take_from_pile
from sim.kernel.seating import play_out
from sim.kernel.sides import (
    LOWEST_WINS,
    PLAYS_FOR_POINTS,
    best_scorers,
    payoff,
    side_of,
    side_score,
    win_share,
    winners,
)
from sim.kernel.streams import (
    STREAM,
    Rng,
    below,
    chance,
    derive,
    exponential,
    normal,
    random_bits,
    scramble,
    shuffle,
    start_stream,
    uniform,
)
from sim.model.agent import Agent, AgentOption, Me
from sim.model.contents import NotedCard, NotedDecision
from sim.model.game import IMPOSSIBLE, STALLED, Game, Players, Rules, State
from sim.model.parameters import (
    Choice,
    Custom,
    DataFile,
    Flag,
    NameList,
    PerSeat,
    Real,
    Values,
    Whole,
    WholeList,
)
from sim.model.picture import Circle, Label, Polygon, Shape, rectangle
from sim.model.records import Averages, Check, Column, Distribution, WinChance
from sim.model.scoring import Points
from sim.model.skills import Skills
from sim.script.agents import ScriptAgent
from sim.script.annotations import Card, Cards, Decision, Player, Tabletop
from sim.script.components import Counter, Zone
from sim.script.game import Script

__all__ = [
    "HIDES_INFORMATION",
    "IMPOSSIBLE",
    "LOWEST_WINS",
    "PLAYS_FOR_POINTS",
    "STALLED",
    "STREAM",
    "TRACKS_LEAD",
    "Agent",
    "AgentOption",
    "Averages",
    "Card",
    "Cards",
    "Check",
    "Choice",
    "Circle",
    "Column",
    "Counter",
    "Custom",
    "DataFile",
    "Decision",
    "Distribution",
    "Event",
    "Flag",
    "Game",
    "InputError",
    "Label",
    "Me",
    "NameList",
    "NotedCard",
    "NotedDecision",
    "PerSeat",
    "Player",
    "Players",
    "Points",
    "Polygon",
    "Real",
    "Rng",
    "Row",
    "Rules",
    "Script",
    "ScriptAgent",
    "Seen",
    "Shape",
    "Skills",
    "State",
    "Tabletop",
    "UserFile",
    "Values",
    "Whole",
    "WholeList",
    "WinChance",
    "Zone",
    "add_to_pile",
    "ask",
    "begin_rollout",
    "below",
    "best_scorers",
    "chance",
    "copy_state",
    "count_bits",
    "derive",
    "end_rollout",
    "exponential",
    "high_product",
    "inline",
    "is_noting",
    "legal_actions",
    "lowest_bit",
    "normal",
    "note",
    "nth_bit",
    "payoff",
    "play",
    "play_out",
    "random_action",
    "random_bits",
    "read_table",
    "rectangle",
    "remove_from_pile",
    "resample",
    "scramble",
    "scratch",
    "scratch_reals",
    "see",
    "shuffle",
    "side_of",
    "side_score",
    "sort_items",
    "start_stream",
    "take_from_pile",
    "uniform",
    "unsigned_shift",
    "win_share",
    "winners",
    "without_lowest_bit",
    "words_of",
    "wrapped",
    "wrapping_product",
    "wrapping_sum",
]
