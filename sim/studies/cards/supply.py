"""Finds the cards that are on offer more often than their peers, or less, because of their copies.

A player who is barred from a common card goes without more often, so it seems worth more than an equal that
is scarce. Such cards are also compared by their *swap gain*: what it changes to take one, and not a peer that
is on offer beside it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import Literal

from sim.studies.cards.subjects import Subject
from sim.studies.cards.tallies import Tally

# A card is common, or scarce, if it is on offer so many times more, or less, than the usual peer. Assumed.
UNEVEN = 1.2


@dataclass(frozen=True)
class UnevenSupply:
    kind: Literal["common", "scarce"]
    # The middle half of its peers, by how often they are picked when on offer. Its swap gain is over these.
    yardsticks: list[int]
    # How often its swap gain counts in a game: the times that it would be taken, were it no commoner.
    takings: float = 1.0


def uneven_supply(
    place: int, peers: Sequence[int], subjects: Sequence[Subject], survey: Tally
) -> UnevenSupply | None:
    """Both the copies and the offers must differ, since a pile in a supply is on offer whatever its size."""
    picked, meetings = survey["picked"], survey["met"].numerators[place]
    if not (peers and meetings):
        return None

    def copies(own: int) -> float:
        return subjects[own].copies * subjects[own].cards_in_a_trial

    def offers(own: int) -> float:
        return float(picked.denominators[own]) / len(subjects[own].targets)

    usual_copies, usual_offers = median(map(copies, peers)), median(map(offers, peers))
    ranked, left_out = sorted(peers, key=lambda peer: picked.value(peer) or 0), (len(peers) + 1) // 4
    yardsticks = ranked[left_out : len(ranked) - left_out]
    if copies(place) > usual_copies and offers(place) > UNEVEN * usual_offers:
        takings = picked.numerators[place] / meetings * usual_offers / offers(place)
        return UnevenSupply("common", yardsticks, max(float(takings), 1.0))
    if copies(place) < usual_copies and UNEVEN * offers(place) < usual_offers:
        return UnevenSupply("scarce", yardsticks)
    return None
