"""Marks what a script works out from hidden things, and finds whether any of it may wait for a decision.

Resampling redraws hidden cards and counters. It cannot redraw a variable, a half-finished expression, the
script's place or its count of decisions. This pass follows every path, and errs only towards suspicion. So a
script that it clears has no leak, and one that it suspects is searched for proof in `authoring/scripts`.
"""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from itertools import cycle

from sim.script.compiler.ir.code import (
    FACTS,
    FALSE,
    HEAP,
    POSITION,
    TRUE,
    Call,
    Code,
    Constant,
    Field,
    Item,
    Operation,
    Slot,
    ZoneAt,
)
from sim.script.compiler.ir.context import Context, Version
from sim.script.compiler.ir.counters import stored_at
from sim.script.compiler.ir.source import Place
from sim.script.compiler.ir.steps import (
    Assign,
    CallFunction,
    Decide,
    Do,
    EndGame,
    If,
    Jump,
    Loop,
    NewList,
    Return,
    Step,
    walk,
)
from sim.script.compiler.ir.types import HANDLES, Kind, Type
from sim.script.compiler.passes.pausing import Point
from sim.script.runtime import basics, deciding, lists, moving, turns
from sim.script.runtime.basics import Event
from sim.script.runtime.offers import Offer

# The players whose secrets something depends on, each named by the step that gave the player to a variable.
Secrets = frozenset[Hashable]
PUBLIC: Secrets = frozenset()
# It may be hidden from anyone.
SECRET: Secrets = frozenset(["anyone's"])
# After so many steps the script is left to the search.
_MOST_STEPS = 60_000

# Each of these, with the place of the zone that it moves cards to or mixes them in.
_MOVES = {
    moving.move: 3,
    moving.move_each: 3,
    moving.move_all: 3,
    moving.draw: 3,
    moving.deal_plainly: None,
    moving.shuffle: 2,
    moving.pass_on: None,
}
_READ_ONLY = (
    lists.start_of,
    lists.as_array,
    lists.place_of,
    lists.find_card,
    lists.find_words,
    lists.random_index,
)


@dataclass(frozen=True)
class Mark:
    # What the value itself depends on.
    value: Secrets = PUBLIC
    # For a card, a zone or what holds those: what a look at the cards would depend on.
    faces: Secrets = PUBLIC
    # For a player: the name under which their secrets are known.
    player: Hashable = None

    def __or__(self, other: "Mark") -> "Mark":
        player = self.player if self.player == other.player else None
        return Mark(self.value | other.value, self.faces | other.faces, player)

    @property
    def looked_at(self) -> "Mark":
        return Mark(self.value | self.faces, self.faces)

    @property
    def owns(self) -> Secrets:
        return SECRET if self.player is None else frozenset([self.player])


_UNMARKED = Mark()
# By the depth of a call and a slot of its function, or by one of the names below.
Marks = dict[tuple[int, Hashable], Mark]
# Whether a step is taken at all; who has been offered a decision, and what; and a function's result.
_WAY, _DECIDER, _OPTIONS, _RESULT = "way", "decider", "options", "result"


class _SuspectedError(Exception):
    pass


def first_suspect(context: Context, points: dict[Step, Point]) -> Place | None:
    """A decision that may give something away, or None if there is none."""
    try:
        _Tracer(context, points).call(context.reached[0], [], {})
    except _SuspectedError as suspicion:
        return suspicion.args[0]
    return None


def _joined(all_marks: Iterable[Marks | None]) -> Marks | None:
    """None stands for a place that is never reached. A slot that one way has not set is not read."""
    joined: Marks | None = None
    for marks in (own for own in all_marks if own is not None):
        if joined is None:
            joined = dict(marks)
        for key, mark in marks.items():
            if joined.setdefault(key, mark) is not mark:
                joined[key] |= mark
    return joined


def _holds_cards(kind: Type) -> bool:
    return any(own.kind in (Kind.CARD, Kind.RECORD) for own in kind.within())


