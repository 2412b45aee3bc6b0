"""Runs every subject's experiment, and spends the later games on those that are still undecided."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sim.analysis.estimates import ALPHA
from sim.analysis.stalls import are_too_many
from sim.engine.variant import Variant
from sim.model.game import STALLED
from sim.studies.cards import choices, dealing, swings
from sim.studies.cards.figures import POOLED, Figures, Pooling, figures_of
from sim.studies.cards.lots import Lottery
from sim.studies.cards.survey import Survey
from sim.studies.cards.tallies import BatchCases, Tally, Targets
from sim.studies.cards.verdicts import Judge, Judgement
from sim.studies.cards.ways import Method
from sim.studies.cards.witnesses import Witness, pooled, training_errors
from sim.studies.playing.batch import Batch
from sim.studies.playing.step import ALL_DEALS, Step

# The figures are looked at when so much of the budget is spent, and at its end. Each look has its part of
# the error rate.
EARLY_LOOKS = (1 / 16, 1 / 4, 1 / 2)
# As parts of the margin: a decided subject is still tried until its interval is this narrow, and an undecided
# one no longer once it is narrower than the second.
NARROW_ENOUGH, NARROWEST = 0.4, 0.1
# Where some targets are seldom on offer, the others are tried less often, but a game gives about so many
# trials.
TRIALS_A_GAME = 3.0
# Where lots steer the games, one deal in so many is still played freely, and then again for single cards.
DEALS_BY_LOT = 12

# More games do not settle what is left open for any other reason than these.
_WANT_OF_GAMES = ("", "players differ", "too rare", "never met", "common", "scarce")

_EVENTS: dict[Method, Sequence[int]] = {
    "choice": choices.EVENTS,
    "deal": dealing.EVENTS,
    "turn-up": swings.EVENTS,
}


@dataclass(frozen=True)
class TrialResults:
    variant: Variant
    # Of the deals on which they were played.
    seed: int
    tally: Tally
    figures: list[Figures]
    # For the subjects that were asked about.
    judgements: dict[int, Judgement]
    # The error rate of each interval.
    alpha: float
    # Each witness's own tally, all of which `tally` pools; and figures that cover the deals alone.
    by_witness: Sequence[Tally]
    by_deals: list[Figures]


def error_rate(subjects: int, looks: int = len(EARLY_LOOKS) + 1) -> float:
    """It is divided among the looks, the two measures (worth and loss) and the subjects."""
    return ALPHA / (looks * 2 * max(subjects, 1))


def run_trials(
    variant: Variant,
    surveyed: Survey,
    judge: Judge,
    step: Step,
    asked: Sequence[int] | None = None,
    taken_as: Sequence[Figures] | None = None,
    looks: Sequence[float] = EARLY_LOOKS,
    alpha: float | None = None,
    earlier: TrialResults | None = None,
    witnesses: Sequence[Witness] = (),
) -> TrialResults:
    """Judge the `asked` subjects, or all. With `taken_as`, how often each is taken is read from there.

    Trials that go on from `earlier` ones take the further deals of their seed. They spend all of a budget of
    games, even if every card is decided. `witnesses` share the deals among them, in place of the variant's
    player, who must be their first.
    """
    step = replace(step, seed=earlier.seed) if earlier else step
    subjects, budget = judge.subjects, step.budget
    asked = range(len(subjects)) if asked is None else asked
    rate = earlier.alpha if earlier else alpha or error_rate(len(asked), len(looks) + 1)
    witnesses = witnesses or [Witness(variant, is_training=False)]
    tallies = earlier.by_witness if earlier else [Tally(len(subjects)) for _ in witnesses]
    reader = _Reader(variant, step.seed, judge, asked, rate, witnesses, taken_as)
    targets = {
        method: Targets(subjects, method)
        for method in _EVENTS
        if any(subjects[place].method == method for place in asked)
    }

    def to_try(trials: TrialResults) -> set[int]:
        return _still_wanted(trials, judge) or (set(asked) if earlier and budget.counts_games else set())

    def experiments_on(tried: set[int]) -> _Experiments:
        chosen = targets.get("choice")
        chances, lottery = _chances(chosen, tried, surveyed), Lottery.of(chosen, tried, surveyed)
        return _Experiments(surveyed, [own.yardsticks for own in judge.profiles], targets, chances, lottery)

    def work(batch: Batch) -> list[Tally]:
        return experiments.play(witnesses, batch, most_a_batch)

    if not (tried := to_try(earlier) if earlier else set(asked)):
        return reader.results(tallies)
    experiments, most_a_batch = experiments_on(tried), step.games_left([variant]) / step.batches_a_round
    first_deal = sum(tally.games + tally.games_by_lot for tally in tallies) // variant.games_a_deal
    for found in step.play([variant], work, ALL_DEALS[first_deal:]):
        for parts in found:
            for tally, own in zip(tallies, parts, strict=True):
                tally.take_in(own)
        if looks and looks[0] <= budget.used < 1:
            looks = [later for later in looks if later > budget.used]
            if not (tried := to_try(trials := reader.results(tallies))):
                return trials
            experiments = experiments_on(tried)
        most_a_batch = step.games_left([variant]) / step.batches_a_round
    return reader.results(tallies)


@dataclass(frozen=True)
class _Experiments:
    """From deals to tallies. It is sent to the workers, and so changes nothing."""

    surveyed: Survey
    yardsticks: Sequence[frozenset[int]]
    targets: Mapping[Method, Targets]
    # As `_chances` gives them.
    chances: np.ndarray
    lottery: Lottery | None

    def play(self, witnesses: Sequence[Witness], batch: Batch, most_games: float) -> list[Tally]:
        """A tally for each witness, who share the deals."""
        found = []
        for witness, part in zip(witnesses, batch.split(len(witnesses)), strict=True):
            its_games = most_games * len(part.deals) / len(batch.deals)
            empty = Tally(len(self.surveyed.subjects))
            found.append(self._play_part(witness.variant, part, its_games) if part.deals else empty)
            batch.take_in(part)
        return found

    def _play_part(self, players: Variant, batch: Batch, most_games: float) -> Tally:
        if not self.lottery or len(batch.deals) == 1:
            return self._play_freely(players, batch, most_games)
        count = -(-len(batch.deals) // DEALS_BY_LOT)
        free, by_lot = (
            Batch(batch.seed, batch.mode, own) for own in (batch.deals[:count], batch.deals[count:])
        )
        own = self._play_freely(players, free, most_games - len(by_lot.deals) * players.games_a_deal)
        self.lottery.play(players, by_lot, self.surveyed, own, self.targets.get("deal"))
        own.games_by_lot = by_lot.games
        batch.take_in(free)
        batch.take_in(by_lot)
        return own

    def _play_freely(self, players: Variant, batch: Batch, most_games: float) -> Tally:
        played = batch.play(players, [kind for method in self.targets for kind in _EVENTS[method]])
        games, stalled = len(played.rows), int((played.rows["ending"] == STALLED).sum())
        own = Tally(len(self.surveyed.subjects), games=games, stalled=stalled)
        sheets = {method: BatchCases(played, targets, own) for method, targets in self.targets.items()}
        if "choice" in sheets:
            choices.try_choices(batch, sheets["choice"], self.chances, most_games - games, self.yardsticks)
        if "deal" in sheets:
            own.hands.append(dealing.read_deals(sheets["deal"], batch.seed, self.surveyed))
        if "turn-up" in sheets:
            swings.read_swings(sheets["turn-up"])
        return own


@dataclass(frozen=True)
class _Reader:
    """From tallies to verdicts. `run_trials` explains the fields."""

    variant: Variant
    seed: int
    judge: Judge
    asked: Sequence[int]
    alpha: float
    witnesses: Sequence[Witness]
    taken_as: Sequence[Figures] | None

    def results(self, tallies: Sequence[Tally]) -> TrialResults:
        subjects, span = self.judge.subjects, self.variant.scoring.unit.span
        tally = pooled(tallies, self.witnesses)
        by_deals = figures_of(tally, subjects, span, self.alpha)

        def pooled_with(errors: dict[str, np.ndarray]) -> list[Figures]:
            return Pooling(subjects, tally, errors, self.judge.margin, span, self.alpha).of(by_deals)

        figures = pooled_with({name: training_errors(name, tallies, self.witnesses, span) for name in POOLED})
        judgements = self._judged(figures, tally, self.asked)
        unsure = [
            place for place, own in judgements.items() if (own.verdict, own.reason) == ("undecided", "")
        ]
        if unsure and len(self.witnesses) > 1:
            if_agreed = pooled_with(dict.fromkeys(POOLED, np.zeros(len(subjects))))
            judgements |= {
                place: replace(judgements[place], reason="players differ")
                for place, found in self._judged(if_agreed, tally, unsure).items()
                if found.verdict != "undecided"
            }
        return TrialResults(
            self.variant, self.seed, tally, figures, judgements, self.alpha, tallies, by_deals
        )

    def _judged(
        self, figures: Sequence[Figures], tally: Tally, places: Sequence[int]
    ) -> dict[int, Judgement]:
        judge, span = self.judge, self.variant.scoring.unit.span
        if self.taken_as:
            figures = [
                replace(own, taken=other.taken or own.taken, is_taken_at_once=other.is_taken_at_once)
                for own, other in zip(figures, self.taken_as, strict=True)
            ]
        if are_too_many(stalls := tally.stalls):
            figures, judge = [own.despite(stalls, span) for own in figures], replace(judge, flaw="stalls")
        return judge.judgements(places, figures, tally.games)


def _still_wanted(trials: TrialResults, judge: Judge) -> set[int]:
    """The subjects that more games should be spent on."""

    def width(place: int) -> float:
        """The interval's half-width in margins. A swing has no margin, so a tenth of its value serves."""
        worth = trials.by_deals[place].worth
        if worth is None:
            return math.inf
        is_swing = judge.subjects[place].method == "turn-up"
        return worth.half_width / (max(worth.value, 1e-9) / 10 if is_swing else judge.margin)

    wanted = set()
    for place, found in trials.judgements.items():
        is_out_of_reach = found.reason == "never met" and (found.verdict == "dead" or found.may_be)
        if is_out_of_reach or found.reason in ("no experiment", "not random"):
            continue
        if found.verdict == "undecided" and found.reason in _WANT_OF_GAMES:
            if width(place) > NARROWEST:
                wanted.update([place, *judge.profiles[place].yardsticks])
        # Where one card is asked about, as for a fix, its verdict is all that is wanted.
        elif len(trials.judgements) > 1 and width(place) > NARROW_ENOUGH:
            wanted.add(place)
    return wanted


def _chances(targets: Targets | None, tried: set[int], surveyed: Survey) -> np.ndarray:
    """For each target, the share of its first offers to try, so that subjects get about as many trials."""
    if targets is None:
        return np.zeros(0)
    # A target that is chosen belongs to just one subject.
    subject_of, players = targets.members.indices, len(surveyed.usual_payoffs)
    is_tried = np.isin(subject_of, list(tried))
    offers = [
        (surveyed.tally["met"].value(s) or 0) * players * len(surveyed.subjects[s].targets)
        for s in subject_of
    ]
    rates = np.maximum(offers, 1e-9)
    enough = max(rates[is_tried].min(initial=np.inf), TRIALS_A_GAME / max(len(set(subject_of[is_tried])), 1))
    return is_tried * np.minimum(enough / rates, 1.0)
