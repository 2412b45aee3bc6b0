"""The experiment for what is dealt, which the shuffle has already run.

Each card that chance gave a seat has a stand-in, which chance might as well have given it. A seat that is
ahead may draw more cards, but it then has as many more stand-ins, so only the card's own effect is left.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from sim.kernel.events import NO_VALUE, Event
from sim.model.game import MAX_SEATS
from sim.studies.cards.events import of_kind
from sim.studies.cards.survey import Survey
from sim.studies.cards.tallies import NO_TARGET, BatchCases, Hands, Targets
from sim.studies.playing.batch import Played

EVENTS = (Event.DEALT, Event.PLAYED)


@dataclass(frozen=True)
class Packets:
    """The cards that seats were dealt at one moment."""

    # Each packet's first event.
    firsts: np.ndarray
    # By [packet, target]: the copies in it, and how many more those are than its stand-ins.
    held: Any
    surplus: Any

    def by_seat(self, played: Played) -> Any:
        """By [game and seat, packet]: 1 where the seat was dealt the packet."""
        seats = (self.firsts["game"] - played.first) * played.payoffs.shape[1] + self.firsts["seat"]
        places = seats, np.arange(len(seats))
        return sparse.csr_array((np.ones(len(seats)), places), (played.payoffs.size, len(seats)))


def packets_of(played: Played, targets: Targets, seed: int) -> Packets:
    dealt = of_kind(played.events, Event.DEALT)
    dealt = dealt[dealt["seat"] >= 0]
    stand_ins = dealt.copy()
    # A script notes each card's stand-in as the event's value.
    stand_ins["name"] = dealt["value"]
    # A game that is written by hand deals from fresh decks, so other games' cards can stand in.
    luck = np.random.default_rng([seed, played.first])
    for seat in range(played.payoffs.shape[1]):
        own = np.flatnonzero((dealt["value"] == NO_VALUE) & (dealt["seat"] == seat))
        stand_ins["name"][own] = luck.permutation(dealt["name"][own])
    keys = ((dealt["game"] - played.first) << 32 | dealt["moment"]) * MAX_SEATS + dealt["seat"]
    _, firsts, packet_of = np.unique(keys, return_index=True, return_inverse=True)

    def counted(events: np.ndarray) -> Any:
        meant = targets.of_events(events)
        places = packet_of[meant != NO_TARGET], meant[meant != NO_TARGET]
        return sparse.csr_array((np.ones(len(places[0])), places), (len(firsts), len(targets.all)))

    held = counted(dealt)
    return Packets(dealt[firsts], held, held - counted(stand_ins))


def read_deals(sheet: BatchCases, seed: int, surveyed: Survey) -> Hands:
    events, packets = sheet.played.events, packets_of(sheet.played, sheet.targets, seed)
    met, targets, _ = sheet.add_use(of_kind(events, Event.DEALT), of_kind(events, Event.PLAYED))
    sheet.keep_examples(met, targets, sheet.payoffs(met))
    payoffs = sheet.played.payoffs.reshape(len(sheet.played.rows) // sheet.variant.games_a_deal, -1)
    read_worth(sheet, packets, surveyed)
    counts = packets.held, packets.surplus, packets.by_seat(sheet.played)
    return Hands(payoffs, *(own.astype(np.int16) for own in counts))


def read_worth(sheet: BatchCases, packets: Packets, surveyed: Survey) -> None:
    """It holds in games that lots have steered too, since a lot does not know what will be dealt."""
    surplus, by_seat = packets.surplus.tocoo(), packets.by_seat(sheet.played)
    if not surplus.nnz:
        return
    firsts, held = packets.firsts[surplus.row], packets.held[surplus.row, surplus.col]
    gains = sheet.payoffs(firsts) - surveyed.usual_payoffs[firsts["seat"]]
    # The surplus is the instrument, so a copy is worth sum(surplus × gain) / sum(surplus × copies held).
    sheet.add("worth", firsts["game"], surplus.col, surplus.data * gains, surplus.data * held)
    if surveyed.last_early_round is not None:
        cases = firsts["game"], surplus.col, surplus.data * gains, surplus.data * held
        sheet.add("early worth", *(own[firsts["round"] <= surveyed.last_early_round] for own in cases))
    sheet.add("surplus", firsts["game"], surplus.col, surplus.data, abs(surplus.data))
    # A lucky draw may only bring forward a card that the seat would have drawn anyway.
    in_all = (by_seat @ packets.held)[by_seat.tocsc().indices[surplus.row], surplus.col]
    sheet.add("extra", firsts["game"], surplus.col, surplus.data * in_all, surplus.data * held)
