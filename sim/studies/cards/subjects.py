"""What a study judges, and by which experiment. A survey of ordinary games shows how each card is come by."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from sim.engine.steering import Target
from sim.kernel.events import Event, Form, OwnEvent
from sim.script.runtime.steering import MOST_DECISIONS, MOST_NAMES
from sim.script.texts import code_of, text_of
from sim.studies.cards.listing import Listed

Method = Literal["choice", "deal", "turn-up"]
SURVEYED = (*Event, OwnEvent.MOVED)
# Hands that are passed on this often, for each card dealt, make a draft.
DRAFT_PASSES = 0.9
MOST_OPTIONS = 300


@dataclass(frozen=True)
class Subject:
    """One card or named option; or several cards, which are alike or form a group, and share one result."""

    names: tuple[str, ...]
    # Each is tried apart, and the results are pooled.
    targets: tuple[Target, ...]
    # None: neither chance nor choice brings it, so there is no experiment.
    method: Method | None
    kind: str = ""
    cost: float | None = None
    # Whether every player always has it, as with a named option.
    is_an_action: bool = False
    is_a_group: bool = False
    # Whether the rules also give it to players, without chance or choice.
    is_handed_out: bool = False

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def cards(self) -> list[int]:
        return [name for target in self.targets if target.form == Form.CARD for name in target.names]

    @property
    def decisions(self) -> tuple[int, ...]:
        """The commonest first."""
        return self.targets[0].decisions


def of_kind(events: np.ndarray, *kinds: int) -> np.ndarray:
    return events[np.isin(events["kind"], kinds)]


def keys_of(events: np.ndarray, *fields: str) -> np.ndarray:
    """A number for each event, which is the same for those that agree in these fields."""
    keys = np.zeros(len(events), np.uint64)
    for name in fields:
        keys = (keys + events[name].astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        keys ^= keys >> np.uint64(29)
    return keys


def find_subjects(
    cards: Sequence[Listed], events: np.ndarray, can_steer: bool, decision: str | None
) -> list[Subject]:
    """`decision` is the one that the designer wants the cards judged at."""
    ways = _Ways(events[events["form"] == Form.CARD], can_steer, decision)
    singles = [ways.subject_of(card) for card in cards]
    return [*_with_twins_joined(cards, singles, ways), *_groups(cards, singles), *_options(events, cards)]


class _Ways:
    """How the cards reached the players in a survey."""

    def __init__(self, events: np.ndarray, can_steer: bool, decision: str | None) -> None:
        offers = of_kind(events, Event.OFFERED) if can_steer else events[:0]
        dealt, moved, taken = (of_kind(events, kind) for kind in (Event.DEALT, OwnEvent.MOVED, Event.TAKEN))
        gained = moved[(moved["seat"] >= 0) & (moved["value"] != moved["seat"])]
        within_round, within_game = ("game", "round", "seat", "name"), ("game", "seat", "name")
        is_kept = np.isin(keys_of(taken, *within_round), keys_of(gained, *within_round))
        getting = [own for own in np.unique(taken["place"]) if is_kept[taken["place"] == own].mean() >= 0.5]
        own_offers = offers[offers["value"] == 1]
        if len(own_offers) and (gained["value"] >= 0).sum() >= DRAFT_PASSES * len(dealt) > 0:
            getting.append(Counter(own_offers["place"].tolist()).most_common(1)[0][0])
        if decision is not None:
            getting = [code_of(decision)]
        self._getting = self._decisions(offers[np.isin(offers["place"], getting)])
        self._naming, self._using = self._decisions(offers[offers["value"] == 0]), self._decisions(own_offers)
        self._dealt = Counter(dealt["name"].tolist())
        self._turned_up = Counter(of_kind(events, Event.TURNED_UP)["name"].tolist())
        # A card from a player's own deck was gained before it was dealt.
        fresh = dealt[~np.isin(keys_of(dealt, *within_game), keys_of(gained, *within_game))]
        fresh_deals = np.isin(fresh["name"], list(self._getting)).sum()
        offered = sum(own.total() for card, own in self._getting.items() if card in self._dealt)
        self._is_mostly_dealt = decision is None and fresh_deals > offered
        chosen = keys_of(of_kind(events, Event.TAKEN, Event.PLAYED), *within_round)
        given = gained[(gained["value"] < 0) & ~np.isin(keys_of(gained, *within_round), chosen)]
        self._handed_out = set(given["name"].tolist())
        self._usual = sum(self._getting.values(), Counter()) or sum(self._naming.values(), Counter())

    @staticmethod
    def _decisions(offers: np.ndarray) -> dict[int, Counter[int]]:
        """For each card, how often it was on offer at each decision."""
        found: dict[int, Counter[int]] = {}
        for decision in np.unique(offers["place"]).tolist():
            cards, counts = np.unique(offers["name"][offers["place"] == decision], return_counts=True)
            for card, count in zip(cards.tolist(), counts.tolist(), strict=True):
                found.setdefault(card, Counter())[decision] = count
        return found

    def subject_of(self, card: Listed) -> Subject:
        method, decisions, is_an_action = self._way_of(card)
        # All cards list their decisions in one order, so that those with the same ones are found comparable.
        ordered = sorted(decisions, key=lambda own: (-self._usual[own], -decisions[own], own))
        target = Target(Form.CARD, (card.number,), tuple(ordered[:MOST_DECISIONS]))
        is_handed_out = card.number in self._handed_out and method != "deal" and not is_an_action
        return Subject(
            (card.name,), (target,), method, card.kind, card.cost, is_an_action, False, is_handed_out
        )

    def _way_of(self, card: Listed) -> tuple[Method | None, Counter[int], bool]:
        number, nowhere = card.number, Counter[int]()
        if number in self._getting and not (self._is_mostly_dealt and number in self._dealt):
            return "choice", self._getting[number], False
        if number in self._dealt:
            return "deal", nowhere, False
        if number in self._naming:
            return "choice", self._naming[number], False
        if number in self._using and number in self._handed_out:
            return "choice", self._using[number], True
        if number in self._handed_out:
            return None, nowhere, False
        # The survey may have missed a rare card, or one that is too dear to be on offer.
        if self._usual and (card.cost or self._is_market):
            return "choice", self._usual, False
        return "turn-up" if number in self._turned_up or not self._dealt else "deal", nowhere, False

    @property
    def _is_market(self) -> bool:
        return bool(self._getting) and self._turned_up.keys() <= self._getting.keys() and not self._dealt

    def times_met(self, number: int) -> int:
        """By chance alone, so that the players' tastes do not count."""
        return self._turned_up[number] + self._dealt[number] * (number not in self._getting)


