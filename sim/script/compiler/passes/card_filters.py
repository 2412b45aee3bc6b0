"""Turns a filter of a zone into an operation on sets of cards, where it only looks at the cards' columns.

Its test may also use a few values that stay the same throughout the loop, such as the suit that was led. For
each such values, `runtime/card_sets.py` remembers which rows have passed.
"""

from itertools import count

from sim.kernel.bits import bits_of
from sim.script.compiler.ir.code import (
    FACTS,
    HEAP,
    ME,
    POSITION,
    RULES,
    STATE,
    TEXTS,
    Call,
    Code,
    Constant,
    Field,
    Given,
    Item,
    Operation,
    Slot,
    ZoneAt,
    all_of,
    call,
    negation,
    several,
)
from sim.script.compiler.ir.context import Context, Version
from sim.script.compiler.ir.counters import all_counters, stored_at, type_of
from sim.script.compiler.ir.steps import (
    Assign,
    Do,
    If,
    Jump,
    Loop,
    NewList,
    Step,
    ZoneWalk,
    assign,
    reads_in,
    rewrite,
)
from sim.script.compiler.ir.types import REAL, WHOLE, Kind
from sim.script.runtime import card_sets, lists
from sim.script.runtime.card_sets import HAS_SETS, MEMO_KEYS

_MEMO = Slot("_memo")
_NEVER_CHANGE = (FACTS, RULES, ME, TEXTS)


def use_sets_of_cards(context: Context) -> None:
    numbers = count(1)
    for version in context.reached:

        def replacement(step: Step, version: Version = version) -> list[Step]:
            if isinstance(step, Loop) and step.walk and step.fills and (parts := _parts_of(step, step.walk)):
                keys = _keys_of(parts[1], {step.walk.card, *parts[0].writes})
                if keys is not None and len(keys) < MEMO_KEYS:
                    version.slots[_MEMO] = WHOLE
                    by_sets = _by_sets(
                        step,
                        *parts,
                        [Constant(next(numbers)), *(_as_word(context, version, key) for key in keys)],
                    )
                    return [If(Constant(HAS_SETS), by_sets, [step], line=step.line)]
            return [step]

        rewrite(version.steps, replacement)


def fall_back_without_a_branch(version: Version) -> None:
    """For `hand.where(suit=led) or hand`, once handles are fixed. Nothing predicts whether a suit is void."""
    reads = reads_in(version.steps)

    def replacement(step: Step) -> list[Step]:
        match step:
            case If(
                test,
                [
                    Assign((Slot() as named,), (zone,)),
                    NewList(target, _, int(handle)),
                    Do(Call(lists.fill_from_zone, (*_, filled, taken))),
                ],
                [Assign(_, (Slot() as cards,)) as keeping],
            ) if (
                (filled, taken, keeping.targets) == (target, named, (target,))
                and test == negation(all_of([HEAP.count[cards] > 0]))
                and reads[named] == 1
                and _is_plain(zone, set())
            ):
                # With the same handle, the zone's cards would take the place of the empty list anyway.
                is_done = all_of([cards.equals(handle), call(card_sets.take_zone_if_empty, cards, zone)])
                return [If(is_done, [assign(target, cards, step.line)], [step], line=step.line)]
        return [step]

    rewrite(version.steps, replacement)


def _parts_of(loop: Loop, walk: ZoneWalk) -> tuple[Assign, Code] | None:
    """The step that names the card, and the test; None if the loop does anything else."""
    match loop.body[walk.first_steps :]:
        case [Assign(targets=(Slot() as name,)) as naming, *skips, Do(code=appending)]:
            is_added = loop.fills is not None and appending == call(lists.append, loop.fills, several([name]))
            is_a_filter = is_added and naming.values == (walk.card,)
            tests = [skip.test for skip in skips if isinstance(skip, If) and _only_skips(skip, loop)]
            if is_a_filter and len(tests) == len(skips):
                return naming, all_of(map(negation, tests))
    return None


def _only_skips(branch: If, loop: Loop) -> bool:
    match branch:
        case If(then=[Jump(is_break=False) as jump], otherwise=[]):
            return jump.loop is loop
    return False


def _keys_of(test: Code, cards: set[Slot]) -> list[Code] | None:
    """What the test depends on besides a card's row; None if that cannot be read before the loop."""
    keys: dict[Code, None] = {}
    waiting = [test]
    while waiting:
        code = waiting.pop()
        if any(code == FACTS.row[card] for card in cards):
            continue
        if code in cards or (isinstance(code, Given) and code not in _NEVER_CHANGE):
            return None
        if isinstance(code, Slot) or _is_in_the_state(code):
            if not all(_is_plain(own, cards) for own in getattr(code, "indexes", ())):
                return None
            keys[code] = None
        else:
            waiting += code.operands
    return list(keys)


def _is_in_the_state(code: Code) -> bool:
    field = _field_in(code)
    return isinstance(field, Field) and field.owner in (STATE, POSITION)


def _is_plain(index: Code, cards: set[Slot]) -> bool:
    """Whether it is the same for every card, and can be worked out without failing."""
    match index:
        case ZoneAt(number):
            return _is_plain(number, cards)
        case Operation("+" | "*", terms, may_overflow=False):
            return all(_is_plain(term, cards) for term in terms)
    return isinstance(index, Slot | Constant) and index not in cards


def _as_word(context: Context, version: Version, key: Code) -> Code:
    counters = all_counters(context.declared.inventory, context.declared.fractional_scores)
    fractions = [stored_at(item, 0) for item in counters if type_of(context, item) == REAL]
    if isinstance(key, Slot):
        is_real = version.slots[key].kind == Kind.REAL
    else:
        is_real = any(_field_in(key) == _field_in(own) for own in fractions)
    return call(bits_of if is_real else int, key)


def _field_in(code: Code) -> Code:
    return code.array if isinstance(code, Item) else code


def _by_sets(loop: Loop, naming: Assign, test: Code, keys: list[Code]) -> list[Step]:
    assert loop.walk and loop.fills
    zone, card, line = loop.walk.zone, loop.walk.card, loop.line
    testing = Loop(line=line, most_rounds=loop.most_rounds)
    testing.body += [
        assign(card, call(card_sets.select, loop.fills, _MEMO, zone, loop.walk.skips_copies), line),
        If(card < 0, [Jump(testing, line=line)], line=line),
        Assign(naming.targets, naming.values, line=line),
        Do(call(card_sets.note_test, _MEMO, card, test), line=line),
    ]
    return [assign(_MEMO, call(card_sets.memo_for, several(keys)), line), testing]
