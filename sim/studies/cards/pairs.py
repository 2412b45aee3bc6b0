"""Finds pairs that are worth clearly more together: a screen of all pairs, and then a test on fresh deals."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy import sparse

from sim.analysis.estimates import ALPHA, ZERO, Estimate
from sim.analysis.ratios import Ratios, bonus_of_odds, interaction
from sim.engine.steering import order_for
from sim.engine.variant import Variant
from sim.kernel.events import Event
from sim.kernel.steering import Steer
from sim.model.scoring import Unit
from sim.studies.cards import choices
from sim.studies.cards.events import of_kind, real_choices
from sim.studies.cards.orders import under
from sim.studies.cards.pair_screens import likeliest_pairs, luckiest_pairs
from sim.studies.cards.players import with_slips
from sim.studies.cards.subjects import Subject
from sim.studies.cards.tallies import Targets
from sim.studies.cards.trials import TrialResults
from sim.studies.cards.verdicts import Judge
from sim.studies.cards.ways import Method
from sim.studies.playing.batch import Batch, Played
from sim.studies.playing.step import Step

# The screen's part of the budget.
SCREENING = 0.35
# The screen's players choose at random this often, so that they try pairs which a good player has not found.
EXPLORING = 0.4
MOST_SCREENED_SEATS = 400_000
# More would narrow no interval that matters.
MOST_DEALS = 200_000
# Whether the seat takes each card of the pair.
_WAYS = ((True, True), (True, False), (False, True), (False, False))
CONTRASTS = 5
_TAKINGS = (Event.TAKEN, Event.PLAYED)


@dataclass(frozen=True)
class Pair:
    cards: tuple[str, str]
    # How much more the two are worth together than the sum of each alone.
    bonus: Estimate
    # Whether it takes holding both back, and then playing them in this order.
    is_held_back: bool = False


@dataclass(frozen=True)
class Suspects:
    """Pairs of cards' numbers that are tested whatever the screen shows."""

    asked: Sequence[tuple[int, int]] = ()
    planned: Sequence[tuple[int, int]] = ()


@dataclass(frozen=True)
class PairTests:
    """The confirmed pairs, best first; those that were asked about in vain; and how many were tested."""

    confirmed: list[Pair] = field(default_factory=list)
    unconfirmed: list[tuple[str, str]] = field(default_factory=list)
    count: int = 0


def method_of_pairs(judge: Judge) -> Method | None:
    """The way in which most cards are come by, if two are."""
    methods = Counter(
        own.method for own in _cards(judge) for _ in own.targets if own.method in ("choice", "deal")
    )
    if not methods or methods.most_common(1)[0][1] < 2:
        return None
    return "choice" if methods["choice"] >= methods["deal"] else "deal"


def _cards(judge: Judge) -> list[Subject]:
    """Without a method, a subject is left out."""
    return [
        replace(own, method=None) if own.is_a_group or own.is_an_action else own for own in judge.subjects
    ]


def pairs_of_choices(variant: Variant, judge: Judge, suspects: Suspects, step: Step) -> PairTests:
    targets = Targets(_cards(judge), "choice")
    screened = _screen_choices(with_slips(variant, EXPLORING), targets, step.step("screen", SCREENING))
    candidates, testing = _with_suspects(screened, suspects, targets), step.step("test")
    bonuses = _test_choices(variant, targets, candidates, testing) if candidates else []
    return _tested(
        judge, targets, dict(zip(candidates, bonuses, strict=True)) if testing.budget.games else {}, suspects
    )


