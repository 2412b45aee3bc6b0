"""The steps of the functions that the engine calls, which start and resume the script's own."""

from collections.abc import Iterator
from dataclasses import dataclass

from sim.kernel import faults, seating, streams
from sim.kernel.forgiving import attempt
from sim.kernel.memory import scratch_reals
from sim.model.game import IMPOSSIBLE, MAX_SEATS
from sim.model.scoring import NO_TEAM
from sim.model.texts import code_of
from sim.script.compiler.codegen.python import routine_of
from sim.script.compiler.ir.code import (
    FACTS,
    HEAP,
    ME,
    NONE,
    POSITION,
    RNG,
    RULES,
    SEATING,
    STATE,
    TRUE,
    ZERO,
    Call,
    Code,
    Constant,
    Field,
    Operand,
    Routine,
    Slot,
    all_of,
    as_code,
    call,
    negation,
    operation,
    several,
)
from sim.script.compiler.ir.context import Context, Version
from sim.script.compiler.ir.counters import are_shown, array_of, faces_of, start_word, stored_at
from sim.script.compiler.ir.layout import slot_types
from sim.script.compiler.ir.steps import Do, If, Jump, Loop, Return, Step, assign
from sim.script.compiler.ir.types import Kind
from sim.script.compiler.measures import Measure, Role
from sim.script.components import Counter
from sim.script.inventory import Item
from sim.script.runtime import deciding, dice, heap, placing, recalling, spares, stacks, turns, waiting
from sim.script.runtime.basics import Fault, Reality
from sim.script.runtime.digests import digest_cards
from sim.script.runtime.offers import Offer
from sim.script.runtime.resampling import resample_cards

_ACTION, _SEAT, _SEATS, _PLACE, _NAME, _VALUES = map(
    Slot, ("_action", "_seat", "_seats", "_place", "_name", "_values")
)
_IS_A_GUESS = POSITION.reality.differs(Reality.REAL)
_RESUMING = (STATE, RULES, RNG, SEATING)
# With this seating nobody is asked in place. A search borrows it for its rollouts.
_SPARE_SEATING = Field(RULES, "_seating")


@dataclass(frozen=True)
class Entry:
    parameters: tuple[Code, ...]
    steps: list[Step]


def of_game(
    context: Context, packs: bool, tie_break: Version | None = None, team_of: Version | None = None
) -> dict[str, Entry]:
    """`packs` says whether anything but flat lists may wait for a decision."""
    guesses, pausing = list(_guessing(context)), Do(Call(seating.ask_nobody_in_place, (_SPARE_SEATING,)))
    hides_cards = context.declared.inventory.hides_cards
    may_be_a_guess = hides_cards or bool(guesses)
    entries = {
        "resume": Entry(_RESUMING, list(_resuming(context, packs))),
        "setup_in_place": Entry(_RESUMING, list(_setting_up(context))),
        "apply_in_place": Entry((STATE, RULES, _ACTION, RNG, SEATING), _applying(may_be_a_guess)),
        "setup": Entry(
            (STATE, RULES, RNG), [pausing, _doing("setup_in_place", STATE, RULES, RNG, _SPARE_SEATING)]
        ),
        "apply": Entry(
            (STATE, RULES, _ACTION, RNG),
            [pausing, _doing("apply_in_place", STATE, RULES, _ACTION, RNG, _SPARE_SEATING)],
        ),
        "winners": Entry((STATE, RULES), [Return(call(turns.leaders))]),
    }
    if tie_break:
        entries["break_ties"] = Entry((STATE, RULES, _SEATS), list(_breaking_ties(context, tie_break)))
        entries["winners"].steps[:] = [
            assign(_SEATS, call(turns.leaders)),
            *_forgiving("break_ties", _SEATS, _SEATS),
        ]
    if team_of:
        entries["find_team"] = Entry((STATE, RULES, _SEAT), list(_finding_team(context, team_of)))
        entries["team_of"] = Entry((STATE, RULES, _SEAT), _forgiving("find_team", _SEAT, NO_TEAM))
    if may_be_a_guess:
        # How often the others have had a real choice says something about their cards.
        start = [assign(STATE.decisions, ZERO), assign(POSITION.reality, as_code(Reality.GUESSED))]
        for name, of_cards in (("resample", resample_cards), ("reduce_to_view", digest_cards)):
            cards = [Do(call(of_cards, _SEAT))] * hides_cards
            entries[name] = Entry((STATE, RULES, _SEAT, RNG), [*start, *cards, *guesses])
    return entries


