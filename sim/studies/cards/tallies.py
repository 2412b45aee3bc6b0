"""From a batch of games to sums for each subject."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import sparse

from sim.analysis.estimates import ZERO, Estimate, share
from sim.analysis.ratios import Ratios
from sim.engine.events import keys_of
from sim.engine.steering import Target
from sim.studies.cards.subjects import Subject
from sim.studies.cards.ways import Method
from sim.studies.playing.batch import Played

NO_TARGET = -1
MOST_HANDS = 120_000


@dataclass(frozen=True)
class Hands:
    """All that chance gave each seat in some games."""

    # By [deal, game and seat].
    payoffs: np.ndarray
    # As `Packets` has them.
    held: Any
    surplus: Any
    by_seat: Any


@dataclass(frozen=True)
class Example:
    """A game that shows a subject at work. `result` says how well."""

    result: float
    game: int
    seat: int
    round: int
    target: Target


@dataclass
class Tally:
    """Ratios by their names, and for each subject the games in which it did best and worst.

    `CardRow` explains most of the names. The others are "taken at once", the share of first offers that are
    taken; "picked", the share of all offers that are; "helped", the share of trials in which a player who
    could take it did better than one who could not; "surplus", which is 0 if the deal is random; and
    "extra", the copies that one lucky draw adds to all that a seat gets in the game.
    """

    subjects: int
    ratios: dict[str, Ratios] = field(default_factory=dict)
    best: dict[int, Example] = field(default_factory=dict)
    worst: dict[int, Example] = field(default_factory=dict)
    games: int = 0
    stalled: int = 0
    # The games under lots, which the two counts above leave out; and some games' hands, for finding pairs.
    games_by_lot: int = 0
    hands: list[Hands] = field(default_factory=list)

    def __getitem__(self, name: str) -> Ratios:
        return self.ratios.get(name) or Ratios.empty(self.subjects)

    @property
    def stalls(self) -> Estimate:
        return share(self.stalled / self.games, self.games) if self.games else ZERO

    def add(self, name: str, ratios: Ratios) -> None:
        self.ratios[name] = self[name] + ratios

    def keep(self, subject: int, example: Example) -> None:
        if subject not in self.best or example.result > self.best[subject].result:
            self.best[subject] = example
        if subject not in self.worst or example.result < self.worst[subject].result:
            self.worst[subject] = example

    def take_in(self, other: "Tally") -> None:
        self.games += other.games
        self.stalled += other.stalled
        self.games_by_lot += other.games_by_lot
        if sum(own.payoffs.size for own in self.hands) < MOST_HANDS:
            self.hands += other.hands
        for name, ratios in other.ratios.items():
            self.add(name, ratios)
        for subject, example in (*other.best.items(), *other.worst.items()):
            self.keep(subject, example)


class Targets:
    """The different targets of the subjects that have one method."""

    def __init__(self, subjects: Sequence[Subject], method: Method) -> None:
        own = [
            (target, n)
            for n, subject in enumerate(subjects)
            if subject.method == method
            for target in subject.targets
        ]
        places = {target: place for place, target in enumerate(dict.fromkeys(target for target, _ in own))}
        self.all = list(places)
        entries = [places[target] for target, _ in own], [subject for _, subject in own]
        # By [target, subject].
        self.members = sparse.csr_array((np.ones(len(own)), entries), (len(places), len(subjects)))
        # A card that is chosen counts only at the decisions that it is judged at.
        self._fields = ("form", "name", "place") if method == "choice" else ("form", "name")
        meant = np.array(
            [
                (t.form, name, at, n)
                for t, n in places.items()
                for name in t.names
                for at in t.decisions or [0]
            ],
            [(name, np.int64) for name in ("form", "name", "place", "target")],
        )
        keys = keys_of(meant, *self._fields)
        self._keys, self._targets = np.sort(keys), meant["target"][np.argsort(keys)]

    def of_events(self, events: np.ndarray) -> np.ndarray:
        """Each event's target, or NO_TARGET."""
        keys = keys_of(events, *self._fields)
        places = np.minimum(np.searchsorted(self._keys, keys), len(self._keys) - 1)
        return np.where(self._keys[places] == keys, self._targets[places], NO_TARGET)

    def meant(self, events: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The events that have a target, and those targets."""
        targets = self.of_events(events)
        return events[targets != NO_TARGET], targets[targets != NO_TARGET]


class BatchCases:
    """Adds one batch's cases to a tally. A case is a game, a target, and two numbers of a ratio."""

    def __init__(self, played: Played, targets: Targets, tally: Tally) -> None:
        self.variant, self.played, self.targets, self._tally = played.variant, played, targets, tally

    def add(self, name: str, games: np.ndarray, targets: np.ndarray, above: Any, below: Any = 1.0) -> None:
        # A target may belong to several subjects, and its cases then count for each.
        cases, subjects = self.targets.members[targets].nonzero()
        deals = (games[cases].astype(np.int64) - self.played.first) // self.variant.games_a_deal
        numbers = (np.broadcast_to(own, len(games))[cases] for own in (above, below))
        self._tally.add(name, Ratios.of_cases(self._tally.subjects, deals, subjects, *numbers))

    def add_meetings(self, targets: np.ndarray, chances_a_game: int) -> None:
        """Add the "met" ratio. Every deal counts towards it, and not only those that have a case."""
        members, games = self.targets.members, len(self.played.rows)
        sizes = members.sum(axis=0)
        deals = np.where(sizes > 0, games // self.variant.games_a_deal, 0)
        meetings = np.bincount(targets, minlength=len(self.targets.all)) @ members
        self._tally.add("met", Ratios.of_totals(deals, meetings, sizes * games * chances_a_game))

    def add_use(self, met: np.ndarray, taken: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Add "met", "taken" and "round", from the events in which targets are met and taken.

        Returns each seat's first meeting with each target in a game, the target, and the moment at which the
        seat first took it, or 0.
        """
        (met, targets), (taken, taken_targets) = self.first_meetings(met), self.targets.meant(taken)
        takings, first_takings = np.unique(self._case_of(taken, taken_targets), return_index=True)
        meetings, taken = self._case_of(met, targets), taken[first_takings]
        moments, rounds, is_met = np.zeros(len(met), np.int64), np.zeros(len(met)), np.isin(takings, meetings)
        places = np.searchsorted(meetings, takings[is_met])
        moments[places], rounds[places] = taken["moment"][is_met], taken["round"][is_met]
        self.add_meetings(targets, self.variant.players)
        self.add("taken", met["game"], targets, moments > 0)
        self.add("round", met["game"], targets, rounds, moments > 0)
        return met, targets, moments

    def first_meetings(self, events: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each seat's first event with each target in a game, and that target."""
        events, targets = self.targets.meant(events)
        _, firsts = np.unique(self._case_of(events, targets), return_index=True)
        return events[firsts], targets[firsts]

    def _case_of(self, events: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """A number for each game, seat and target. The seat may be -1, for nobody."""
        seats = (events["game"] - self.played.first) * (self.variant.players + 1) + events["seat"] + 1
        return seats * len(self.targets.all) + targets

    def payoffs(self, events: np.ndarray) -> np.ndarray:
        return self.played.payoffs[events["game"] - self.played.first, events["seat"]]

    def keep_examples(self, events: np.ndarray, targets: np.ndarray, results: np.ndarray) -> None:
        """Offer the tally each target's worst and best case, which are the ends of its run once sorted."""
        order, members = np.lexsort((results, targets)), self.targets.members
        is_new = np.diff(targets[order], prepend=-1, append=-1) != 0
        for place in order[is_new[:-1] | is_new[1:]].tolist():
            target, event = targets[place], events[place]
            example = Example(
                float(results[place]),
                int(event["game"]),
                int(event["seat"]),
                int(event["round"]),
                self.targets.all[target],
            )
            for subject in members.indices[members.indptr[target] : members.indptr[target + 1]].tolist():
                self._tally.keep(subject, example)
