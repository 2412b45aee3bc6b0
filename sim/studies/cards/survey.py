"""Plays ordinary games before any experiment, to find the subjects and what each should be compared with."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sim.engine.engine import Mode
from sim.engine.variant import Variant
from sim.kernel.events import Event
from sim.model.scoring import Scoring
from sim.studies.cards import choices
from sim.studies.cards.events import of_kind
from sim.studies.cards.listing import Listed
from sim.studies.cards.standards import profiles_of
from sim.studies.cards.subjects import SURVEYED, Subject, find_subjects
from sim.studies.cards.tallies import BatchCases, Tally, Targets
from sim.studies.cards.verdicts import Flaw, Judge
from sim.studies.playing.batch import Batch, Played
from sim.studies.playing.budget import OutOfTimeError
from sim.studies.playing.step import Step

MOST_GAMES, MOST_EVENTS = 20_000, 2_000_000
# So many random deals show how cards are come by and used, where good players may leave some alone.
RANDOM_DEALS = 40
# A game is one-sided if every seat wins, or else loses, less often than this. Assumed.
FOREGONE = 0.05
# The early rounds bring this share of the cards that are dealt, and must leave the second share. Assumed.
EARLY, FEWEST_LATE = 1 / 3, 0.2

_RowsAndEvents = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Survey:
    subjects: list[Subject]
    tally: Tally
    # Each seat's mean payoff. Taking it from those of other games narrows their intervals.
    usual_payoffs: np.ndarray
    scoring: Scoring
    # None where hardly any card is dealt later.
    last_early_round: int | None = None

    def judge(self, margin: float) -> Judge:
        return Judge(self.subjects, profiles_of(self.subjects, self.tally), margin, self._flaw())

    def _flaw(self) -> Flaw:
        # Where the same seats nearly always win, even a broken card may change nothing.
        is_foregone = (np.minimum(self.usual_payoffs, 1 - self.usual_payoffs) < FOREGONE).all()
        return "one-sided" if is_foregone and self.scoring.result_measure == "win" else ""


def random_events(at_random: Variant, mode: Mode) -> np.ndarray:
    return Batch(0, mode, range(RANDOM_DEALS)).play(at_random, SURVEYED).events


def survey(
    variant: Variant, cards: Sequence[Listed], decision: str | None, step: Step, at_random: np.ndarray | None
) -> Survey:
    def work(batch: Batch) -> _RowsAndEvents:
        played = batch.play(variant, SURVEYED)
        # All of the survey's events are kept, so its batches are made smaller than others.
        batch.most_events *= 4
        return played.rows, played.events

    def is_enough(parts: list[_RowsAndEvents]) -> bool:
        games, events = (sum(map(len, own)) for own in zip(*parts, strict=True))
        return games > MOST_GAMES or events > MOST_EVENTS

    if not (parts := step.gather([variant], work, is_enough)):
        raise OutOfTimeError
    played = Played(variant, 0, *map(np.concatenate, zip(*parts, strict=True)))
    # The events take most of a study's memory, and are not needed twice.
    parts.clear()
    places = {place.name for board in variant.game.boards(variant.values) for place in board.places}
    subjects = find_subjects(cards, played.events, decision, at_random, places)
    tally, targets = Tally(len(subjects)), Targets(subjects, "choice")
    if targets.all:
        choices.count_offers(BatchCases(played, targets, tally))
    return Survey(subjects, tally, played.payoffs.mean(axis=0), variant.scoring, _last_early_round(played))


def _last_early_round(played: Played) -> int | None:
    dealt = of_kind(played.events, Event.DEALT)
    if not len(rounds := dealt["round"][dealt["seat"] >= 0]):
        return None
    last = int(np.quantile(rounds, EARLY, method="lower"))
    return last if (rounds > last).mean() >= FEWEST_LATE else None