def pairs_of_deals(
    trials: TrialResults,
    judge: Judge,
    suspects: Suspects,
    held_back: Mapping[tuple[int, int], Estimate | None],
) -> PairTests:
    """Some of the verdicts' games screen the pairs, and the others test the likeliest.

    `held_back` is what `combos` has found.
    """
    targets, parts = (
        Targets(judge.subjects, "deal"),
        [own for tally in trials.by_witness for own in tally.hands],
    )
    if not parts:
        return _tested(judge, targets, {}, suspects)
    payoffs = np.concatenate([own.payoffs for own in parts])
    held, surplus = (
        sparse.vstack([getattr(own, name) for own in parts], "csc") for name in ("held", "surplus")
    )
    by_seat = sparse.block_diag([own.by_seat for own in parts], "csr")
    is_screening = np.arange(len(payoffs)) * SCREENING % 1 < SCREENING
    screening, testing = (
        np.flatnonzero(np.repeat(own, payoffs.shape[1])) for own in (is_screening, ~is_screening)
    )
    screened = luckiest_pairs(held, surplus, by_seat[screening], payoffs[is_screening].ravel())
    candidates, results = _with_suspects(screened, suspects, targets), payoffs[~is_screening]
    by_seat = by_seat[testing]

    def bonus(pair: tuple[int, int]) -> Estimate | None:
        copies, surpluses = (own[:, list(pair)].toarray() for own in (held, surplus))
        luck = by_seat @ surpluses
        # Within one packet the product of two lucks does not average zero, but what is put in its place does.
        within = copies.prod(axis=1) - (copies - surpluses).prod(axis=1) - surpluses.prod(axis=1)
        lucks = np.column_stack([luck, luck.prod(axis=1) + by_seat @ within]).reshape(*results.shape, 3)
        amounts, has_odds = (
            (by_seat @ copies).reshape(*results.shape, 2),
            trials.variant.scoring.unit.has_odds,
        )
        return interaction(results, amounts, lucks, ALPHA / len(candidates), has_odds)

    bonuses = {pair: bonus(pair) for pair in candidates}
    places = _places_of_cards(targets)
    for (first, second), own in held_back.items():
        if own and own.low > judge.margin:
            bonuses.pop((places[second], places[first]), None)
        if own or (places[first], places[second]) not in bonuses:
            bonuses[places[first], places[second]] = own
    found, shown = _tested(judge, targets, bonuses, suspects), list(held_back.values())
    return replace(
        found, confirmed=[replace(own, is_held_back=own.bonus in shown) for own in found.confirmed]
    )


def _places_of_cards(targets: Targets) -> dict[int, int]:
    return {name: place for place, target in enumerate(targets.all) for name in target.names}


def _with_suspects(
    screened: Sequence[tuple[int, int]], suspects: Suspects, targets: Targets
) -> list[tuple[int, int]]:
    places = _places_of_cards(targets)
    named = [
        (places[a], places[b]) for a, b in (*suspects.asked, *suspects.planned) if a in places and b in places
    ]
    return list(dict.fromkeys((min(pair), max(pair)) for pair in (*named, *screened) if pair[0] != pair[1]))


def _tested(
    judge: Judge, targets: Targets, bonuses: Mapping[tuple[int, int], Estimate | None], suspects: Suspects
) -> PairTests:
    names = {
        card: name
        for own in judge.subjects
        if not own.is_a_group
        for card, name in zip(own.cards, own.names, strict=False)
    }
    found = {
        (targets.all[first].names, targets.all[second].names): bonus
        for (first, second), bonus in bonuses.items()
        if bonus and bonus.low > judge.margin
    }
    pairs = [Pair((names[first[0]], names[second[0]]), bonus) for (first, second), bonus in found.items()]
    unconfirmed = [
        (names[a], names[b])
        for a, b in suspects.asked
        if not any({a, b} <= {*first, *second} for first, second in found)
    ]
    return PairTests(sorted(pairs, key=lambda pair: -pair.bonus.value), unconfirmed, len(bonuses))


def _held(played: Played, targets: Targets, gotten: np.ndarray) -> Any:
    """By [game and seat, target]: whether one of these events gave it to the seat."""
    events, own = targets.meant(gotten)
    seats = (events["game"] - played.first) * played.payoffs.shape[1] + events["seat"]
    return sparse.csr_array(
        (np.ones(len(own)), (seats, own)), (played.payoffs.size, len(targets.all))
    ).minimum(1)