def _may_hold(holder: Type, changed: Type) -> bool:
    """Whether a change to a list or a record may show in this slot."""
    return holder.kind in HANDLES and any(
        own.kind == Kind.RECORD or own.origins & changed.origins for own in holder.within()
    )


def _leaves(step: Step) -> bool:
    """Whether it may jump past the steps that follow it. The end of the game is seen by all."""
    inside = list(walk([step]))
    loops = {own for own in inside if isinstance(own, Loop)}
    return any(isinstance(own, Return) or (isinstance(own, Jump) and own.loop not in loops) for own in inside)


@dataclass
class _Frame:
    version: Version
    # The step in hand, and the marks at each way out of a loop or of the function.
    step: Step | None = None
    exits: dict[Hashable, Marks | None] = field(default_factory=dict)


class _Tracer:
    def __init__(self, context: Context, points: dict[Step, Point]) -> None:
        inventory = context.declared.inventory
        self._points, self._frames, self._steps_left = points, list[_Frame](), _MOST_STEPS
        self._counts_decisions = not context.analysis.length_counters
        self._refills = any(zone.refill >= 0 for zone in inventory.zones)
        places = ((stored_at(item, 0), item) for item in inventory.counters if item.component.is_hidden)
        self._hidden_counters = {own.array if isinstance(own, Item) else own: item for own, item in places}
        self._marks: Marks = {}

    @property
    def _depth(self) -> int:
        return len(self._frames)

    def _suspect(self) -> _SuspectedError:
        frame = self._frames[-1]
        return _SuspectedError(frame.version.place(frame.step.line if frame.step else 0))

    def call(self, version: Version, arguments: list[Mark], marks: Marks) -> Marks | None:
        way = marks.get((self._depth, _WAY), _UNMARKED)
        self._frames.append(frame := _Frame(version))
        given = {(self._depth, slot): mark for slot, mark in zip(version.arguments, arguments, strict=True)}
        self._block(version.steps, marks | given | {(self._depth, _WAY): way})
        self._frames.pop()
        return frame.exits.get(_RESULT)

    def _block(self, steps: list[Step], marks: Marks | None) -> Marks | None:
        for step in steps:
            if marks is None:
                break
            self._frames[-1].step, self._marks, self._steps_left = step, marks, self._steps_left - 1
            if self._steps_left < 0:
                raise self._suspect()
            marks = self._step(step, marks)
        return marks

    def _step(self, step: Step, marks: Marks) -> Marks | None:
        match step:
            case If() | Loop():
                return self._compound(step, marks)
            case Jump():
                self._leave((step.loop, step.is_break), marks)
            case Return():
                marks[self._depth, _RESULT] = self._mark(step.value) | Mark(self._way)
                self._leave(_RESULT, marks)
            case CallFunction():
                return self._after_call(step, marks)
            case Decide():
                self._check_waiting()
            case NewList():
                self._set(step.target, _UNMARKED, step)
            case Assign():
                values = [self._mark(value) for value in step.values]
                for target, mark in zip(step.targets, cycle(values)):
                    self._set(target, mark, step)
            case Do():
                self._mark(step.code)
        return None if isinstance(step, Jump | Return | EndGame) else marks

    @property
    def _way(self) -> Secrets:
        return self._marks[self._depth, _WAY].value

    def _leave(self, way_out: Hashable, marks: Marks) -> None:
        exits = self._frames[-1].exits
        exits[way_out] = _joined([exits.get(way_out), marks])

    def _compound(self, step: If | Loop, marks: Marks) -> Marks | None:
        """Once its ways have met again, it no longer shows which was taken."""
        way, before = (self._depth, _WAY), (self._depth, step)
        marks[before] = marks[way]
        if isinstance(step, If):
            marks[way] = Mark(self._mark(step.test).value | self._way)
            after = _joined([self._block(step.then, dict(marks)), self._block(step.otherwise, marks)])
        else:
            after = self._after_loop(step, marks)
        if after is not None and (outside := after.pop(before)) != after[way] and not _leaves(step):
            after[way] = outside
        return after

    def _after_loop(self, loop: Loop, marks: Marks) -> Marks | None:
        exits = self._frames[-1].exits
        while True:
            again = _joined([marks, self._block(loop.body, dict(marks)), exits.pop((loop, False), None)])
            if again is None or again == marks:
                return exits.pop((loop, True), None)
            marks = again

    def _after_call(self, step: CallFunction, marks: Marks) -> Marks | None:
        if any(frame.version is step.callee for frame in self._frames):
            if step.callee.changes_game:
                raise self._suspect()
            result = Mark(SECRET, SECRET)
            self._change(step.arguments, result)
        else:
            returned = self.call(step.callee, [self._mark(own) for own in step.arguments], marks)
            if returned is None:
                return None
            result = returned[self._depth + 1, _RESULT]
            self._marks = marks = {key: mark for key, mark in returned.items() if key[0] <= self._depth}
        for slot in step.results:
            self._set(slot, replace(result, player=None), step)
        return marks

    def _check_waiting(self) -> None:
        waiting = self._way
        for depth, frame in enumerate(self._frames, 1):
            assert frame.step is not None
            for slot, _ in self._points[frame.step].kept:
                waiting |= self._marks.get((depth, slot), _UNMARKED).value
        if not waiting <= {self._marks[0, _DECIDER].player}:
            raise self._suspect()

    # Slots and lists.

    def _set(self, target: Code, mark: Mark, step: Step) -> None:
        """What is put in a counter needs no mark: all see it, or else it is guessed."""
        if target == POSITION.options:
            self._marks[0, _OPTIONS] = mark
        if not isinstance(target, Slot):
            return
        player = mark.player
        if player is None and self._frames[-1].version.slots[target].kind == Kind.PLAYER:
            player = (*(frame.step for frame in self._frames[:-1]), step, target)
            mark = _without_player(mark, player)
            self._marks |= {key: _without_player(own, player) for key, own in self._marks.items()}
        self._marks[self._depth, target] = Mark(mark.value | self._way, mark.faces, player)

    def _types(self) -> Iterable[tuple[tuple[int, Hashable], Type]]:
        return [
            (key, self._frames[key[0] - 1].version.slots[key[1]])
            for key in self._marks
            if isinstance(key[1], Slot)
        ]

    def _change(self, holders: Iterable[Code], mark: Mark) -> None:
        """Something that has this mark is put in a list, or decides what becomes of it."""
        slots = self._frames[-1].version.slots
        changed = {
            slot: slots[slot] for code in holders for slot in code.slots() if slots[slot].kind in HANDLES
        }
        mark = Mark(mark.value | self._way, mark.faces)
        for key, kind in self._types() if mark != _UNMARKED else ():
            is_itself = key[0] == self._depth and key[1] in changed
            if is_itself or any(_may_hold(kind, own) for own in changed.values()):
                self._marks[key] |= mark

    def _move(self, code: Call, arguments: list[Mark]) -> Mark:
        """Any card may be among those that move. Where one is out of sight, a seat may lose track of it."""
        place = _MOVES[code.function]
        faces = SECRET if place is None else arguments[place].faces
        hidden = faces | SECRET if code.function is moving.draw and self._refills else faces
        moved = (self._depth, code.arguments[2]) if code.function is moving.move else None
        for key, kind in self._types():
            if _holds_cards(kind):
                own = self._marks[key]
                self._marks[key] = (
                    Mark(own.value, faces)
                    if key == moved
                    else Mark(own.value | own.faces | hidden, own.faces | hidden)
                )
        return Mark(PUBLIC, faces)

    # Expressions.

    def _mark(self, code: Code) -> Mark:
        if isinstance(code, Slot):
            return self._marks.get((self._depth, code), _UNMARKED)
        operands = [self._mark(own) for own in code.operands]
        together = Mark(
            PUBLIC.union(*(own.value for own in operands)), PUBLIC.union(*(own.faces for own in operands))
        )
        match code:
            case ZoneAt():
                owners = self._mark(code.seat).owns if code.seat and code.seen_by == "owner" else SECRET
                return Mark(together.value, PUBLIC if code.seen_by == "all" else owners)
            case Field() | Item():
                return self._read(code, together)
            case Call():
                return self._called(code, operands, together)
            case Operation(sign="==" | "!="):
                is_with_a_constant = any(isinstance(own, Constant) for own in code.arguments)
                return Mark(together.value if is_with_a_constant else together.looked_at.value)
        return together

    def _read(self, code: Field | Item, together: Mark) -> Mark:
        array = code.array if isinstance(code, Item) else code
        if item := self._hidden_counters.get(array):
            if not isinstance(code, Item):
                return _UNMARKED if isinstance(stored_at(item, 0), Item) else Mark(SECRET)
            is_owned = item.component.seen_by == "owner" and item.places_per_owner == 1
            return Mark(together.value | (self._mark(code.indexes[0]).owns if is_owned else SECRET))
        if array == POSITION.options:
            return self._marks[0, _OPTIONS].looked_at
        if array in (POSITION.size, HEAP.count):
            return Mark(together.value)
        if array in (FACTS.row, POSITION.zone, POSITION.on_cards):
            return Mark(
                together.looked_at.value, SECRET if array == POSITION.zone and code is not array else PUBLIC
            )
        return together.looked_at if array in (POSITION.bottom, POSITION.above) else together

    def _called(self, code: Call, operands: list[Mark], together: Mark) -> Mark:
        function, arguments = code.function, code.arguments
        if function is basics.present:
            return operands[0]
        if function in _MOVES:
            return self._move(code, operands)
        if function is deciding.must_ask:
            return self._asked(operands[1], together, is_optional=arguments[-1] != FALSE)
        if function is deciding.take_answer:
            return self._answer(arguments[-2], is_secret=arguments[-1] == TRUE)
        if function is turns.roll:
            return Mark(SECRET if arguments[-2] == TRUE else together.value)
        if function is basics.note and arguments[1] == Constant(int(Event.PICK)) and arguments[3] == TRUE:
            self._marks |= {(self._depth, slot): Mark(SECRET, SECRET) for slot in code.slots()}
        if function is deciding.offer_cards:
            self._marks[0, _OPTIONS] = together
        if POSITION in arguments or FACTS in arguments or function is lists.find_words:
            together = together.looked_at
        if (
            HEAP in arguments
            and function not in _READ_ONLY
            and function not in (deciding.offer_cards, moving.show_list, moving.tell)
        ):
            self._change([arguments[arguments.index(HEAP) + 1]], together)
        return together

    def _asked(self, decider: Mark, together: Mark, is_optional: bool) -> Mark:
        """Only the decider learns whether there was a choice, unless the length counts every decision."""
        known = set() if self._counts_decisions else {decider.player}
        if not self._way | together.value <= known:
            raise self._suspect()
        self._marks[0, _DECIDER] = Mark(PUBLIC if not is_optional else decider.owns, player=decider.player)
        return _UNMARKED

    def _answer(self, offer: Code, is_secret: bool) -> Mark:
        """It is said aloud, but for a hidden card. Those who hear nothing cannot tell False from None."""
        if is_secret or offer == Constant(int(Offer.FLAGS)):
            return Mark(SECRET if is_secret else self._marks[0, _DECIDER].value)
        return Mark(PUBLIC, self._marks[0, _OPTIONS].faces if offer == Constant(int(Offer.CARDS)) else PUBLIC)


def _without_player(mark: Mark, player: Hashable) -> Mark:
    """The name is about to pass to another player."""
    if player not in (mark.player, *mark.value, *mark.faces):
        return mark
    value, faces = (own - {player} | SECRET if player in own else own for own in (mark.value, mark.faces))
    return Mark(value, faces, None if mark.player == player else mark.player)
