"""How one player's choices differ from another's at the same table, in the game's own words."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sim.analysis.estimates import ALPHA, UNLIMITED, student
from sim.authoring.explain import explaining
from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.engine.variant import Variant
from sim.kernel.interpreted import snapshot
from sim.kernel.moves import action_room
from sim.kernel.seeing import ACTION_KINDS
from sim.model.guessing import shared_start
from sim.studies.training.matches import tables_of

WATCHED_GAMES = 240
FEWEST_WATCHED = 24
WATCHED_DECISIONS = 12_000
MOST_HABITS = 4
# A difference of less than this part of the larger rate is a matter of degree, and not a way to play.
NOTABLE = 0.25

# A decision's name, where the game gives one, and the option's.
Choice = tuple[str, str]


@dataclass(frozen=True)
class Habit:
    decision: str
    option: str
    # Whether the rates count games in which this was the first choice at its decision, or else times a game.
    is_first: bool
    rate: float
    usual_rate: float


@dataclass(frozen=True)
class Habits:
    # The clearest first.
    found: list[Habit]
    games: int


def compare_habits(lone: Variant, field: Variant, seed: int, mode: Mode) -> Habits:
    """One seat is watched in each game: the lone player's, and then the same seat among the field alone."""
    if lone.game.team_of:
        # A seat does not keep one player through such a game.
        return Habits([], 0)
    words = _Words()
    own = list(_watch(tables_of(lone, field), seed, mode, words, None))
    usual = list(_watch(tables_of(field, field), seed, mode, words, len(own)))
    counts = [[_count(game) for game in games] for games in (own, usual)]
    keys = sorted({key for games in counts for game in games for key in game})
    ranked = []
    for key in keys:
        ours, theirs = (np.array([game[key] for game in games]) for games in counts)
        gains = ours - theirs
        gain = student(
            gains.mean(), gains.var(ddof=1), len(gains), UNLIMITED, ALPHA / len(keys), is_whole=True
        )
        larger, (is_first, decision, option) = max(ours.mean(), theirs.mean()), key
        if (gain.low > 0 or (gain.high < 0 and not is_first)) and abs(gain.value) > NOTABLE * larger:
            habit = Habit(decision, words.of(option), is_first, float(ours.mean()), float(theirs.mean()))
            ranked.append((abs(gain.value) / gain.half_width, habit))
    return Habits(_most_telling([habit for _, habit in sorted(ranked, key=lambda pair: -pair[0])]), len(own))


def _count(choices: Sequence[Choice]) -> Counter[tuple[bool, str, str]]:
    """By `is_first`, decision and option. A first choice counts apart only where its decision comes again."""
    times_decided = Counter(decision for decision, _ in choices)
    counts = Counter((False, decision, option) for decision, option in choices)
    for decision, first_option in dict(reversed(choices)).items():
        if times_decided[decision] > 1:
            counts[True, decision, first_option] = 1
    return counts


def _most_telling(habits: Sequence[Habit]) -> list[Habit]:
    """One opening at most, and each option at one decision only: a card is played because it was bought."""
    kept: dict[str | None, Habit] = {}
    for habit in habits:
        kept.setdefault(None if habit.is_first else habit.option, habit)
    return sorted(list(kept.values())[:MOST_HABITS], key=lambda habit: not habit.is_first)


class _Words:
    """For an action that has no name: the words that all of its descriptions begin with."""

    def __init__(self) -> None:
        self.heard: defaultdict[str, set[str]] = defaultdict(set)

    def of(self, option: str) -> str:
        shared = shared_start(self.heard.get(option, ()))
        others = [t for other, own in self.heard.items() if other != option for t in own]
        if not shared:
            return option
        return (
            f"{shared} ({option})"
            if any(text.startswith(shared) for text in others)
            else shared.rstrip(",.:")
        )


def _watch(
    tables: Sequence[Variant], seed: int, mode: Mode, words: _Words, games: int | None
) -> Iterator[list[Choice]]:
    simulators, decisions = [Simulator(table, seed, mode) for table in tables], 0
    for number in range(games or WATCHED_GAMES):
        side = number % len(tables)
        if games is None and side == 0 and number >= FEWEST_WATCHED and decisions > WATCHED_DECISIONS:
            return
        simulator, choices = simulators[side], []
        with explaining(simulator):
            simulator.begin(number)
            while not simulator.state.ending:
                action, decisions = simulator.decide(), decisions + 1
                if simulator.state.seat == side and len(simulator.legal_actions()) > 1:
                    choices.append(_take(simulator, action, words))
                else:
                    simulator.advance(action)
        yield choices


def _take(simulator: Simulator, action: int, words: _Words) -> Choice:
    """Play the action. Many unnamed ones are told apart by the first word of their descriptions."""
    game = simulator.variant.game
    named = game.name_action(simulator.state, simulator.rules, action)
    before = snapshot(simulator.state) if game.describe_action else None
    simulator.advance(action)
    if named.words or not game.describe_action:
        return named.decision, named.words or f"action {action}"
    text = game.describe_action(before, simulator.state, simulator.rules, action)
    if action_room(game) > ACTION_KINDS:
        return named.decision, text.partition(" ")[0].rstrip(",.:")
    words.heard[f"action {action}"].add(text)
    return named.decision, f"action {action}"