def of_agent(context: Context) -> dict[str, Entry]:
    steps: list[Step] = [Do(call(heap.begin, 0)), Do(call(recalling.forget_all))]
    if context.game and context.game.analysis.option_types:
        rooting = assign(HEAP.roots[call(heap.open_frame, 1)], POSITION.options)
        steps.append(If(POSITION.offer.equals(Offer.VALUES), [Do(call(stacks.unpack)), rooting]))
    chosen = Call(routine_of(context, context.reached[0]), (STATE, RULES, RNG, ME, ZERO, STATE.seat))
    return {"choose": Entry((STATE, RULES, ME, RNG), [*steps, Return(chosen[0])])}


def of_measure(context: Context, measure: Measure) -> Entry:
    """It is given a seat, a card, a text or a place, and where a list waits. It returns a whole number."""
    subject, items, result = Slot("_subject"), Slot("_items"), Slot("_result")
    given = {**dict.fromkeys(Role, subject), Role.PLAYER: _SEAT, Role.LIST: items}
    start: Step = Do(call(heap.begin, 0))
    if Role.LIST in measure.parameters:
        start = assign(items, call(waiting.copy_of_list, _PLACE))
    arguments = (
        STATE,
        RULES,
        POSITION.idle_stream,
        _SPARE_SEATING,
        ZERO,
        *map(given.get, measure.parameters),
    )
    kind = measure.version.result
    number = {Kind.LIST: HEAP.count[result], Kind.REAL: call(waiting.in_tenths, result)}.get(
        kind.kind, result
    )
    steps = [
        start,
        assign(result, Call(routine_of(context, measure.version), arguments)[0]),  # type: ignore[arg-type]
        # The engine begins a heap anew only where it has no roots.
        assign(HEAP.root_count, ZERO),
        *[If(result.equals(NONE), [Return(ZERO)])] * kind.optional,
        Return(call(int, number)),
    ]
    return Entry((STATE, RULES, _SEAT, subject, _PLACE), steps)


def _doing(name: str, *arguments: Code) -> Step:
    return Do(Call(Routine(name), arguments))


def _for_each(index: Slot, count: Operand, body: list[Step]) -> list[Step]:
    loop = Loop()
    loop.body += [assign(index, index + 1), If(index >= count, [Jump(loop)]), *body]
    return [assign(index, Constant(-1)), loop]


def _applying(may_be_a_guess: bool) -> list[Step]:
    resuming: Step = _doing("resume", *_RESUMING)
    if may_be_a_guess:
        has_gone_on = call(attempt, _IS_A_GUESS, 0, Routine("resume"), several(_RESUMING))
        resuming = If(negation(has_gone_on), [assign(STATE.ending, as_code(IMPOSSIBLE))])
    return [Do(call(deciding.accept, _ACTION)), resuming]


def _resuming(context: Context, packs: bool) -> Iterator[Step]:
    main = context.reached[0]
    if packs:
        yield from (Do(call(stacks.unpack)), Do(call(stacks.drop_packed)))
    else:
        yield Do(call(heap.begin, POSITION.list_count))
    yield assign(POSITION.list_count, ZERO)
    yield Do(
        Call(routine_of(context, main), (*_RESUMING, ZERO, *[POSITION.point_count.differs(0)] * main.decides))
    )
    pausing: list[Step] = [Do(call(deciding.list_offered_set)), *[Do(call(stacks.pack))] * packs]
    # A decision that is settled at once leaves no trace of itself, so at the end none may.
    traces = (STATE.seat, POSITION.decision, POSITION.offer, POSITION.may_decline)
    yield If(STATE.ending.equals(0), pausing, [assign(field, ZERO) for field in traces])
    yield assign(POSITION.rounds, ZERO)
    yield Return(Constant(1))


