"""The smallest change of one number that makes a flagged card fine.

Short trials with the unchanged player find where each number would do. The smallest such change then gets a
retrained player, fresh deals and a verdict of its own.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any
from zlib import crc32

import numpy as np

from sim.analysis.estimates import ZERO, Estimate
from sim.errors import InputError
from sim.inputs.syntax import format_value
from sim.loading.player_files import read_player
from sim.script.game import Script
from sim.studies.cards.allowance import Allowance
from sim.studies.cards.bench import Bench
from sim.studies.cards.listing import Columns, deck_of, numbers_read
from sim.studies.cards.peers import Company
from sim.studies.cards.players import Expert, train, trying_out
from sim.studies.cards.trials import Survey, Trials, run_trials
from sim.studies.cards.verdicts import FLAGS, CardVerdict, Figures, Judge, excess
from sim.studies.seeds import later_seed
from sim.studies.training.course import Course
from sim.studies.training.crew import Crew

MOST_FIXED, MOST_CONFIRMATIONS, MOST_PEERS = 5, 4, 5
# The parts of the whole allowance: for a short trial, for all of one card's, for a retraining, and at most
# for the verdict after it.
SHORT_TRIAL, SCREENING, RETRAINING, VERDICT = 0.01, 0.18, 0.09, 0.15
# A designer would rather change a cost than what a card does, so that counts as a smaller change.
COST_WEIGHT = 0.5
# A short trial counts as near enough within this part of the margin.
NEAR_ENOUGH = 0.8
# The first change that is tried, as a part of its column's range.
FIRST_GUESS, MOST_STEPS = 0.25, 1_000


@dataclass(frozen=True)
class Fix:
    """One change that was tried in full. It is a fix if its verdict is fine."""

    column: str
    old: float
    new: float
    # As --set takes them: one for each of the identical cards.
    settings: list[str]
    verdict: CardVerdict
    worth: Estimate | None


@dataclass(frozen=True)
class _Change:
    column: str
    old: float
    # The least change that the column's numbers allow, with its direction.
    step: float
    steps: int
    size_of_step: float
    # The steps that a confirmation has shown to be too few, and to be enough or too many.
    too_few: int = 0
    enough: int | None = None

    @property
    def new(self) -> float:
        return round(self.old + self.step * self.steps, 6)

    @property
    def size(self) -> float:
        return self.steps * self.size_of_step

    def following(self, is_enough: bool) -> "_Change | None":
        """The next to try in the same column, once this one is known to be enough or not."""
        too_few, enough = (self.too_few, self.steps) if is_enough else (self.steps, self.enough)
        steps = too_few + max(1, too_few // 3) if enough is None else (too_few + enough + 1) // 2
        return None if steps == enough else replace(self, steps=steps, too_few=too_few, enough=enough)


@dataclass
class Fixer:
    expert: Expert
    columns: Columns
    surveyed: Survey
    judge: Judge
    trials: Trials
    seed: int
    crew: Crew
    allowance: Allowance

    def can_fix(self, place: int) -> bool:
        """A card that the rules hand out may be meant to be bad. A shared name would set other rows too."""
        subject, variant = self.judge.subjects[place], self.trials.bench.variant
        if not (isinstance(variant.game, Script) and subject.cards and numbers_read(variant)):
            return False
        names = deck_of(variant).names
        is_meant_to_be_bad = subject.is_handed_out and self.trials.judgements[place].verdict != "strong"
        has_own_name = all(names.count(names[row]) == 1 for row in subject.cards)
        return has_own_name and subject.method != "turn-up" and not is_meant_to_be_bad

    @property
    def can_go_on(self) -> bool:
        return self.allowance.left > (RETRAINING + VERDICT / 2) * self.allowance.size

    def _part(self, share: float) -> Allowance:
        whole = self.allowance
        return Allowance(min(share * whole.size, whole.left), whole.counts_games, whole)

    def fixes_for(self, place: int) -> list[Fix]:
        """Those that were tried, in order. Of those that are fine, the last is the smallest."""
        screening, was_strong = self._part(SCREENING), self.trials.judgements[place].verdict == "strong"
        firsts = list(self._first_changes(place))
        # A column that leads nowhere takes one short trial, so each may use more than its even share.
        searches = (
            self._search(place, own, screening.part(min(2 / (len(firsts) - n), 1)))
            for n, own in enumerate(firsts)
        )
        changes = list(filter(None, searches))
        tried: list[Fix] = []
        while changes and len(tried) < MOST_CONFIRMATIONS and (self.can_go_on or not tried):
            changes.remove(change := min(changes, key=lambda own: own.size))
            try:
                tried.append(fix := self._confirm(place, change))
            except InputError:
                continue
            is_enough = fix.verdict == "fine" or (
                fix.verdict in FLAGS and (fix.verdict == "strong") != was_strong
            )
            if (following := change.following(is_enough)) and self._is_allowed(following):
                changes.append(following)
            if fix.verdict == "fine":
                # A strong card's short trials have ruled out the smaller changes. A player who had no use for
                # a poor card may now find one, so those are tried too.
                changes = [own for own in changes if own.size < change.size and not was_strong]
        return tried

    def _first_changes(self, place: int) -> Iterator[_Change]:
        """One step each way in each column, the costs first. Nothing is added to a strong card."""
        variant, is_strong = self.trials.bench.variant, self.trials.judgements[place].verdict == "strong"
        deck, row = deck_of(variant), self.judge.subjects[place].cards[0]
        for column in sorted(numbers_read(variant), key=lambda name: name not in self.columns.costs):
            cells, is_cost = deck.columns[column], column in self.columns.costs
            spread = float(np.ptp([*cells[:row], *cells[row + 1 :], 0])) or abs(cells[row]) or 1
            step = (
                math.gcd(*cells) or 1
                if isinstance(cells[row], int)
                else 10 ** math.floor(math.log10(spread / 4))
            )
            better = -1 if is_cost else 1
            directions = [
                -better if is_strong else better,
                *[better if is_strong else -better] * (not is_cost),
            ]
            for direction in directions if is_cost or cells[row] or not is_strong else ():
                change = _Change(
                    column, cells[row], direction * step, 1, step / spread * (COST_WEIGHT if is_cost else 1)
                )
                if self._is_allowed(change):
                    yield change

    def _is_allowed(self, change: _Change) -> bool:
        """A number does not change its sign, and a blank becomes nothing that no card has."""
        return (
            change.new * (change.old or max(deck_of(self.trials.bench.variant).columns[change.column]) or 1)
            >= 0
        )

    def _search(self, place: int, change: _Change, screening: Allowance) -> _Change | None:
        """The fewest steps that are enough. Each guess takes the gap to close evenly."""
        at_first = self._gap(place, self.trials.figures[place])
        most = int(abs(change.old / change.step) + 1e-9) if change.old * change.step < 0 else MOST_STEPS
        too_few, gap_below, enough, gap_above, is_in_reach = 0, at_first, most + 1, math.nan, False
        steps = min(max(round(FIRST_GUESS / change.size_of_step), 1), most)
        while too_few < steps < enough and screening.left:
            try:
                figures = self._short_trial(place, replace(change, steps=steps), screening)
            except InputError:
                break
            gap = self._gap(place, figures)
            if gap <= 0:
                enough, gap_above, is_in_reach = steps, gap, figures.worth is not None
            elif (
                enough > most
                and not too_few
                and math.isfinite(at_first)
                and gap > at_first - _noise(figures) / 3
            ):
                # It goes the wrong way, or nowhere.
                break
            else:
                too_few, gap_below = steps, gap
            if enough > most:
                closed = at_first - gap_below if math.isfinite(at_first) else 0.0
                guess = too_few * (min(at_first / closed, 3) if closed > 0 else 2)
            else:
                share = (
                    gap_below / (gap_below - gap_above) if is_in_reach and math.isfinite(gap_below) else 0.5
                )
                guess = too_few + share * (enough - too_few)
            steps = min(max(math.ceil(guess), too_few + 1), enough - 1)
        return replace(change, steps=enough) if is_in_reach else None

    def _gap(self, place: int, figures: Figures) -> float:
        """How far the card still is from fine, against its peers as they were."""
        judgement, near = self.trials.judgements[place], NEAR_ENOUGH * self.judge.margin
        if figures.worth is None:
            return 0.0 if judgement.verdict == "strong" else math.inf
        if judgement.verdict == "strong":
            measures = (
                (figures.worth, judgement.typical),
                (figures.barred_loss or ZERO, judgement.typical_loss),
            )
            return max(excess(*own).value for own in measures) - near
        wanted = (judgement.typical or ZERO).value - near
        is_ignored = judgement.verdict == "dead" and self.judge.subjects[place].method == "choice"
        # Players take a card at its best moment, so they begin to long before its first chance pays.
        halfway = (self.trials.figures[place].worth or ZERO).value / 2
        return max(wanted, halfway if is_ignored else -math.inf) - figures.worth.value

    def _settings(self, place: int, change: _Change) -> dict[str, Any]:
        return {f"cards.{name}.{change.column}": change.new for name in self.judge.subjects[place].names}

    def _short_trial(self, place: int, change: _Change, screening: Allowance) -> Figures:
        bench = Bench(
            self.expert.variant(self._settings(place, change)), later_seed(self.seed, 0), self.crew.mode
        )
        alone = Judge(
            self.judge.subjects, [Company([], [], False)] * len(self.judge.subjects), self.judge.margin
        )
        allowance = Allowance(SHORT_TRIAL * self.allowance.size, screening.counts_games, screening)
        return run_trials(bench, self.surveyed, alone, self.crew, allowance, [place], looks=()).figures[place]

    def _confirm(self, place: int, change: _Change) -> Fix:
        settings, expert = self._settings(place, change), self.expert
        seed = later_seed(self.seed, crc32(repr(settings).encode()))
        if expert.file:
            subject, variant = self.judge.subjects[place], expert.variant(settings)
            restrict = trying_out(subject.targets * (subject.method == "choice"), variant.players, seed)
            course = Course(
                [variant], expert.file.name, seed, start=read_player(expert.file), restrict=restrict
            )
            expert = replace(expert, file=train([course], self.crew, self._part(RETRAINING))[0])
        bench, judge = Bench(expert.variant(settings), seed, self.crew.mode), self._judge_after(place, change)
        trials = run_trials(bench, self.surveyed, judge, self.crew, self._part(VERDICT), [place])
        texts = [f"{key}={format_value(value)}" for key, value in settings.items()]
        verdict, worth = trials.judgements[place].verdict, trials.figures[place].worth
        return Fix(change.column, change.old, change.new, texts, verdict, worth)

    def _judge_after(self, place: int, change: _Change) -> Judge:
        """With the peers of the card's new cost. Of many, those in the middle stand for all."""
        subjects, figures = list(self.judge.subjects), self.trials.figures
        if change.column in self.columns.costs:
            subjects[place] = replace(
                subjects[place], cost=(subjects[place].cost or 0) + change.new - change.old
            )
        companies = list(replace(self.surveyed, subjects=subjects).judge(self.judge.margin).companies)
        ranked = sorted(companies[place].peers, key=lambda peer: (figures[peer].worth or ZERO).value)
        left_out = max(len(ranked) - MOST_PEERS + 1, 0) // 2
        companies[place] = Company(ranked[left_out : len(ranked) - left_out], [], is_staple=False)
        return Judge(subjects, companies, self.judge.margin)


def _noise(figures: Figures) -> float:
    return figures.worth.half_width if figures.worth else 0.0
