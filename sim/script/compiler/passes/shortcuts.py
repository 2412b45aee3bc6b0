"""Finds the runs of steps for which the runtime has a shorter way to the same position."""

from sim.script.compiler.ir.code import FALSE, STATE, Call, Code, Given, Slot, call
from sim.script.compiler.ir.context import Version
from sim.script.compiler.ir.steps import Assign, Decide, Do, If, Step, assign, blocks_in
from sim.script.compiler.passes.distinct import distinct_after
from sim.script.runtime import at_once, deciding, moving


def shuffle_while_moving(version: Version) -> None:
    """Most games begin by moving the box to a deck and shuffling that."""
    for block in blocks_in(version.steps):
        for start in reversed(range(len(block))):
            match block[start : start + 2]:
                case [
                    Do(code=Call(function=moving.move_all, arguments=(*_, source, zone, at_bottom))) as first,
                    Do(code=Call(function=moving.shuffle, arguments=(*_, shuffled, _))),
                ] if at_bottom == FALSE and shuffled == zone and not _reads_the_game(zone):
                    block[start : start + 2] = [Do(call(moving.shuffle_into, source, zone), line=first.line)]


def _reads_the_game(code: Code) -> bool:
    return any(isinstance(own, Given) for own in code.walk())


def settle_at_once(version: Version) -> None:
    """Each simple decision first tries `runtime/at_once.py`, which spares it what only agents would read."""
    for block in blocks_in(version.steps):
        for start in reversed(range(len(block))):
            if found := _decision_from(block, start):
                steps, shortcut, answer = found
                line = steps[0].line
                # Nobody is watching, so a decision that counts as a step only adds to the length.
                counting = [assign(STATE.length, STATE.length + 1, line) for _ in steps[2:-2]]
                usual = If(answer.equals(at_once.NOT_SETTLED), steps, [*counting], line=line)
                block[start : start + len(steps)] = [assign(answer, shortcut, line), usual]


def _decision_from(block: list[Step], start: int) -> tuple[list[Step], Code, Slot] | None:
    """The steps from the offer to the answer, the call that may stand for them, and the answer's slot."""
    match block[start : start + 5]:
        case [Do(code=Call() as offering), If(test=Call() as asking, then=[Decide()]), *rest]:
            seat, is_optional = asking.arguments[1], asking.arguments[-1]
        case _:
            return None
    # Two steps come between if the game's length counts decisions.
    for end in (0, 2):
        match rest[end : end + 1]:
            case [Assign(targets=(Slot() as answer,), values=(Call(function=deciding.take_answer),))]:
                shortcut = _shortcut(offering, seat, is_optional, block[:start])
                return None if shortcut is None else (block[start : start + end + 3], shortcut, answer)
    return None


def _shortcut(offering: Call, seat: Code, is_optional: Code, before: list[Step]) -> Code | None:
    match offering:
        case Call(function=deciding.offer_cards, arguments=(*_, cards, looks)) if looks == FALSE:
            return call(at_once.among_cards, seat, cards, is_optional)
        case Call(function=deciding.offer_items, arguments=(_, Call(arguments=(_, items)))):
            return call(at_once.among_items, seat, items, is_optional, items in distinct_after(before))
        case Call(function=deciding.offer_on_board, arguments=(*_, places, _)):
            return call(at_once.among_places, seat, places, is_optional)
        case Call(function=deciding.offer_range, arguments=(_, *ends)):
            return call(at_once.in_range, seat, *ends, is_optional)
    return None