def _with_twins_joined(cards: Sequence[Listed], singles: Sequence[Subject], ways: _Ways) -> Iterator[Subject]:
    """Twins share one result. A few are barred together, since either would stand in for the other."""
    classes: list[list[Subject]] = []
    by_likeness: dict[object, list[list[Subject]]] = {}
    for card, single in zip(cards, singles, strict=True):
        key = card.likeness, single.method, single.decisions[:1], single.is_handed_out
        known = [] if card.likeness is None else by_likeness.setdefault(key, [])
        met = ways.times_met(card.number)
        twins = next((own for own in known if _may_be_equal(met, ways.times_met(own[0].cards[0]))), None)
        if twins is None:
            classes.append(twins := [])
            known.append(twins)
        twins.append(single)
    for twins in classes:
        first, targets = twins[0], tuple(twin.targets[0] for twin in twins)
        rivals = sum(own.decisions[:1] == first.decisions[:1] for own in singles)
        if first.method == "choice" and len(twins) <= MOST_NAMES and 2 * len(twins) < rivals:
            targets = (replace(targets[0], names=tuple(twin.cards[0] for twin in twins)),)
        yield replace(first, names=tuple(twin.name for twin in twins), targets=targets)


def _may_be_equal(count: int, other: int) -> bool:
    """Rules can also tell cards apart by their rows, which shows in how often they come up."""
    return abs(count - other) <= 5 * math.sqrt(count + other) + 0.1 * max(count, other)


def _groups(cards: Sequence[Listed], singles: Sequence[Subject]) -> Iterator[Subject]:
    members: dict[tuple[str, str], list[Subject]] = {}
    for card, single in zip(cards, singles, strict=True):
        for kind, name in card.groups.items():
            members.setdefault((str(kind), str(name)), []).append(single)
    for (kind, name), own in sorted(members.items()):
        method = Counter(single.method for single in own).most_common(1)[0][0]
        targets = tuple(single.targets[0] for single in own if single.method == method)
        yield Subject((name,), targets, method, kind, is_a_group=True)


def _options(events: np.ndarray, cards: Sequence[Listed]) -> Iterator[Subject]:
    offers = events[(events["kind"] == Event.OFFERED) & (events["form"] == Form.TEXT)]
    counts = Counter(zip(offers["place"].tolist(), offers["name"].tolist(), strict=True))
    found = sorted(
        (text_of(decision), text_of(name)) for (decision, name), _ in counts.most_common(MOST_OPTIONS)
    )
    uses = Counter([*(name for _, name in found), *(card.name for card in cards), "yes", "no", ""])
    for decision, name in found:
        target = Target(Form.TEXT, (code_of(name),), (code_of(decision),))
        yield Subject(
            (name if uses[name] == 1 else f"{decision}: {name}",), (target,), "choice", is_an_action=True
        )
