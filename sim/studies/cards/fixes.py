"""The smallest change of one number that makes a flagged card fine.

A card's fair cost is taken where it has one. Otherwise short trials find where each number would do, and the
smallest such change gets fresh deals. All that is with the study's own players, and `--fix` asks new ones.
"""

import math
from dataclasses import dataclass, replace
from typing import Any

from sim.analysis.estimates import ZERO, Estimate
from sim.errors import InputError
from sim.inputs.syntax import format_value
from sim.studies.cards.changes import Change, first_changes, is_allowed
from sim.studies.cards.figures import Figures
from sim.studies.cards.listing import LENGTH, Columns, cards_like, settable_columns, settings_for
from sim.studies.cards.players import Expert
from sim.studies.cards.subjects import Subject
from sim.studies.cards.survey import Survey
from sim.studies.cards.trials import TrialResults, run_trials
from sim.studies.cards.verdicts import (
    EARLY_MARGINS,
    FLAGS,
    CardVerdict,
    Judge,
    Judgement,
    beyond,
    excess,
    is_poor,
)
from sim.studies.playing.budget import Budget, OutOfTimeError
from sim.studies.playing.step import Step

MOST_FIXED, MOST_CONFIRMATIONS, MOST_TRIED_AGAIN = 5, 4, 12
# The parts of the whole budget: for a short trial, for all of one card's, and at most for a verdict.
SHORT_TRIAL, SCREENING, VERDICT = 0.01, 0.18, 0.12
FEWEST_GAMES = 200
# A cost stops this part of a step short of the fair one, where rounding would change it by more.
RELUCTANCE = 0.25
# In steps. A card that is not flagged keeps a cost that is nearer than this to the fair one.
CLEARLY_MISPRICED = 1.5
# A short trial counts as near enough within this part of the margin.
NEAR_ENOUGH = 0.8
# The first change that is tried, as a part of its column's range.
FIRST_GUESS = 0.25


@dataclass(frozen=True)
class Fix:
    """One change. It is a fix if its verdict is fine, or if it is to the fair cost and so was not tried."""

    column: str
    old: float
    new: float
    # As --set takes them: one for each of the identical cards.
    settings: list[str]
    verdict: CardVerdict
    worth: Estimate | None
    # Another card that the change would make this one the same as.
    same_as: str | None = None