def _screen_choices(variant: Variant, targets: Targets, step: Step) -> list[tuple[int, int]]:
    def work(batch: Batch) -> tuple[Any, np.ndarray]:
        played = batch.play(variant, choices.EVENTS)
        return _held(played, targets, real_choices(played.events)), played.payoffs.ravel()

    def is_enough(parts: list[tuple[Any, np.ndarray]]) -> bool:
        return sum(len(payoffs) for _, payoffs in parts) > MOST_SCREENED_SEATS

    if not (parts := step.gather([variant], work, is_enough)):
        return []
    return likeliest_pairs(
        sparse.vstack([own for own, _ in parts], "csc"), np.concatenate([own for _, own in parts])
    )


def _test_choices(
    variant: Variant, targets: Targets, pairs: Sequence[tuple[int, int]], step: Step
) -> list[Estimate | None]:
    """One seat plays each deal four ways: taking both, either alone, and neither."""
    seat_by_game = np.repeat(np.arange(variant.players), variant.games_a_deal)

    def ways(pair: tuple[int, int]) -> Iterator[Variant]:
        for takes in _WAYS:
            steers = [Steer.TAKE_AT_ONCE if own else Steer.NEVER_TAKE for own in takes]
            aims = [(steer, targets.all[target]) for steer, target in zip(steers, pair, strict=True)]
            yield under(variant, np.array([order_for(1 << seat, *aims) for seat in seat_by_game.tolist()]))

    ways_by_pair = {pair: list(ways(pair)) for pair in pairs}

    def contrasts(pair: tuple[int, int], batch: Batch) -> Ratios:
        """A game counts only if the seat did as told in all four. It may have had to take a barred card."""
        games = np.arange(len(batch.deals) * variant.games_a_deal)
        seats = seat_by_game[(batch.deals.start * variant.games_a_deal + games) % len(seat_by_game)]
        results, has_obeyed = [], np.ones(len(games), bool)
        for way, takes in zip(ways_by_pair[pair], _WAYS, strict=True):
            played = batch.play(way, _TAKINGS)
            held = _held(played, targets, of_kind(played.events, *_TAKINGS))[games * variant.players + seats]
            has_obeyed &= (held[:, list(pair)].toarray() == takes).all(axis=1)
            results.append(played.payoffs[games, seats])
        return contrasts_of(np.array(results), has_obeyed, variant.games_a_deal)

    def work(batch: Batch) -> list[Ratios]:
        return [contrasts(pair, batch) for pair in pairs]

    totals = [Ratios.empty(CONTRASTS)] * len(pairs)
    for found in step.play([way for own in ways_by_pair.values() for way in own], work):
        totals = [sum(own, total) for total, *own in zip(totals, *found, strict=True)]
        if step.budget.games > 4 * len(pairs) * MOST_DEALS:
            break
    return [bonus_of(own, variant.scoring.unit, ALPHA / len(pairs)) for own in totals]


def contrasts_of(results: np.ndarray, counts: np.ndarray, games_a_deal: int) -> Ratios:
    """The bonus; how far taking both is ahead of each of the other three ways; and the result of both.

    `results` is by [way, game], in the order of the ways, and `counts` says which games count.
    """
    both, first, second, neither = results
    gains = np.column_stack(
        [both - first - second + neither, both - first, both - second, both - neither, both]
    )
    weights = np.repeat(counts[:, None], CONTRASTS, 1).astype(float)
    return Ratios.of(*(own.reshape(-1, games_a_deal, CONTRASTS).sum(1) for own in (gains * weights, weights)))


def bonus_of(contrasts: Ratios, unit: Unit, alpha: float) -> Estimate | None:
    leads = [contrasts.mean(way, unit.span) or ZERO for way in (1, 2, 3)]
    # Two harmful cards cannot lose a game twice, so together must also beat each of the other ways.
    if not (all(lead.low > 0 for lead in leads) and (bonus := contrasts.mean(0, 2 * unit.span, alpha))):
        return None
    first, second, neither = ((contrasts.value(4) or 0.0) - lead.value for lead in leads)
    return None if unit.has_odds and bonus.low <= bonus_of_odds(neither, first, second) else bonus
