"""Plays ordinary games before any experiment, to find the subjects and what each should be compared with."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sim.script.game import Script
from sim.studies.cards import choices
from sim.studies.cards.allowance import Allowance
from sim.studies.cards.bench import Batch, Bench, Played, gather
from sim.studies.cards.listing import Listed
from sim.studies.cards.peers import companies_of, preferences
from sim.studies.cards.subjects import SURVEYED, Subject, find_subjects
from sim.studies.cards.tallies import Sheet, Tally, Targets
from sim.studies.cards.verdicts import Flaw, Judge
from sim.studies.training.crew import Crew

MOST_GAMES, MOST_EVENTS = 20_000, 3_000_000
# A game is one-sided if every seat wins, or else loses, less often than this. Assumed.
FOREGONE = 0.05


@dataclass(frozen=True)
class Survey:
    subjects: list[Subject]
    tally: Tally
    # As `peers.preferences` gives them.
    preferred: dict[int, float]
    # Each seat's mean payoff.
    usual_payoffs: np.ndarray
    is_for_points: bool

    def judge(self, margin: float) -> Judge:
        companies = companies_of(self.subjects, self.tally, self.preferred)
        return Judge(self.subjects, companies, margin, self._flaw())

    def _flaw(self) -> Flaw:
        # Where the same seats nearly always win, even a broken card may change nothing.
        is_foregone = (np.minimum(self.usual_payoffs, 1 - self.usual_payoffs) < FOREGONE).all()
        return "one-sided" if is_foregone and not self.is_for_points else ""


def survey(
    bench: Bench, cards: Sequence[Listed], decision: str | None, crew: Crew, allowance: Allowance
) -> Survey:
    def work(deals: range) -> Batch[Played]:
        played = bench.play(deals, SURVEYED)
        # All of the survey's events are kept, so its batches are made smaller than others.
        return Batch(played, len(played.rows), 4 * len(played.events))

    def is_enough(parts: list[Played]) -> bool:
        games, events = sum(len(own.rows) for own in parts), sum(len(own.events) for own in parts)
        return games > MOST_GAMES or events > MOST_EVENTS

    parts = gather(crew, allowance, bench.variant, work, is_enough)
    played = Played(
        0, *(np.concatenate([getattr(own, name) for own in parts]) for name in ("rows", "events", "payoffs"))
    )
    subjects = find_subjects(cards, played.events, isinstance(bench.variant.game, Script), decision)
    tally, targets = Tally(len(subjects)), Targets(subjects, "choice")
    if targets.all:
        # With no chance of a trial, this only counts what is offered and taken.
        sheet = Sheet(bench.variant, played, targets, tally)
        choices.try_choices(bench, sheet, np.zeros(len(targets.all)), most_games=0)
    preferred, usual_payoffs = preferences(subjects, played.events), played.payoffs.mean(axis=0)
    return Survey(subjects, tally, preferred, usual_payoffs, bench.variant.scoring.is_for_points)
