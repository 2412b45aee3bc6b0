"""The smallest change of one number that makes a flagged card fine.

Short trials with the unchanged player find where each number would do. The smallest such change then gets a
retrained player, fresh deals and a verdict of its own.
"""

import math
from dataclasses import dataclass, replace
from typing import Any

from sim.analysis.estimates import ZERO, Estimate
from sim.errors import InputError
from sim.inputs.syntax import format_value
from sim.loading.player_files import read_player
from sim.studies.cards.changes import Change, first_changes, is_allowed
from sim.studies.cards.listing import Columns, cards_like, settable_columns, settings_for
from sim.studies.cards.orders import trying_out
from sim.studies.cards.peers import Company
from sim.studies.cards.players import Expert
from sim.studies.cards.survey import Survey
from sim.studies.cards.trials import TrialResults, run_trials
from sim.studies.cards.verdicts import CardVerdict, Figures, Judge, Judgement, beyond, excess
from sim.studies.playing.budget import Budget, OutOfTimeError
from sim.studies.playing.step import Step
from sim.studies.training.coaching import FEWEST_TRAINING_GAMES, train
from sim.studies.training.course import Course

MOST_FIXED, MOST_CONFIRMATIONS, MOST_PEERS = 5, 4, 5
# The parts of the whole budget: for a short trial, for all of one card's, for a retraining, and at most
# for the verdict after it.
SHORT_TRIAL, SCREENING, RETRAINING, VERDICT = 0.01, 0.18, 0.09, 0.15
# A short trial counts as near enough within this part of the margin.
NEAR_ENOUGH = 0.8
# The first change that is tried, as a part of its column's range.
FIRST_GUESS = 0.25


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

    def can_fix(self, place: int) -> bool:
        """A card that the rules hand out may be meant to be bad."""
        subject = self.judge.subjects[place]
        if not settable_columns(self.trials.variant, subject.cards):
            return False
        is_meant_to_be_bad = subject.is_handed_out and self.trials.judgements[place].verdict != "strong"
        if self.judge.companies[place].has_stand_ins:
            # Its stand-ins would hide what a change does to it.
            return False
        return subject.method != "turn-up" and not is_meant_to_be_bad

    @property
    def can_go_on(self) -> bool:
        return self.step.budget.left > (RETRAINING + VERDICT / 2) * self.step.budget.size

    def _part(self, share: float) -> Budget:
        whole = self.step.budget
        return whole.part(min(share * whole.size, whole.left))

    def fixes_for(self, place: int) -> list[Fix]:
        """The changes that were tried in full, in order. Of those that are fine, the last is the smallest."""
        screening, was_strong = self._part(SCREENING), self.trials.judgements[place].verdict == "strong"
        variant, cards = self.trials.variant, self.judge.subjects[place].cards
        firsts = list(first_changes(variant, self.columns, cards, was_strong))
        # A column that leads nowhere takes one short trial, so each may use more than its even share.
        searches = (
            self._search(place, own, screening.share(min(2 / (len(firsts) - n), 1)))
            for n, own in enumerate(firsts)
        )
        changes = list(filter(None, searches))
        tried: list[Fix] = []
        while changes and len(tried) < MOST_CONFIRMATIONS and (self.can_go_on or not tried):
            if not self.step.affords([variant], 2 * FEWEST_TRAINING_GAMES):
                break
            changes.remove(change := min(changes, key=lambda own: own.size))
            try:
                fix, found = self._confirm(place, change)
            except InputError:
                continue
            except OutOfTimeError:
                break
            tried.append(fix)
            is_poor = found.verdict in ("weak", "dead") or found.reason in (
                "poor for this player",
                "never met",
            )
            has_overshot = is_poor if was_strong else found.verdict == "strong"
            following = change.following(is_enough=fix.verdict == "fine" or has_overshot)
            if following and is_allowed(variant, following):
                changes.append(following)
            if fix.verdict == "fine":
                # A strong card's short trials have ruled out the smaller changes. A player who had no use for
                # a poor card may now find one, so those are tried too.
                changes = [own for own in changes if own.size < change.size and not was_strong]
        return tried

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
            try:
                figures = self._short_trial(place, replace(change, steps=steps), screening)
            except InputError:
                break
            gap = self._gap(place, figures)
            is_first_guess = enough > most and not too_few
            if gap <= 0:
                enough, gap_above, is_in_reach = steps, gap, figures.worth is not None
            elif is_first_guess and math.isfinite(at_first) and gap > at_first - _noise(figures) / 3:
                # It goes the wrong way, or nowhere.
                break
            else:
                too_few, gap_below = steps, gap
            if enough > most:
                closed = at_first - gap_below if math.isfinite(at_first) else 0.0
                guess = too_few * (min(at_first / closed, 3) if closed > 0 else 2)
            else:
                can_interpolate = is_in_reach and math.isfinite(gap_below)
                share = gap_below / (gap_below - gap_above) if can_interpolate else 0.5
                guess = too_few + share * (enough - too_few)
            steps = min(max(math.ceil(guess), too_few + 1), enough - 1)
        return replace(change, steps=enough) if is_in_reach else None

    def _gap(self, place: int, figures: Figures) -> float:
        """How far the card still is from fine, against its peers as they were."""
        judgement, near = self.trials.judgements[place], NEAR_ENOUGH * self.judge.margin
        if figures.worth is None:
            return 0.0 if judgement.verdict == "strong" else math.inf
        if self._rests_on_swaps(place):
            # Making its worth that of its peers would make each copy worse than they are, or better.
            lead = self.judge.lead_by_swaps(place, figures)
            return (lead.value if judgement.verdict == "strong" else -lead.value) - near if lead else math.inf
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
        return swap_gain is not None and self.judge.companies[place].supply_explains(verdict)

    def _settings(self, place: int, change: Change) -> dict[str, Any]:
        return settings_for(self.trials.variant, self.judge.subjects[place].cards, change.column, change.new)

    def _short_trial(self, place: int, change: Change, screening: Budget) -> Figures:
        variant = self.expert.variant(self._settings(place, change))
        companies, own = [Company([], [])] * len(self.judge.subjects), self.judge.companies[place]
        if self._rests_on_swaps(place):
            companies[place] = Company(own.yardsticks, [], supply=own.supply)
        judge = Judge(self.judge.subjects, companies, self.judge.margin)
        # All short trials have the same deals, so that luck does not decide between them.
        step = self.step.step_with("short trial", screening.part(SHORT_TRIAL * self.step.budget.size))
        return run_trials(variant, self.surveyed, judge, step, [place], looks=()).figures[place]

    def _confirm(self, place: int, change: Change) -> tuple[Fix, Judgement]:
        settings, expert = self._settings(place, change), self.expert
        texts = [f"{key}={format_value(value)}" for key, value in settings.items()]
        if expert.file:
            subject, variant = self.judge.subjects[place], expert.variant(settings)
            targets = subject.targets if subject.method == "choice" else ()
            step = self.step.step_with(f"retraining for {texts}", self._part(RETRAINING))
            restrict = trying_out(targets, variant.players, step.seed)
            course = Course(
                [variant], expert.file.name, step.seed, start=read_player(expert.file), restrict=restrict
            )
            expert = replace(expert, file=train(step, [course])[0])
        step = self.step.step_with(f"verdict on {texts}", self._part(VERDICT))
        judge = self._judge_after(place, change)
        trials = run_trials(expert.variant(settings), self.surveyed, judge, step, [place])
        found, worth = trials.judgements[place], trials.figures[place].worth
        if found.verdict == "fine" and self._has_changed_places(place, trials):
            found = replace(found, verdict="weak")
        subject = self.judge.subjects[place]
        alike = (name for name in cards_like(trials.variant, subject.cards[0]) if name not in subject.names)
        return Fix(
            change.column, change.old, change.new, texts, found.verdict, worth, next(alike, None)
        ), found

    def _has_changed_places(self, place: int, trials: TrialResults) -> bool:
        """Whether a card that was ahead of its peers is now clearly behind them, so that they stand out."""
        before, after = (_lead(own, place) for own in (self.trials, trials))
        return bool(before and after and before.value > 0 and after.high < -self.judge.margin)

    def _judge_after(self, place: int, change: Change) -> Judge:
        """A judge who compares the card with the peers of its new cost. Of many, the middle ones serve."""
        subjects, figures = list(self.judge.subjects), self.trials.figures
        subject = subjects[place]
        if change.column in self.columns.costs:
            subjects[place] = replace(subject, cost=(subject.cost or 0) + change.new - change.old)
        else:
            numbers = {**subject.numbers, change.column: change.new}
            subjects[place] = replace(subject, numbers={name: own for name, own in numbers.items() if own})
        judge = replace(self.surveyed, subjects=subjects).judge(self.judge.margin)
        companies = list(judge.companies)
        ranked = sorted(companies[place].peers, key=lambda peer: (figures[peer].worth or ZERO).value)
        left_out = max(len(ranked) - MOST_PEERS + 1, 0) // 2
        companies[place] = replace(
            companies[place], peers=ranked[left_out : len(ranked) - left_out], rivals=[]
        )
        return replace(judge, companies=companies)


def _lead(trials: TrialResults, place: int) -> Estimate | None:
    worth, typical = trials.figures[place].worth, trials.judgements[place].typical
    return beyond(worth, typical) if worth and typical else None


def _noise(figures: Figures) -> float:
    return figures.worth.half_width if figures.worth else 0.0