@dataclass
class Fixer:
    expert: Expert
    columns: Columns
    surveyed: Survey
    judge: Judge
    trials: TrialResults
    step: Step
    # The cards' numbers and the columns that may not be changed.
    kept: frozenset[int | str] = frozenset()

    def can_fix(self, place: int) -> bool:
        """A card that the rules hand out may be meant to be bad."""
        subject = self.judge.subjects[place]
        if (
            self.kept & set(subject.cards)
            or not set(settable_columns(self.trials.variant, subject.cards)) - self.kept
        ):
            return False
        is_meant_to_be_bad = (
            subject.is_handed_out and not self.trials.judgements[place].is_strong_for_these_players
        )
        return subject.method != "turn-up" and not is_meant_to_be_bad

    @property
    def can_go_on(self) -> bool:
        return self.step.budget.left > VERDICT * self.step.budget.size

    def _part(self, share: float) -> Budget:
        whole = self.step.budget
        return whole.part(min(share * whole.size, whole.left))

    def _first_changes(self, place: int, is_strong: bool) -> list[Change]:
        changes = first_changes(
            self.trials.variant, self.columns, self.judge.subjects[place].cards, is_strong
        )
        return [own for own in changes if own.column not in self.kept]

    def _first_change_of_cost(self, place: int, is_strong: bool) -> Change | None:
        """Where a cost has several columns, the largest cell takes it."""
        costs = (own for own in self._first_changes(place, is_strong) if own.column in self.columns.costs)
        return max(costs, key=lambda own: own.old, default=None)

    def to_fair_cost(self, place: int, fair: Estimate) -> Fix | None:
        """None if its cost may be fair already, or if the fair one is out of all range."""
        cost = self.judge.subjects[place].cost or 0
        first = self._first_change_of_cost(place, fair.value > cost)
        if not first or fair.low <= cost <= fair.high:
            return None
        change = replace(first, steps=round(abs((fair.value - cost) / first.step) - RELUCTANCE))
        while change.column == LENGTH and change.steps and change.new <= 0:
            change = replace(change, steps=change.steps - 1)
        is_flagged = self.trials.judgements[place].verdict in FLAGS
        if not is_flagged and abs((fair.value - cost) / first.step) < CLEARLY_MISPRICED:
            return None
        if not (change.steps and is_allowed(self.trials.variant, change)):
            return None
        return self._as_fix(place, change, "undecided", None)

    def one_step_of_cost(self, place: int) -> Fix | None:
        """For a strong card: the mildest change that there is. It is not tried."""
        change = self._first_change_of_cost(place, is_strong=True)
        return self._as_fix(place, change, "undecided", None) if change else None

    def _as_fix(self, place: int, change: Change, verdict: CardVerdict, worth: Estimate | None) -> Fix:
        settings, subject = self._settings(place, change), self.judge.subjects[place]
        texts = [f"{key}={format_value(value)}" for key, value in settings.items()]
        alike = (
            own
            for own in cards_like(self.expert.variant(settings), subject.cards[0])
            if own not in subject.names
        )
        return Fix(change.column, change.old, change.new, texts, verdict, worth, next(alike, None))

    def fixes_for(self, place: int) -> list[Fix]:
        """The changes that were tried in full, in order. Of those that are fine, the last is the smallest."""
        screening, was_strong = self._part(SCREENING), self.trials.judgements[place].verdict == "strong"
        variant = self.trials.variant
        firsts = self._first_changes(place, was_strong)
        # A column that leads nowhere takes one short trial, so each may use more than its even share.
        searches = (
            self._search(place, own, screening.share(min(2 / (len(firsts) - n), 1)))
            for n, own in enumerate(firsts)
        )
        changes = list(filter(None, searches))
        tried: list[Fix] = []
        while changes and len(tried) < MOST_CONFIRMATIONS and (self.can_go_on or not tried):
            if not self.step.affords([variant], FEWEST_GAMES):
                break
            changes.remove(change := min(changes, key=lambda own: (self._is_outdone(place, own), own.size)))
            try:
                fix, found = self._confirm(place, change)
            except InputError:
                continue
            except OutOfTimeError:
                break
            tried.append(fix)
            has_overshot = is_poor(found.verdict, found.reason) if was_strong else found.verdict == "strong"
            following = change.following(is_enough=fix.verdict == "fine" or has_overshot)
            if following and is_allowed(variant, following):
                changes.append(following)
            if fix.verdict == "fine":
                # A strong card's short trials have ruled out the smaller changes. A player who had no use for
                # a poor card may now find one, so those are tried too.
                changes = [own for own in changes if own.size < change.size and not was_strong]
        return tried

    def _is_outdone(self, place: int, change: Change) -> bool:
        """Whether a cheaper card would then have numbers at least as good. Such a change is tried last."""
        subject = self._changed(place, change)
        return any(
            (other.cost or 0) < (subject.cost or 0) and other.has_numbers_as_good_as(subject)
            for other_place, other in enumerate(self.judge.subjects)
            if other_place != place and other.numbers
        )

    def _search(self, place: int, change: Change, screening: Budget) -> Change | None:
        """The fewest steps that short trials show to be enough; None if they show none.

        Each guess takes the gap to close evenly with the steps. The guesses reach further until one is
        enough, and then close in.
        """
        at_first, most = self._gap(place, self.trials.figures[place]), change.most_steps
        too_few, gap_below = 0, at_first
        enough, gap_above = most + 1, math.nan
        # Whether the card is still on offer after `enough` steps. Pricing it out of the game is no fix.
        is_in_reach = False
        steps = min(max(round(FIRST_GUESS / change.size_of_step), 1), most)
        while too_few < steps < enough and screening.left:
            if not is_allowed(self.trials.variant, replace(change, steps=steps)):
                enough, steps, is_in_reach = steps, (too_few + steps) // 2, False
                continue
            try:
                figures = self._short_trial(place, replace(change, steps=steps), screening)
            except InputError:
                break
            gap = self._gap(place, figures)
            # Which way a cost must go is known, so a rough trial that shows nothing does not end its search.
            may_lead_nowhere = enough > most and not too_few and change.column not in self.columns.costs
            if gap <= 0:
                enough, gap_above, is_in_reach = steps, gap, figures.worth is not None
            elif may_lead_nowhere and math.isfinite(at_first) and gap > at_first - _noise(figures) / 3:
                # It goes the wrong way, or nowhere.
                break
            else:
                too_few, gap_below = steps, gap
            if enough > most:
                closed = at_first - gap_below if math.isfinite(at_first) else 0.0
                guess = too_few * (min(at_first / closed, 3) if closed > 0 else 2)
            else:
                can_interpolate = is_in_reach and math.isfinite(gap_below) and gap_below > gap_above
                share = gap_below / (gap_below - gap_above) if can_interpolate else 0.5
                guess = too_few + share * (enough - too_few)
            steps = min(max(math.ceil(guess), too_few + 1), enough - 1)
        return replace(change, steps=enough) if is_in_reach else None

    def _gap(self, place: int, figures: Figures) -> float:
        """How far the card still is from fine, against the fair line as it was."""
        judgement, near = self.trials.judgements[place], NEAR_ENOUGH * self.judge.margin
        if figures.worth is None:
            return 0.0 if judgement.verdict == "strong" else math.inf
        if self._rests_on_swaps(place):
            # Making its worth the usual one would make each copy worse than the others, or better.
            lead = self.judge.lead_by_swaps(place, figures)
            return (lead.value if judgement.verdict == "strong" else -lead.value) - near if lead else math.inf
        if judgement.reason == "early" and figures.early_worth:
            return excess(figures.early_worth, judgement.typical_early).value - EARLY_MARGINS * near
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

    def _rests_on_swaps(self, place: int) -> bool:
        verdict, swap_gain = self.trials.judgements[place].verdict, self.trials.figures[place].swap_gain
        return swap_gain is not None and self.judge.profiles[place].supply_explains(verdict)

    def _settings(self, place: int, change: Change) -> dict[str, Any]:
        return settings_for(self.trials.variant, self.judge.subjects[place].cards, change.column, change.new)

    def _short_trial(self, place: int, change: Change, screening: Budget) -> Figures:
        variant = self.expert.variant(self._settings(place, change))
        # All short trials have the same deals, so that luck does not decide between them.
        step = self.step.step_with("short trial", screening.part(SHORT_TRIAL * self.step.budget.size))
        return run_trials(
            variant, self.surveyed, self.judge, step, self._with_yardsticks(place), looks=()
        ).figures[place]

    def _with_yardsticks(self, place: int) -> list[int]:
        return [place, *(self.judge.profiles[place].yardsticks if self._rests_on_swaps(place) else ())]

    def _confirm(self, place: int, change: Change) -> tuple[Fix, Judgement]:
        settings, expert = self._settings(place, change), self.expert
        step = self.step.step_with(f"verdict on {settings}", self._part(VERDICT))
        judge = self._judge_after(place, change)
        asked = self._with_yardsticks(place)
        if len(line := judge.profiles[place].line) <= MOST_TRIED_AGAIN:
            # Among a few cards, a change of one moves the line.
            asked = list(dict.fromkeys([*asked, *line]))
        else:
            judge = replace(judge, earlier=self.trials.judgements)
        trials = run_trials(expert.variant(settings), self.surveyed, judge, step, asked)
        found, worth = trials.judgements[place], trials.figures[place].worth
        if found.verdict == "fine" and self._has_changed_places(place, trials):
            found = replace(found, verdict="weak")
        return self._as_fix(place, change, found.verdict, worth), found

    def _has_changed_places(self, place: int, trials: TrialResults) -> bool:
        """Whether a card that was above the fair line is now clearly below it, or leaves another strong."""
        before, after = (_lead(own, place) for own in (self.trials, trials))
        if not (before and after and before.value > 0):
            return False
        verdicts = (
            (self.trials.judgements[own].verdict, now.verdict) for own, now in trials.judgements.items()
        )
        return after.high < -self.judge.margin or ("fine", "strong") in verdicts

    def _judge_after(self, place: int, change: Change) -> Judge:
        """A judge who holds the card against the fair line at its new cost."""
        subjects = list(self.judge.subjects)
        subjects[place] = self._changed(place, change)
        return replace(self.surveyed, subjects=subjects).judge(self.judge.margin)

    def _changed(self, place: int, change: Change) -> Subject:
        subject = self.judge.subjects[place]
        if change.column in self.columns.costs:
            return replace(subject, cost=(subject.cost or 0) + change.new - change.old)
        numbers = {**subject.numbers, change.column: change.new}
        return replace(subject, numbers={name: own for name, own in numbers.items() if own})


def _lead(trials: TrialResults, place: int) -> Estimate | None:
    worth, typical = trials.figures[place].worth, trials.judgements[place].typical
    return beyond(worth, typical) if worth and typical else None


def _noise(figures: Figures) -> float:
    return figures.worth.half_width if figures.worth else 0.0
