"""Which cards each one should be compared with, and which are staples. docs/methods.md gives the reasons."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sim.kernel.events import Event
from sim.studies.cards.events import of_kind, real_choices
from sim.studies.cards.subjects import Subject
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
    """Subjects by their places. A twin is listed once for each card that it stands for."""

    peers: list[int]
    # All that are chosen at the same decision.
    rivals: list[int]
    is_staple: bool


def companies_of(subjects: Sequence[Subject], survey: Tally, preferred: Mapping[int, float]) -> list[Company]:
    """`preferred` is how often each is taken where it, or a clearly dearer card, is."""
    fields: dict[object, list[int]] = {}
    for place, subject in enumerate(subjects):
        fields.setdefault(_field_of(subject), []).append(place)
    companies = {}
    for places in fields.values():
        field = _Field(subjects, places)
        staples = {place for place in places if field.is_staple(place, survey, preferred.get(place, 0.0))}
        for place in places:
            rivals = (
                [other for other in places if other != place] if subjects[place].method == "choice" else []
            )
            peers = field.peers_of(place, staples)
            if subjects[place].is_an_action and rivals:
                # Players may need each of several actions, so one is too strong only beside the next in use.
                peers = [max(rivals, key=lambda other: survey["taken"].value(other) or 0)]
            companies[place] = Company(peers, rivals, place in staples)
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

    def peers_of(self, place: int, staples: set[int]) -> list[int]:
        """Of its kind and about its cost. Where those are too few, the nearest in cost."""
        subject = self._subjects[place]
        # The cards that each subject stands for, leaving out this card itself and the staples.
        sizes = (self._sizes - (self._places == place)) * ~np.isin(self._places, list(staples))
        if (of_its_kind := sizes * (self._kinds == subject.kind)).any():
            sizes = of_its_kind
        peers, distances = (
            np.repeat(own, sizes) for own in (self._places, abs(self._costs - (subject.cost or 0)))
        )
        nearest = np.sort(distances)[:FEWEST_PEERS].max(initial=0)
        return peers[distances <= max(nearest, _reach(subject.cost or 0, self._step))].tolist()

    def is_staple(self, place: int, survey: Tally, preferred: float) -> bool:
        """Most players need it, and it does not outdo the cards that should be its equals or betters."""
        subject = self._subjects[place]
        if subject.method != "choice":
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
        is_alike = others & (abs(self._costs - subject.cost) <= _reach(subject.cost, self._step))
        return not (is_alike & (self._kinds == subject.kind)).any() and preferred < SELDOM_PREFERRED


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
    moments, own_moments = (own["game"] << 32 | own["moment"] for own in (chosen, offers))
    decision = np.minimum(np.searchsorted(moments, own_moments), len(moments) - 1)
    offered, decision = (own[moments[decision] == own_moments] for own in (offered, decision))
    dearest = np.full(len(chosen), -np.inf)
    np.maximum.at(dearest, decision, costs[offered])
    wins = np.bincount(picked[dearest > dearer[picked]], minlength=len(subjects))
    losses = np.bincount(offered[costs[picked[decision]] > dearer[offered]], minlength=len(subjects))
    return dict(enumerate((wins / np.maximum(wins + losses, 1)).tolist()))
