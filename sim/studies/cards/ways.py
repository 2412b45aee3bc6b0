"""How players come by each card, as ordinary games show it. That decides which experiment judges the card."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Literal

import numpy as np

from sim.engine.events import keys_of
from sim.kernel.events import NO_VALUE, Event, OwnEvent
from sim.kernel.steering import MOST_DECISIONS
from sim.model.texts import code_of, text_of
from sim.studies.cards.events import of_kind
from sim.studies.cards.listing import Listed

Method = Literal["choice", "deal", "turn-up"]
# Hands that are passed on this often, for each card dealt, make a draft.
DRAFT_PASSES = 0.9
# Players get cards at a decision if they keep at least this share of those that they take there.
MOSTLY_KEPT = 0.5
# Nothing in a game's events tells playing a card from discarding it, or using one from attacking it. So where
# the chooser does not get the card, the decision's name must have a word of the first set, and no others but
# those of the second. For a player's own cards, a name such as "card" will do too.
_TAKING_WORDS = {
    "action", "activate", "bid", "build", "buy", "cast", "claim", "draft", "gain", "get", "hire", "keep",
    "pick", "play", "purchase", "recruit", "role", "take", "use", "visit",
}  # fmt: skip
_FILLER_WORDS = {"a", "an", "card", "cards", "choose", "first", "one", "second", "select", "the", "to"}

# Events that agree in these fields are about the same seat and the same card.
_WITHIN_ROUND, _WITHIN_GAME = ("game", "round", "seat", "name"), ("game", "seat", "name")


@dataclass(frozen=True)
class Way:
    """How one card is come by. `Subject` explains the fields."""

    method: Method | None
    decisions: tuple[int, ...]
    is_an_action: bool
    is_handed_out: bool
    needs_playing: bool
    is_played_by_choice: bool


class Ways:
    """An offer's value is 1 for a player's own card. A move's value is the seat that had the card, or -1."""

    def __init__(self, events: np.ndarray, decision: str | None) -> None:
        offers = of_kind(events, Event.OFFERED)
        # An offer that a game notes by itself has no value. It is at no decision, so it cannot be steered.
        offers = offers[offers["value"] != NO_VALUE]
        dealt, moved = of_kind(events, Event.DEALT), of_kind(events, OwnEvent.MOVED)
        gained = moved[(moved["seat"] >= 0) & (moved["value"] != moved["seat"])]
        own_offers = offers[offers["value"] == 1]
        if decision is None:
            getting = _decisions_that_give_cards(events, own_offers, gained)
        else:
            getting = [code_of(decision)]
        was_chosen = _has_match(gained, of_kind(events, Event.TAKEN, Event.PLAYED), _WITHIN_ROUND)
        self._handed_out = set(gained["name"][(gained["value"] < 0) & ~was_chosen].tolist())
        # Cards are on offer to be got, to be used where they lie, or to be used by their owner.
        self._getting = _offers_by_card(offers[np.isin(offers["place"], getting)])
        self._sharing, self._using = map(_offers_by_card, _offers_to_use(offers, gained))
        self._played = set(self._using)
        self._offered = set(offers["name"].tolist())
        self._decided_on = set(own_offers["name"][~np.isin(own_offers["place"], getting)].tolist())
        # How often any card was on offer at each of the decisions that cards are usually judged at.
        self._usual = sum(self._getting.values(), Counter()) or sum(self._sharing.values(), Counter())
        self._dealt = Counter(dealt["name"].tolist())
        self._turned_up = Counter(of_kind(events, Event.TURNED_UP)["name"].tolist())
        # A card from a player's own deck was gained before it was dealt.
        fresh = dealt[~_has_match(dealt, gained, _WITHIN_GAME)]
        fresh_deals = np.isin(fresh["name"], list(self._getting)).sum()
        offered = sum(own.total() for card, own in self._getting.items() if card in self._dealt)
        self._is_mostly_dealt = decision is None and fresh_deals > offered

    def add_uses_of(self, other: "Ways") -> None:
        """Players who never take a card do not show what its owner may do with it. Other players can."""
        self._decided_on |= other._decided_on
        self._played |= other._played

    def way_of(self, card: Listed) -> Way:
        method, offers, is_an_action = self._method_of(card)
        # All cards list their decisions in one order, so that those with the same ones are found comparable.
        decisions = sorted(offers, key=lambda own: (-self._usual[own], -offers[own], own))
        is_handed_out = card.number in self._handed_out and method != "deal" and not is_an_action
        needs_playing = card.number in self._decided_on
        return Way(
            method,
            tuple(decisions[:MOST_DECISIONS]),
            is_an_action,
            is_handed_out,
            needs_playing,
            card.number in self._played,
        )

    def _method_of(self, card: Listed) -> tuple[Method | None, Counter[int], bool]:
        """The method, the offers at each decision that the card is judged at, and whether it is an action."""
        number, nowhere = card.number, Counter[int]()
        if number in self._getting and not (self._is_mostly_dealt and number in self._dealt):
            return "choice", self._getting[number], False
        if number in self._dealt:
            return "deal", nowhere, False
        if number in self._handed_out:
            return ("choice", self._using[number], True) if number in self._using else (None, nowhere, False)
        if number in self._sharing:
            return "choice", self._sharing[number], False
        if number in self._offered:
            # It is only ever a target.
            return "turn-up" if number in self._turned_up else None, nowhere, False
        # The survey may have missed a rare card, or one that is too dear to be on offer.
        if self._usual and (card.cost or self._is_market):
            return "choice", self._usual, False
        return "turn-up" if number in self._turned_up or not self._dealt else "deal", nowhere, False

    @property
    def _is_market(self) -> bool:
        """Whether nothing is dealt, and cards are turned up only to be chosen from."""
        return bool(self._getting) and self._turned_up.keys() <= self._getting.keys() and not self._dealt

    def times_met_by_chance(self, number: int) -> int:
        """The deals of a card that can also be got follow the players' tastes, so they are left out."""
        return self._turned_up[number] + (0 if number in self._getting else self._dealt[number])


