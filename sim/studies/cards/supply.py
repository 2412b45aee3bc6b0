"""Finds the cards that are on offer more often than the others, or less, because of their copies.

A player who is barred from a common card goes without more often, so it seems worth more than an equal that
is scarce. Such cards are also compared by their *swap gain*: what it changes to take one, and not an ordinary
card that is on offer beside it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from sim.studies.cards.subjects import Subject
from sim.studies.cards.tallies import Tally

# A card is common, or scarce, if it is on offer so many times more, or less, than the usual one. Assumed.
UNEVEN = 1.2


@dataclass(frozen=True)
class UnevenSupply:
    kind: Literal["common", "scarce"]
    # The middle half of the others, by how often they are picked when on offer. Its swap gain is over these.
    yardsticks: frozenset[int]
    # How often its swap gain counts in a game: the times that it would be taken, were it no commoner.
    takings: float = 1.0


def uneven_supplies(
    field: Sequence[int], subjects: Sequence[Subject], survey: Tally
) -> dict[int, UnevenSupply]:
    """Both the copies and the offers must differ, since a pile in a supply is on offer whatever its size."""
    picked, meetings, found = survey["picked"], survey["met"].numerators, {}
    copies = np.array([subjects[own].copies * subjects[own].cards_in_a_trial for own in field])
    offers = picked.denominators[field] / [len(subjects[own].targets) for own in field]
    costs = np.array([subjects[own].cost or 0 for own in field])
    ranked, left_out = sorted(field, key=lambda own: picked.value(own) or 0), len(field) // 4
    for row, place in enumerate(field):
        if len(field) == 1 or not meetings[place]:
            continue
        usual_copies, usual_offers = (np.median(np.delete(own, row)) for own in (copies, offers))
        is_common = copies[row] > usual_copies and offers[row] > UNEVEN * usual_offers
        is_scarce = copies[row] < usual_copies and UNEVEN * offers[row] < usual_offers
        if (is_common or is_scarce) and not _is_down_to_its_cost(row, copies, offers, costs, is_common):
            others = [own for own in ranked if own != place]
            yardsticks = frozenset(others[left_out : len(others) - left_out])
            takings = float(picked.numerators[place] / meetings[place] * usual_offers / offers[row])
            found[place] = (
                UnevenSupply("common", yardsticks, max(takings, 1.0))
                if is_common
                else UnevenSupply("scarce", yardsticks)
            )
    return found


def _is_down_to_its_cost(
    row: int, copies: np.ndarray, offers: np.ndarray, costs: np.ndarray, is_common: bool
) -> bool:
    """Whether cards of about its cost are on offer as often, though they have fewer copies, or more."""
    unlike = np.flatnonzero(copies < copies[row] if is_common else copies > copies[row])
    distances = abs(costs[unlike] - costs[row])
    theirs = np.median(offers[unlike[distances == distances.min()]])
    return bool(offers[row] <= UNEVEN * theirs if is_common else UNEVEN * offers[row] >= theirs)
