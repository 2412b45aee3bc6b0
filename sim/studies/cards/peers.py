"""Which cards each one should be compared with, and which are meant to be big. See docs/methods.md."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sim.kernel.events import Event
from sim.studies.cards.events import at_same_moment, of_kind, real_choices
from sim.studies.cards.face_value import BARGAIN, IN_LINE, is_explained_by, values_for_price
from sim.studies.cards.subjects import Subject
from sim.studies.cards.supply import UnevenSupply, uneven_supply
from sim.studies.cards.tallies import Tally, Targets

# These shares are all assumed. Costs are alike within this share of a card's own, or one step.
ALIKE_COSTS = 0.25
FEWEST_PEERS = 3
# The first is a share of the players who are offered a card in a game, and the second a share of all players.
HARDLY_TAKEN, MOSTLY_TAKEN = 0.1, 0.6
# A staple is seldom preferred to a dearer card. An action that is nearly always picked leaves no real choice.
SELDOM_PREFERRED, NEARLY_ALWAYS = 1 / 3, 0.75
# The dearest card that players want is the goal of the game, unless more than this share cost as much.
FEW_DEARER = 0.2


@dataclass(frozen=True)
class Company:
    """Subjects by their places. Identical cards are one subject, so they are never each other's peers."""

    peers: list[int]
    # All that are chosen at the same decision.
    rivals: list[int]
    # Either of these is expected to be worth more than its peers.
    is_staple: bool = False
    is_dearer: bool = False
    # As `values_for_price` gives it.
    value_for_price: float | None = None
    # Whether the sheet says all that it does, and that is not much more than its price buys elsewhere.
    is_in_line: bool = False
    # Whether it is one of several like bargains. A player who is barred from it just takes another.
    has_stand_ins: bool = False
    supply: UnevenSupply | None = None
    # All of its kind and about its cost, staples and bargains too; and how many are measured in its way.
    alike: Sequence[int] = ()
    field_size: int = 0

    @property
    def is_a_bargain(self) -> bool:
        return (self.value_for_price or 0) > BARGAIN

    @property
    def yardsticks(self) -> list[int]:
        """The peers over which its swap gain is measured. Only a card with an uneven supply has any."""
        return self.supply.yardsticks if self.supply else []

    def supply_explains(self, verdict: str) -> bool:
        """Whether its number of copies alone could make it seem so."""
        kind = self.supply and self.supply.kind
        return (kind, verdict) in (("common", "strong"), ("scarce", "weak"))


def companies_of(subjects: Sequence[Subject], survey: Tally, preferred: Mapping[int, float]) -> list[Company]:
    """`preferred` is how often each is taken where it, or a clearly dearer card, is."""
    fields: dict[object, list[int]] = {}
    for place, subject in enumerate(subjects):
        fields.setdefault(_field_of(subject), []).append(place)
    companies: dict[int, Company] = {}
    for places in fields.values():
        field = _Field(subjects, places)
        staples = {place for place in places if field.is_staple(place, survey, preferred.get(place, 0.0))}
        companies |= {place: field.company_of(place, staples, survey) for place in places}
    return [companies[place] for place in range(len(subjects))]


def _field_of(subject: Subject) -> object:
    """Subjects are compared only with those that have the same key."""
    is_apart = subject.is_a_group or subject.method == "turn-up"
    return subject.method, subject.decisions[:1], subject.is_a_group, subject.kind if is_apart else ""


def _cost_step(subjects: Iterable[Subject]) -> float:
    costs = [float(subject.cost or 0) for subject in subjects]
    return math.gcd(*map(int, costs)) if all(cost.is_integer() for cost in costs) else 0.0


def _reach(cost: Any, step: float) -> Any:
    """How far another cost may be from this one, and still be alike."""
    return np.maximum(step, ALIKE_COSTS * abs(cost))


