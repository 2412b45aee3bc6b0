"""Turns a function's steps into Python source, with the script's line for each of its lines."""

from collections.abc import Iterator
from functools import cached_property

from sim.script.translation.context import Context, Version
from sim.script.translation.steps import Do, If, Jump, Liveness, Loop, Return, Step, walk
from sim.script.translation.values import Kind, Type, slot_types, slots_of, zero_of

# A line of Python, and the script's line that it comes from; 0 means the same as for the line before.
Line = tuple[str, int]

PROLOGUE = "_position, _facts = _state.script, _rules.script"
_SHOWN_BY_NAME = (Kind.CARD, Kind.ROW, Kind.PLAYER, Kind.ZONE, Kind.TEXT, Kind.DICT)


class Writer:
    """Writes one function: for the compiler, or with `is_plain` for people too."""

    def __init__(self, context: Context, version: Version, steps: list[Step], is_plain: bool) -> None:
        self._context, self._version, self._steps, self._is_plain = context, version, steps, is_plain
        self._named = {name: value for name, value in version.named.items() if is_plain}
        self._open: list[Loop] = []
        self._exits: dict[tuple[Loop, bool], int] = {}
        # A list is returned by filling one of the caller's.
        self._results = [
            f"_result{n}" for n, kind in enumerate(slot_types(version.result)) if kind.kind == Kind.LIST
        ]

    def lines(self, name: str) -> list[Line]:
        version, line = self._version, self._version.function.__code__.co_firstlineno
        given = [] if version.pauses else [slot for slot, _ in slots_of(version.arguments)]
        own = ["_point"] if version.pauses else [*given, *self._results]
        body = list(self._block(self._steps, 1))
        in_place = [f"{slot} = {result}" for slot, result in self._made_in_place.items()]
        declarations = self._declarations([*given, *self._made_in_place])
        exits = ["_exit = 0"] if self._exits else []
        start = [PROLOGUE, *exits, *in_place, *declarations]
        return [
            (f"def {name}({', '.join([self._context.passed_on, *own])}):", line),
            *((f"    {code}", line) for code in start),
            *body,
        ]

    @cached_property
    def _made_in_place(self) -> dict[str, str]:
        """A list of the function's own that every `return` gives is the caller's list from the start."""
        version = self._version
        if self._is_plain or version.pauses or len(self._results) != 1:
            return {}
        returns = [step.value for step in walk(self._steps) if isinstance(step, Return) and step.value]
        lists = {code for code, kind in slots_of(returns) if kind.kind == Kind.LIST}
        is_own = lists <= set(version.slots) - {slot for slot, _ in slots_of(version.arguments)}
        return dict.fromkeys(lists, self._results[0]) if len(lists) == 1 and is_own else {}

    def _declarations(self, given: list[str]) -> Iterator[str]:
        slots = self._version.slots
        # In the loop over the blocks, numba cannot tell that a variable always has a value when it is read.
        unproven = {} if self._is_plain else Liveness(slots).before(self._steps, {})
        used = " ".join(step.code for step in walk(self._steps) if isinstance(step, Do))
        shown = {slot for value in self._named.values() for slot in value.slots()}
        for name, kind in slots.items():
            if name not in given and kind.kind == Kind.LIST and (name in used or name in shown):
                yield f"{name} = _working_list(_LIST_ROOM)"
            elif name not in given and name in unproven:
                yield f"{name} = {zero_of(kind)}"
        for name, value in self._named.items():
            if value.kind == Kind.LIST:
                yield f"{name} = {value.code} = {self._held(value.type, value.code)}"
            elif value.kind in (Kind.STATIC, Kind.NONE):
                yield f"{name} = {self._held(value.type, '0')}"
            elif value.kind == Kind.TUPLE:
                parts = f"lambda: [{', '.join(value.slots())}]"
                yield f"{name} = {self._held(value.type, parts)}"

    def _held(self, kind: Type, code: str) -> str:
        printed = self._context.found.printed
        if kind not in printed:
            printed.append(kind)
        return f"_people.held(_state, _rules, {printed.index(kind)}, {code})"

    def _block(self, steps: list[Step], depth: int) -> Iterator[Line]:
        is_empty = True
        for step in steps:
            for code, line in self._step(step, depth):
                is_empty = False
                yield code, line
            if isinstance(step, Jump | Return) or (isinstance(step, Do) and step.code.startswith("return ")):
                return
        if is_empty:
            yield "    " * depth + "pass", 0

    def _step(self, step: Step, depth: int) -> Iterator[Line]:
        indent = "    " * depth
        if isinstance(step, If):
            yield f"{indent}if {step.test}:", step.line
            yield from self._block(step.then, depth + 1)
            if step.otherwise:
                yield f"{indent}else:", step.line
                yield from self._block(step.otherwise, depth + 1)
        elif isinstance(step, Loop):
            yield f"{indent}while True:", step.line
            self._open.append(step)
            yield from self._block(step.body, depth + 1)
            self._open.pop()
            yield from ((indent + code, step.line) for code in self._after(step))
        else:
            yield from ((indent + code, step.line) for code in self._simple(step))

    def _simple(self, step: Step) -> Iterator[str]:
        if isinstance(step, Do) and (self._is_plain or not step.is_plain_only):
            yield step.code
            for name in step.writes:
                value = self._named.get(name)
                if value and (value.kind in _SHOWN_BY_NAME or value.type.optional):
                    yield f"{name} = {self._held(value.type, name)}"
        elif isinstance(step, Jump):
            # Python's own `break` leaves only the innermost loop, so the others hear of it through `_exit`.
            if step.loop is not self._open[-1]:
                yield f"_exit = {self._exits.setdefault((step.loop, step.is_break), len(self._exits) + 1)}"
            yield "break" if step.is_break or step.loop is not self._open[-1] else "continue"
        elif isinstance(step, Return):
            slots = slots_of([step.value] if step.value else [])
            lists = [code for code, kind in slots if kind.kind == Kind.LIST]
            yield from (
                f"_lists.copy({result}, {code})"
                for result, code in zip(self._results, lists, strict=True)
                if code not in self._made_in_place
            )
            yield f"return {', '.join(code for code, kind in slots if kind.kind != Kind.LIST)}"

    def _after(self, loop: Loop) -> Iterator[str]:
        jumps = {(step.loop, step.is_break) for step in walk(loop.body) if isinstance(step, Jump)}
        outward = [key for key in self._exits if key in jumps and key[0] in self._open]
        for target, is_break in outward:
            if target is self._open[-1]:
                yield f"if _exit == {self._exits[target, is_break]}:"
                yield from ("    _exit = 0", "    break" if is_break else "    continue")
        if any(target is not self._open[-1] for target, _ in outward):
            yield from ("if _exit:", "    break")