def _setting_up(context: Context) -> Iterator[Step]:
    yield Do(call(placing.fill_box))
    if context.analysis.creates:
        yield Do(call(spares.fill_supply, len(context.declared.inventory.zones) - 1))
    for item in context.declared.inventory.of_kind(Counter):
        # A new state holds zeros already.
        if number := start_word(item.component.start):
            yield from _for_each(_PLACE, _places(item), [assign(stored_at(item, _PLACE), as_code(number))])
    yield _doing("resume", *_RESUMING)


def _places(item: Item) -> Operand:
    """The places of the seats that are playing come first."""
    if item.component.per_card:
        return FACTS.card_count
    return FACTS.players * item.places_per_owner if item.component.per_player else item.places


def _guessing(context: Context) -> Iterator[Step]:
    """What is hidden, other than cards."""
    inventory = context.declared.inventory
    if context.analysis.chooses_together:
        yield Do(call(deciding.take_back_answers, _SEAT))
    for item in (own for own in inventory.counters if own.component.is_hidden):
        each, counter = item.places_per_owner, item.component
        if item.is_dice:
            owner, count = as_code(_PLACE), as_code(FACTS.players if counter.per_player else 1)
            guess: Step = Do(call(dice.guess, array_of(item), _PLACE * each, each, faces_of(context, item)))
            guess = If(are_shown(item, _PLACE).equals(0), [guess])
        else:
            (low, high), owner, count = counter.bounds, operation("//", _PLACE, each), as_code(_places(item))
            guess = assign(stored_at(item, _PLACE), call(streams.below, high - low + 1) + low)
        is_unseen = {"owner": owner.differs(_SEAT), "others": owner.equals(_SEAT)}.get(counter.seen_by, TRUE)
        yield from _for_each(_PLACE, count, [If(is_unseen, [guess])])


def _forgiving(name: str, argument: Code, fallback: Operand) -> list[Step]:
    """For what the engine may ask at any time, also while the script is running and holds lists."""
    roots, result = Slot("_roots"), Slot("_result")
    return [
        assign(roots, HEAP.root_count),
        If(roots.equals(0), [Do(call(heap.begin, 0))]),
        assign(
            result, call(attempt, _IS_A_GUESS, fallback, Routine(name), several([STATE, RULES, argument]))
        ),
        assign(HEAP.root_count, roots),
        Return(result),
    ]


def _asked_of_seat(context: Context, version: Version) -> Code:
    return Call(
        routine_of(context, version), (STATE, RULES, POSITION.idle_stream, _SPARE_SEATING, ZERO, _SEAT)
    )


def _finding_team(context: Context, team_of: Version) -> Iterator[Step]:
    yield assign(_NAME, _asked_of_seat(context, team_of)[0])
    for place, name in enumerate(context.declared.sides.teams):
        yield If(_NAME.equals(code_of(name)), [Return(Constant(place))])
    yield If(
        all_of([_NAME.differs(NONE), _NAME.differs(0)]), [Do(call(faults.fail, Fault.NO_SUCH_TEAM, 0, _NAME))]
    )
    yield Return(as_code(NO_TEAM))


def _breaking_ties(context: Context, tie_break: Version) -> Iterator[Step]:
    """Each number that the tie-break returns narrows `_seats` in turn, while several are left."""
    yield assign(_VALUES, call(scratch_reals, MAX_SEATS))
    for part, _ in enumerate(slot_types(tie_break.result)):
        valuing = _for_each(
            _SEAT, FACTS.players, [assign(_VALUES[_SEAT], _asked_of_seat(context, tie_break)[part])]
        )
        is_tied = all_of([operation("&", _SEATS, _SEATS - 1), negation(POSITION.named_winners)])
        yield If(is_tied, [*valuing, assign(_SEATS, call(turns.best_of, _SEATS, _VALUES))])
    yield Return(_SEATS)