def _offers_to_use(offers: np.ndarray, gained: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Those of cards that lie on the table, and those of a player's own."""
    shared, own = offers[offers["value"] == 0], offers[offers["value"] == 1]
    words = {decision: _telling_words(decision) for decision in np.unique(offers["place"]).tolist()}
    fitting = {decision for decision in words if words[decision] <= _TAKING_WORDS}
    named = [decision for decision in fitting if words[decision]]
    # Whatever its name, a decision that also offers the kinds of card that rivals hold is for a target.
    targeting = set(shared["place"][_has_match(shared, gained, ("game", "name"))].tolist())
    return shared[np.isin(shared["place"], named)], own[np.isin(own["place"], list(fitting - targeting))]


def _telling_words(decision: int) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", text_of(decision).casefold())) - _FILLER_WORDS


def _decisions_that_give_cards(events: np.ndarray, own_offers: np.ndarray, gained: np.ndarray) -> list[int]:
    taken = of_kind(events, Event.TAKEN)
    found = _decisions_where_most(taken, _has_match(taken, gained, _WITHIN_ROUND))
    # In a draft, a player gets a card by picking it from its own hand, and then passes the rest on.
    if (gained["value"] >= 0).sum() >= DRAFT_PASSES * len(of_kind(events, Event.DEALT)) > 0:
        picked = of_kind(events, Event.PLAYED)
        keeping = _decisions_where_most(picked, ~_is_given_away(picked, of_kind(events, OwnEvent.MOVED)))
        counts = Counter(own_offers["place"][np.isin(own_offers["place"], keeping)].tolist())
        found += [decision for decision, _ in counts.most_common(1)]
    return found


def _decisions_where_most(choices: np.ndarray, holds: np.ndarray) -> list[int]:
    places = choices["place"]
    return [own for own in np.unique(places).tolist() if holds[places == own].mean() >= MOSTLY_KEPT]


def _is_given_away(picked: np.ndarray, moved: np.ndarray) -> np.ndarray:
    """For each pick from a player's own cards, whether every such card that it then moves goes to a rival."""
    by_giver = moved.copy()
    by_giver["seat"] = moved["value"]
    is_a_gift = (moved["seat"] >= 0) & (moved["seat"] != moved["value"])
    is_given, is_kept = (_has_match(picked, by_giver[own], _WITHIN_ROUND) for own in (is_a_gift, ~is_a_gift))
    return is_given & ~is_kept


def _offers_by_card(offers: np.ndarray) -> dict[int, Counter[int]]:
    """For each card, how often it was on offer at each decision."""
    found: dict[int, Counter[int]] = {}
    for decision in np.unique(offers["place"]).tolist():
        cards, counts = np.unique(offers["name"][offers["place"] == decision], return_counts=True)
        for card, count in zip(cards.tolist(), counts.tolist(), strict=True):
            found.setdefault(card, Counter())[decision] = count
    return found


def _has_match(events: np.ndarray, others: np.ndarray, fields: tuple[str, ...]) -> np.ndarray:
    """For each event, whether one of the others agrees with it in these fields."""
    return np.isin(keys_of(events, *fields), keys_of(others, *fields))
