"""The experiment for what is chosen: the same game is played with it taken at once, and with it barred."""

from collections.abc import Sequence

import numpy as np

from sim.engine.steering import order_for
from sim.kernel import steering
from sim.kernel.events import Event
from sim.kernel.steering import Steer
from sim.studies.cards.events import at_same_moment, of_kind, real_choices
from sim.studies.cards.orders import under
from sim.studies.cards.tallies import BatchCases
from sim.studies.playing.batch import Batch

EVENTS = (Event.OFFERED, Event.TAKEN, Event.PLAYED)


def count_offers(sheet: BatchCases) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Tally what was offered and taken. Returns each first offer, its target, and when that was taken."""
    events = sheet.played.events
    offers, chosen = of_kind(events, Event.OFFERED), real_choices(events)
    first_offers, targets, taken_at = sheet.add_use(offers, chosen)
    sheet.add("taken at once", first_offers["game"], targets, taken_at == first_offers["moment"])
    _count_picks(sheet, offers, chosen)
    return first_offers, targets, taken_at


def try_choices(
    batch: Batch,
    sheet: BatchCases,
    chances: np.ndarray,
    most_games: float,
    yardsticks: Sequence[frozenset[int]],
) -> None:
    """Each first offer of a target is tried with the target's chance.

    Nothing that happens after the offer decides whether it is tried, so the trials are a fair sample.
    `yardsticks` has, for each subject, the others over which its swap gain is measured.
    """
    first_offers, targets, taken_at = count_offers(sheet)
    luck = np.random.default_rng([batch.seed, sheet.played.first])
    is_tried = luck.random(len(targets)) < chances[targets]
    # A trial takes two games at most.
    if is_tried.sum() > most_games / 2:
        is_tried[luck.permutation(np.flatnonzero(is_tried))[max(int(most_games / 2), 0) :]] = False
    is_taken_at_once = taken_at == first_offers["moment"]
    takings, taken = first_offers[is_taken_at_once], targets[is_taken_at_once]
    tried, targets, taken_at = first_offers[is_tried], targets[is_tried], taken_at[is_tried]
    free, results = sheet.payoffs(tried), []
    # Where the free player did as it would be told, the game is already known.
    for steer, differs in (
        (Steer.TAKE_AT_ONCE, ~is_taken_at_once[is_tried]),
        (Steer.NEVER_TAKE, taken_at > 0),
    ):
        seats, payoffs = tried["seat"][differs], free.copy()
        wanted, places = np.unique(targets[differs], return_inverse=True)
        if len(wanted):
            orders = np.array([order_for(0, (steer, sheet.targets.all[target])) for target in wanted])[places]
            orders[:, steering.SEATS] = 1 << seats
            again = batch.play_again(under(sheet.variant, orders), tried["game"][differs])
            payoffs[differs] = again[np.arange(len(seats)), seats]
        results.append(payoffs)
    taking, barred = results
    sheet.add("worth", tried["game"], targets, taking - barred)
    sheet.add("barred loss", tried["game"], targets, free - barred)
    sheet.add("helped", tried["game"], targets, np.maximum(taking, free) > barred)
    sheet.keep_examples(tried, targets, taking - barred)
    if any(yardsticks):
        swaps, instead = at_same_moment(tried, takings)
        games, gains = tried["game"][swaps], (free - taking)[swaps]
        _count_swaps(sheet, games, targets[swaps], taken[instead], gains, chances, yardsticks)


def _count_swaps(
    sheet: BatchCases,
    games: np.ndarray,
    declined: np.ndarray,
    taken: np.ndarray,
    gains: np.ndarray,
    chances: np.ndarray,
    yardsticks: Sequence[frozenset[int]],
) -> None:
    """A case is the first offer of two targets, and what the player gains by the one that it prefers.

    It counts for that one and against the other, and as often whichever is preferred. So a card that is
    better in some positions, and as much worse in others, has no swap gain.
    """
    weights = np.minimum(chances[taken] / chances[declined], 1)
    subject_of = sheet.targets.members.indices
    cases = []
    for sign, own, other in ((1, taken, declined), (-1, declined, taken)):
        pairs = zip(subject_of[own].tolist(), subject_of[other].tolist(), strict=True)
        counts = np.array([rival in yardsticks[subject] for subject, rival in pairs], bool)
        cases.append((games[counts], own[counts], (sign * gains * weights)[counts], weights[counts]))
    sheet.add("swap gain", *map(np.concatenate, zip(*cases, strict=True)))


def _count_picks(sheet: BatchCases, offers: np.ndarray, chosen: np.ndarray) -> None:
    """A target that is on offer twice at one decision counts once."""
    (offers, offered), (chosen, picked) = sheet.targets.meant(offers), sheet.targets.meant(chosen)
    is_new_decision = (np.diff(offers["moment"], prepend=-1) != 0) | (
        np.diff(offers["game"], prepend=-1) != 0
    )
    _, once = np.unique(np.cumsum(is_new_decision) * len(sheet.targets.all) + offered, return_index=True)
    is_a_pick = np.repeat([False, True], [len(once), len(chosen)])
    games = np.concatenate([offers["game"][once], chosen["game"]])
    sheet.add("picked", games, np.concatenate([offered[once], picked]), is_a_pick, ~is_a_pick)
