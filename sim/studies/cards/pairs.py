"""Finds pairs that are worth clearly more together: a screen of all pairs, and then a test on fresh deals."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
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
from sim.studies.cards import choices, dealing
from sim.studies.cards.events import of_kind, real_choices
from sim.studies.cards.orders import under
from sim.studies.cards.players import with_slips
from sim.studies.cards.tallies import Targets
from sim.studies.cards.verdicts import Judge
from sim.studies.cards.ways import Method
from sim.studies.playing.batch import Batch, Played
from sim.studies.playing.step import Step

# The screen's part of the budget.
SCREENING = 0.35
# The screen's players choose at random this often, so that they try pairs which a good player has not found.
EXPLORING = 0.4
MOST_SCREENED, MOST_SCREENED_SEATS = 1_000, 400_000
# A pair is tested only if the screen shows it so many standard errors above nothing.
MOST_TESTED, LEAST_SIGNAL = 6, 2.0
# More would narrow no interval that matters.
MOST_DEALS = 200_000
# Whether the seat takes each card of the pair.
_WAYS = ((True, True), (True, False), (False, True), (False, False))
_CONTRASTS = 5
_TAKINGS = (Event.TAKEN, Event.PLAYED)


@dataclass(frozen=True)
class Pair:
    cards: tuple[str, str]
    # How much more the two are worth together than the sum of each alone.
    bonus: Estimate


def find_pairs(variant: Variant, judge: Judge, step: Step) -> tuple[list[Pair], int]:
    """The confirmed pairs, best first, and how many were tested."""
    # Without a method, a subject is left out.
    subjects = [
        replace(own, method=None) if own.is_a_group or own.is_an_action or company.is_staple else own
        for own, company in zip(judge.subjects, judge.companies, strict=True)
    ]
    methods = Counter(own.method for own in subjects for _ in own.targets if own.method in ("choice", "deal"))
    if not methods or methods.most_common(1)[0][1] < 2:
        return [], 0
    method: Method = "choice" if methods["choice"] >= methods["deal"] else "deal"
    targets = Targets(subjects, method)
    explorers = with_slips(variant, EXPLORING if method == "choice" else 0.0)
    candidates = _screen(explorers, targets, method, step.step("screen", SCREENING))
    if not candidates:
        return [], 0
    testing, alpha = step.step("test"), ALPHA / len(candidates)
    test = _test_choices if method == "choice" else _test_deals
    bonuses = test(variant, targets, candidates, testing, alpha)
    names = {
        card: name
        for own in judge.subjects
        if not own.is_a_group
        for card, name in zip(own.cards, own.names, strict=False)
    }
    found = [
        Pair((names[targets.all[first].names[0]], names[targets.all[second].names[0]]), bonus)
        for (first, second), bonus in zip(candidates, bonuses, strict=True)
        if bonus and bonus.low > judge.margin
    ]
    return sorted(found, key=lambda pair: -pair.bonus.value), len(candidates) if testing.budget.games else 0


def _held(played: Played, targets: Targets, gotten: np.ndarray) -> Any:
    """By [game and seat, target]: whether one of these events gave it to the seat."""
    events, own = targets.meant(gotten)
    seats = (events["game"] - played.first) * played.payoffs.shape[1] + events["seat"]
    return sparse.csr_array(
        (np.ones(len(own)), (seats, own)), (played.payoffs.size, len(targets.all))
    ).minimum(1)


def _screen(variant: Variant, targets: Targets, method: Method, step: Step) -> list[tuple[int, int]]:
    """The pairs whose holders do better than each card alone explains. The pair need not be the cause."""

    def work(batch: Batch) -> tuple[Any, np.ndarray]:
        played = batch.play(variant, choices.EVENTS if method == "choice" else dealing.EVENTS)
        gotten = real_choices(played.events) if method == "choice" else of_kind(played.events, Event.DEALT)
        return _held(played, targets, gotten), played.payoffs.ravel()

    def is_enough(parts: list[tuple[Any, np.ndarray]]) -> bool:
        return sum(len(payoffs) for _, payoffs in parts) > MOST_SCREENED_SEATS

    if not (parts := step.gather([variant], work, is_enough)):
        return []
    held, payoffs = sparse.vstack([own for own, _ in parts], "csc"), np.concatenate([own for _, own in parts])
    commonest = np.sort(np.argsort(-held.sum(axis=0), kind="stable")[:MOST_SCREENED])
    signals = _signals(held[:, commonest], payoffs)
    best = np.argsort(-signals, axis=None, kind="stable")[:MOST_TESTED]
    pairs = zip(*np.unravel_index(best, signals.shape), strict=True)
    return [(int(commonest[a]), int(commonest[b])) for a, b in pairs if signals[a, b] > LEAST_SIGNAL]


def _signals(held: Any, payoffs: np.ndarray) -> np.ndarray:
    """By [target, later target]: what the holders of both gain beyond the two alone, in standard errors.

    A ridge regression gives each target's own effect. A pair's signal is the sum of its holders' residuals.
    """
    shares, gains = held.mean(axis=0), payoffs - payoffs.mean()
    spreads = (held.T @ held).toarray() - len(gains) * np.outer(shares, shares)
    effects = np.linalg.solve(spreads + np.eye(len(shares)), held.T @ gains)
    residuals = gains - held @ effects + shares @ effects
    variance_of_held = shares * (1 - shares)
    variances = len(gains) * residuals.var() * np.outer(variance_of_held, variance_of_held)
    return np.triu((held.T @ (held * residuals[:, None])).toarray() / np.sqrt(variances + 1e-9), 1)


def _test_choices(
    variant: Variant, targets: Targets, pairs: Sequence[tuple[int, int]], step: Step, alpha: float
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
        """The bonus; how far taking both is ahead of each of the other three ways; and the result of both.

        A game counts only if the seat did as it was told in all four. It may have had to take a barred card.
        """
        games = np.arange(len(batch.deals) * variant.games_a_deal)
        seats = seat_by_game[(batch.deals.start * variant.games_a_deal + games) % len(seat_by_game)]
        results, has_obeyed = [], np.ones(len(games), bool)
        for way, takes in zip(ways_by_pair[pair], _WAYS, strict=True):
            played = batch.play(way, _TAKINGS)
            held = _held(played, targets, of_kind(played.events, *_TAKINGS))[games * variant.players + seats]
            has_obeyed &= (held[:, list(pair)].toarray() == takes).all(axis=1)
            results.append(played.payoffs[games, seats])
        both, first, second, neither = results
        gains = np.column_stack(
            [both - first - second + neither, both - first, both - second, both - neither, both]
        )
        counts = np.repeat(has_obeyed[:, None], _CONTRASTS, 1).astype(float)
        by_deal = (own.reshape(len(batch.deals), -1, _CONTRASTS).sum(1) for own in (gains * counts, counts))
        return Ratios.of(*by_deal)

    def work(batch: Batch) -> list[Ratios]:
        return [contrasts(pair, batch) for pair in pairs]

    totals = [Ratios.empty(_CONTRASTS)] * len(pairs)
    for found in step.play([way for own in ways_by_pair.values() for way in own], work):
        totals = [sum(own, total) for total, *own in zip(totals, *found, strict=True)]
        if step.budget.games > 4 * len(pairs) * MOST_DEALS:
            break
    return [_bonus_of(own, variant.scoring.unit, alpha) for own in totals]


def _bonus_of(contrasts: Ratios, unit: Unit, alpha: float) -> Estimate | None:
    leads = [contrasts.mean(way, unit.span) or ZERO for way in (1, 2, 3)]
    # Two harmful cards cannot lose a game twice, so together must also beat each of the other ways.
    if not (all(lead.low > 0 for lead in leads) and (bonus := contrasts.mean(0, 2 * unit.span, alpha))):
        return None
    first, second, neither = ((contrasts.value(4) or 0.0) - lead.value for lead in leads)
    return None if unit.has_odds and bonus.low <= bonus_of_odds(neither, first, second) else bonus


def _test_deals(
    variant: Variant, targets: Targets, pairs: Sequence[tuple[int, int]], step: Step, alpha: float
) -> list[Estimate | None]:
    """The luck of the deal decides who holds both."""
    wanted = [target for pair in pairs for target in pair]

    def work(batch: Batch) -> np.ndarray:
        played = batch.play(variant, dealing.EVENTS)
        packets = dealing.packets_of(played, targets, batch.seed)
        by_seat = packets.by_seat(played)
        columns = [(by_seat @ own[:, wanted]).toarray() for own in (packets.held, packets.surplus)]
        found = np.column_stack([played.payoffs.ravel(), *columns]).astype(np.float32)
        return found.reshape(len(batch.deals), -1, found.shape[1])

    parts = step.gather([variant], work, lambda parts: sum(map(len, parts)) > MOST_DEALS)
    if not parts:
        return [None] * len(pairs)
    # By [deal, seat, column]: the payoff, then the copies held of each wanted target, then their surpluses.
    data = np.concatenate(parts)
    held, surplus = np.split(data[..., 1:], 2, axis=-1)
    are_wins = variant.scoring.unit.has_odds
    return [
        interaction(data[..., 0], held[..., n : n + 2], surplus[..., n : n + 2], alpha, are_wins)
        for n in range(0, len(wanted), 2)
    ]
