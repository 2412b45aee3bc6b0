"""Tries the poor cards with a player who collects them, since a set may pay where one card does not.

The sheet need not show that: the rules may give a bonus for three cards of one cost.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sim.analysis.estimates import ALPHA, bounded_mean_of_sample
from sim.engine.steering import Target, order_for
from sim.engine.variant import Variant
from sim.kernel import steering
from sim.kernel.steering import MOST_NAMES, Steer
from sim.studies.cards.orders import under
from sim.studies.cards.subjects import Subject
from sim.studies.cards.trials import TrialResults
from sim.studies.cards.verdicts import FLAGS, Judge, Judgement
from sim.studies.playing.batch import Batch
from sim.studies.playing.step import Step

# How many cards a collector takes before it goes back to its own ways.
SIZES = (2, 3, 4, 6)
# The part of a card's games that picks its best collector. Fresh deals then test that one.
SCREENING = 0.6
# For each order. A card that would get fewer than the fewest is not tried.
FEWEST_DEALS, SCREENING_DEALS, TESTING_DEALS = 8, 200, 2_000


@dataclass(frozen=True)
class _Collection:
    # The poor card comes first.
    members: Sequence[Subject]
    size: int

    def order(self, without: Sequence[Subject] = ()) -> np.ndarray:
        wanted = [own for own in self.members if own not in without]
        barred = [(Steer.NEVER_TAKE, _target_of(without))] if without else []
        taken = [(Steer.TAKE_AT_ONCE, replace(_target_of(wanted), times=self.size))] if wanted else []
        return order_for(0, *barred, *taken)


def _target_of(members: Sequence[Subject]) -> Target:
    numbers = [number for own in members for number in own.cards]
    return replace(members[0].targets[0], names=tuple(numbers[:MOST_NAMES]))


def worth_collecting(trials: TrialResults, judge: Judge, step: Step) -> set[int]:
    """Of the chosen cards that are flagged as poor or may yet be, those that a collector does well with."""
    judged, subjects = trials.judgements, judge.subjects
    poor = [
        place
        for place, found in judged.items()
        if subjects[place].method == "choice"
        and subjects[place].cards
        and found.poor_flags
        and trials.figures[place].worth
    ]
    # One that is left open for some other reason than the want of games will get no flag by its figures.
    places = [place for place in poor if judged[place].verdict in FLAGS or not judged[place].reason]
    places.sort(key=lambda place: judged[place].verdict not in FLAGS)
    found = set()
    for done, place in enumerate(places):
        # The flagged ones come first, and must not go without games for the sake of a long list of others.
        share = 1 / min(len(places) - done, 1 + sum(judged[own].verdict in FLAGS for own in places[done:]))
        trial = step.step(subjects[place].name, share)
        collections = [
            _Collection(members, size) for members in _sets_with(place, poor, judge) for size in SIZES
        ]
        if best := _most_promising(
            collections, trials.variant, judge.margin, trial.step("screen", SCREENING)
        ):
            weaklings = [own for own in best.members if own in (subjects[other] for other in poor)]
            if _pays(best, weaklings, trials.variant, judge.margin, trial.step("test")):
                found.add(place)
    return found


def _sets_with(place: int, poor: Sequence[int], judge: Judge) -> Iterator[list[Subject]]:
    """Its own copies, all the poor cards, and those that share its cost or one of its cells."""

    def traits(own: Subject) -> list[object]:
        return [("cost", own.cost), *own.numbers.items(), *sorted(own.marks, key=repr)]

    subjects = judge.subjects
    others = [own for own in judge.profiles[place].field if own != place and subjects[own].cards]
    # An order names only a few cards, and a player needs no order to take the good ones.
    others.sort(key=lambda own: own not in poor)
    sharing = ([own for own in others if trait in traits(subjects[own])] for trait in traits(subjects[place]))
    sets = [[], [own for own in others if own in poor], *(own for own in sharing if own != others)]
    for mates in dict.fromkeys(tuple(own[: MOST_NAMES - 1]) for own in sets):
        yield [subjects[own] for own in (place, *mates)]


def _most_promising(
    collections: Sequence[_Collection], variant: Variant, margin: float, step: Step
) -> _Collection | None:
    """None if even that one seems to lose two margins."""
    orders = [order_for(0), *(own.order() for own in collections)]
    if (payoffs := _payoffs(orders, variant, SCREENING_DEALS, step)) is None:
        return None
    free, *collecting = payoffs.mean(axis=1)
    return collections[int(np.argmax(collecting))] if max(collecting) > free - 2 * margin else None


def _pays(best: _Collection, poor: Sequence[Subject], variant: Variant, margin: float, step: Step) -> bool:
    """Whether the collector holds its own, owes that to the poor cards, and loses little by the first.

    It need not gain by the first, since the set's other poor cards may stand in for it.
    """
    orders = [best.order(), order_for(0), best.order(without=poor), best.order(without=poor[:1])]
    if (payoffs := _payoffs(orders, variant, TESTING_DEALS, step)) is None:
        return False
    over_free, by_the_poor, by_the_first = (
        bounded_mean_of_sample(payoffs[0] - own, variant.scoring.unit.span, ALPHA) for own in payoffs[1:]
    )
    return over_free.value > -margin / 2 and by_the_poor.low > 0 and by_the_first.value > -margin / 2


def _payoffs(
    orders: Sequence[np.ndarray], variant: Variant, most_deals: int, step: Step
) -> np.ndarray | None:
    """By [order, deal], of one seat that is under the order. None if too few games fit."""
    games_a_deal = variant.games_a_deal

    def work(batch: Batch) -> np.ndarray:
        games = np.arange(batch.deals.start * games_a_deal, batch.deals.stop * games_a_deal)
        seats = np.tile(games // games_a_deal % variant.players, len(orders))
        given = np.repeat(orders, len(games), axis=0)
        given[:, steering.SEATS] = 1 << seats
        payoffs = batch.play_again(under(variant, given), np.tile(games, len(orders)))
        return payoffs[np.arange(len(seats)), seats].reshape(len(orders), -1, games_a_deal).mean(axis=2)

    variants = [variant] * len(orders)
    if step.games_left(variants) < FEWEST_DEALS * games_a_deal:
        return None
    parts = [part for found in step.play(variants, work, range(most_deals), FEWEST_DEALS) for part in found]
    return np.hstack(parts) if parts else None


def after_collecting(found: Judgement) -> Judgement:
    """For one that is worth collecting. The set may even be too good, so it is not called fine."""
    return found.left_open("collected", *found.poor_flags) if found.poor_flags else found
