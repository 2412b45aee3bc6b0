"""What a study judges: cards, sets of identical cards, groups of cards, and named options."""

import math
from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from sim.engine.steering import Target
from sim.kernel.events import Event, Form, OwnEvent
from sim.kernel.steering import MOST_NAMES
from sim.model.texts import code_of, text_of
from sim.studies.cards.listing import Listed
from sim.studies.cards.ways import Method, Way, Ways

# The kinds of event that `find_subjects` reads.
SURVEYED = (*Event, OwnEvent.MOVED)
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
    # Whether its owner has further decisions to make about it.
    needs_playing: bool = False
    # Whether one of those is to play it, and not only to discard it or the like.
    is_played_by_choice: bool = False
    # As `Listed` has them.
    numbers: Mapping[str, float] = field(default_factory=dict)
    marks: frozenset[object] = frozenset()
    cost_parts: int = 0
    # Whether the rules name it, and so may do anything with it.
    is_singled_out: bool = True
    # Of each of its cards.
    copies: int = 1
    # As `Listed` has it. None where it has no relatives.
    shared_family: Hashable = None
    sheet: str = ""
    # Whether it is a place on a board, which is tried like a named option.
    is_a_place: bool = False
    # The columns in which more was found to be worse.
    drawbacks: frozenset[str] = frozenset()

    @property
    def benefits(self) -> dict[str, float]:
        """Its numbers, with their signs turned where that makes more the better."""
        return {name: -own if name in self.drawbacks else own for name, own in self.numbers.items()}

    @property
    def family(self) -> Hashable:
        return self.names if self.shared_family is None else self.shared_family

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def has_a_text_to_play(self) -> bool:
        return self.is_singled_out and self.is_played_by_choice

    def has_numbers_as_good_as(self, other: "Subject") -> bool:
        """In the very same columns."""
        own, others = self.benefits, other.benefits
        return own.keys() == others.keys() and all(own[column] >= others[column] for column in own)

    def is_like_but_for_cost(self, other: "Subject") -> bool:
        first, second = ((own.kind, own.numbers, own.marks, own.copies) for own in (self, other))
        return first == second and not (self.is_singled_out or other.is_singled_out)

    @property
    def cards(self) -> list[int]:
        return [name for target in self.targets if target.form == Form.CARD for name in target.names]

    @property
    def cards_in_a_trial(self) -> int:
        """More than one for identical cards that are taken and barred together."""
        return len(self.targets[0].names)

    @property
    def decisions(self) -> tuple[int, ...]:
        """The commonest first."""
        return self.targets[0].decisions


def find_subjects(
    cards: Sequence[Listed],
    events: np.ndarray,
    decision: str | None,
    at_random: np.ndarray | None = None,
    places: Collection[str] = (),
) -> list[Subject]:
    """`decision` is the one that the designer wants the cards judged at. `at_random` has the events of some
    random games, where the players of the others may leave a card alone.
    """
    # A sheet none of whose cards ever comes up is a table, such as that of a map's places.
    met = set(events["name"][events["form"] == Form.CARD].tolist())
    sheets = {card.sheet for card in cards if card.number in met} | {""}
    cards = [card for card in cards if card.sheet in sheets]
    ways = Ways(events[events["form"] == Form.CARD], decision)
    if at_random is not None:
        ways.add_uses_of(Ways(at_random[at_random["form"] == Form.CARD], decision))
    singles = [_subject_of(card, ways.way_of(card)) for card in cards]
    return [
        *_with_twins_joined(cards, singles, ways),
        *_groups(cards, singles),
        *_options(events, cards, places),
    ]


def fields_of(subjects: Sequence[Subject]) -> list[list[int]]:
    """A *field* is the places of the subjects that are measured in one way, and so can be compared."""
    fields: dict[object, list[int]] = {}
    for place, own in enumerate(subjects):
        kind = own.kind if own.is_a_group or own.method == "turn-up" else ""
        fields.setdefault(
            (own.method, own.decisions[:1], own.is_a_group, kind, own.sheet, own.is_a_place), []
        ).append(place)
    return list(fields.values())


def _subject_of(card: Listed, way: Way) -> Subject:
    # The games may never show the rules handing out a curse, if nobody takes the card that gives it.
    is_a_curse = (
        card.likeness is None and way.method == "choice" and max(card.numbers.values(), default=0) < 0
    )
    return Subject(
        (card.name,),
        (Target(Form.CARD, (card.number,), way.decisions),),
        way.method,
        card.kind,
        card.cost,
        is_an_action=way.is_an_action,
        is_handed_out=way.is_handed_out or is_a_curse,
        needs_playing=way.needs_playing,
        is_played_by_choice=way.is_played_by_choice,
        numbers=card.numbers,
        marks=card.marks,
        cost_parts=card.cost_parts,
        is_singled_out=card.likeness is None,
        copies=card.copies,
        shared_family=card.family,
        sheet=card.sheet,
    )


def _with_twins_joined(cards: Sequence[Listed], singles: Sequence[Subject], ways: Ways) -> Iterator[Subject]:
    """Twins share one result. A few are barred together, since either would stand in for the other."""
    classes: list[list[Subject]] = []
    by_likeness: dict[object, list[list[Subject]]] = {}
    for card, single in zip(cards, singles, strict=True):
        key = card.likeness, single.method, single.decisions[:1], single.is_handed_out
        known = [] if card.likeness is None else by_likeness.setdefault(key, [])
        met = ways.times_met_by_chance(card.number)
        twins = next(
            (own for own in known if _may_be_equal(met, ways.times_met_by_chance(own[0].cards[0]))), None
        )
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


def _options(events: np.ndarray, cards: Sequence[Listed], places: Collection[str]) -> Iterator[Subject]:
    offers = events[(events["kind"] == Event.OFFERED) & (events["form"] == Form.TEXT)]
    counts = Counter(zip(offers["place"].tolist(), offers["name"].tolist(), strict=True))
    found = sorted(
        (text_of(decision), text_of(name)) for (decision, name), _ in counts.most_common(MOST_OPTIONS)
    )
    # An option whose name is not unique, or says nothing by itself, is named with its decision.
    uses = Counter([*(name for _, name in found), *(card.name for card in cards), "yes", "no", ""])
    for decision, name in found:
        target = Target(Form.TEXT, (code_of(name),), (code_of(decision),))
        yield Subject(
            (name if uses[name] == 1 else f"{decision}: {name}",),
            (target,),
            "choice",
            is_an_action=True,
            is_a_place=name in places,
        )