class _Field:
    """The subjects that are measured in one way."""

    def __init__(self, subjects: Sequence[Subject], places: list[int]) -> None:
        self._subjects, self._places = subjects, np.array(places)
        own = [subjects[place] for place in places]
        self._costs, self._step = np.array([subject.cost or 0 for subject in own], float), _cost_step(own)
        self._kinds, self._sizes = np.array([s.kind for s in own]), np.array([len(s.names) for s in own])
        self._values = dict(zip(places, values_for_price(own), strict=True))
        self._bargains = [place for place, value in self._values.items() if (value or 0) > BARGAIN]

    def company_of(self, place: int, staples: set[int], survey: Tally) -> Company:
        subject, value = self._subjects[place], self._values[place]
        peers = self._peers_of(place, staples)
        company = Company(peers, [], value_for_price=value)
        if not subject.is_an_action:
            company = replace(company, alike=self._alike(place), field_size=len(self._places))
        if subject.method != "choice":
            return company
        rivals, cost = [other for other in self._values if other != place], subject.cost or 0
        if subject.is_an_action and rivals:
            # Players may need each of several actions, so one is too strong only beside the next in use.
            peers = [max(rivals, key=lambda other: survey["taken"].value(other) or 0)]
        usual_cost = np.median([self._subjects[peer].cost or 0 for peer in peers] or [cost])
        is_explained = is_explained_by(subject, (self._subjects[other] for other in rivals))
        return replace(
            company,
            peers=peers,
            rivals=rivals,
            is_staple=place in staples,
            is_dearer=bool(cost - usual_cost > _reach(cost, self._step)),
            is_in_line=is_explained and value is not None and value <= IN_LINE,
            has_stand_ins=self._has_stand_ins(place),
            supply=uneven_supply(place, peers, self._subjects, survey),
        )

    def _peers_of(self, place: int, staples: set[int]) -> list[int]:
        """Ordinary cards of its kind and about its cost. Where those are too few, the nearest in cost."""
        subject, is_other = self._subjects[place], self._places != place
        is_ordinary = is_other & ~np.isin(self._places, [*staples, *self._bargains])
        is_of_its_kind = self._kinds == subject.kind
        choices = is_ordinary & is_of_its_kind, is_ordinary, is_other & is_of_its_kind
        is_eligible = next((own for own in choices if own.any()), is_other)
        distances = abs(self._costs[is_eligible] - (subject.cost or 0))
        reach = max(np.sort(distances)[:FEWEST_PEERS].max(initial=0), _reach(subject.cost or 0, self._step))
        return self._places[is_eligible][distances <= reach].tolist()

    def _alike(self, place: int) -> list[int]:
        subject = self._subjects[place]
        is_near = abs(self._costs - (subject.cost or 0)) <= _reach(subject.cost or 0, self._step)
        return self._places[is_near & (self._kinds == subject.kind) & (self._places != place)].tolist()

    def _has_stand_ins(self, place: int) -> bool:
        subject = self._subjects[place]
        if place not in self._bargains or subject.is_singled_out:
            return False
        cost, others = subject.cost or 0, (self._subjects[own] for own in self._bargains if own != place)
        return len(subject.targets) > 1 or any(
            other.numbers.keys() == subject.numbers.keys()
            and abs((other.cost or 0) - cost) <= _reach(cost, self._step)
            for other in others
        )

    def is_staple(self, place: int, survey: Tally, preferred: float) -> bool:
        """Most players need it, and it does not outdo the cards that should be its equals or betters."""
        subject = self._subjects[place]
        if subject.method != "choice" or (place in self._bargains and not subject.is_an_action):
            return False
        if subject.is_an_action:
            is_used = (survey["taken"].value(place) or 0) >= HARDLY_TAKEN
            return is_used and (survey["picked"].value(place) or 0) < NEARLY_ALWAYS
        takers = (survey["met"].value(place) or 0) * (survey["taken"].value(place) or 0)
        if takers < MOSTLY_TAKEN or subject.cost is None:
            return False
        others = self._places != place
        is_wanted = np.array([(survey["taken"].value(other) or 0) >= HARDLY_TAKEN for other in self._places])
        as_dear = others & (self._costs >= subject.cost)
        if not (as_dear & is_wanted).any() and self._sizes[as_dear].sum() <= FEW_DEARER * self._sizes.sum():
            return True
        return not self._alike(place) and preferred < SELDOM_PREFERRED


def preferences(subjects: Sequence[Subject], events: np.ndarray) -> dict[int, float]:
    """For each card, how often it wins the decisions that go to it or to a clearly dearer card beside it."""
    targets = Targets(subjects, "choice")
    if not targets.all:
        return {}
    subject_of, costs = targets.members.indices, np.array([subject.cost or 0 for subject in subjects], float)
    dearer = costs + _reach(costs, _cost_step(subjects))
    (offers, offered), (chosen, picked) = (
        targets.meant(of_kind(events, Event.OFFERED)),
        targets.meant(real_choices(events)),
    )
    if not len(chosen):
        return {}
    offered, picked = subject_of[offered], subject_of[picked]
    # Match each offer with the choice that was made at its moment, and drop the offers that have none.
    matched, decision = at_same_moment(offers, chosen)
    offered = offered[matched]
    dearest = np.full(len(chosen), -np.inf)
    np.maximum.at(dearest, decision, costs[offered])
    wins = np.bincount(picked[dearest > dearer[picked]], minlength=len(subjects))
    losses = np.bincount(offered[costs[picked[decision]] > dearer[offered]], minlength=len(subjects))
    return dict(enumerate((wins / np.maximum(wins + losses, 1)).tolist()))
