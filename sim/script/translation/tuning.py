"""Small rewritings of a function's steps, which make it faster and leave what it does as it is."""

import re
from collections import Counter

from sim.script.translation.steps import Do, If, Jump, Loop, Pause, Step, blocks_in, names_in, pauses, walk

_COPY = re.compile(r"_lists\.copy\((\w+), (_t\d+)\)")
_APPEND = re.compile(r"_lists\.append\((\w+), (\w+)\)")


def tune(steps: list[Step]) -> None:
    mentions = _names(steps)
    for block in [steps, *(block for step in walk(steps) for block in blocks_in(step))]:
        _build_lists_in_place(block, mentions)
    for loop in [step for step in walk(steps) if isinstance(step, Loop)]:
        _filter_without_branching(loop)
        if _may_be_long(loop):
            loop.body.insert(0, Do("_faults.poll()", loop.line))


def _build_lists_in_place(block: list[Step], mentions: Counter[str]) -> None:
    """A list that is made only to be copied is made in the copy's place."""
    for step in block[::-1]:
        if isinstance(step, Do) and step.writes and (copy := _COPY.fullmatch(step.code)):
            (target, source), end = copy.groups(), block.index(step)
            start = next((place for place in range(end) if source in _names(block[place : place + 1])), end)
            making = block[start:end]
            names = _names(making)
            is_private = names[source] + 1 == mentions[source] and not names[target]
            if making and is_private and not pauses(making) and not _leaves(making):
                _rename(making, source, target)
                mentions[target] += names[source] - 1
                del block[end]


def _names(steps: list[Step]) -> Counter[str]:
    return Counter(name for step in walk(steps) for name in names_in(step))


def _leaves(steps: list[Step]) -> bool:
    """Whether the steps can jump out of themselves, and so leave a list half made."""
    inside = list(walk(steps))
    return any(isinstance(step, Jump) and step.loop not in inside for step in inside)


def _rename(steps: list[Step], old: str, new: str) -> None:
    pattern = re.compile(rf"\b{old}\b")
    for step in walk(steps):
        if isinstance(step, Do):
            step.code = pattern.sub(new, step.code)
            step.writes, step.also_reads = (
                tuple(new if name == old else name for name in names)
                for names in (step.writes, step.also_reads)
            )
        elif isinstance(step, If):
            step.test = pattern.sub(new, step.test)


def _filter_without_branching(loop: Loop) -> None:
    """Which cards pass a filter is more than a processor can predict."""
    match loop.body:
        case [*_, If(then=[Jump(is_break=False) as jump], otherwise=[]) as skip, Do() as last] if (
            jump.loop is loop
        ):
            if append := _APPEND.fullmatch(last.code):
                loop.body[-2:] = [
                    Do(f"_lists.append_unless({append[1]}, {append[2]}, {skip.test})", skip.line)
                ]


def _may_be_long(loop: Loop) -> bool:
    return not loop.is_short or any(
        isinstance(step, Loop | Pause) or (isinstance(step, Do) and "_function" in step.code)
        for step in walk(loop.body)
    )
