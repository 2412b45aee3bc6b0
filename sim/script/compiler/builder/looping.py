"""Goes through anything that a `for` can: ranges, lists, zones, tuples, grids and the order of play."""

from enum import EnumMeta

from sim.model.game import STALLED
from sim.script.compiler.builder import counters, indexing, items
from sim.script.compiler.builder.builder import LONG_LIST, Builder, slots_in
from sim.script.compiler.builder.constants import constant
from sim.script.compiler.builder.registry import special
from sim.script.compiler.builder.statics import CARD_LIST, SEATS, Callee, Lazy, Lookup, Visit
from sim.script.compiler.builder.values import FALSE, Value, static, tuple_of
from sim.script.compiler.ir.code import (
    FACTS,
    NONE,
    POSITION,
    RULES,
    STATE,
    ZERO,
    Code,
    call,
    either,
    operation,
)
from sim.script.compiler.ir.source import Refusal
from sim.script.compiler.ir.steps import (
    Assign,
    CallFunction,
    Decide,
    EndGame,
    Loop,
    Step,
    ZoneWalk,
    is_replaced,
    walk,
)
from sim.script.compiler.ir.types import CARD, FLAG, PLAYER, ROW, UNKNOWN, WHOLE, Kind, Type
from sim.script.runtime import lists, placing
from sim.script.runtime import turns as turn_order
from sim.script.runtime.basics import Event, Fault

# Rounds of one loop, with no real decision among them, after which it is taken to be endless.
MAX_ROUNDS = 1_000_000
_ORDER_OF_TURNS = "the order of turns"


def iterate(builder: Builder, holder: Value, visit: Visit, loop: Loop, skips_copies: bool = False) -> None:
    """`loop` becomes the outermost loop, which `break` leaves."""
    if holder.kind == Kind.UNKNOWN:
        # The body is still translated, so that its own types and mistakes are found.
        with builder.inside(loop):
            builder.break_if(ZERO, loop)
            visit(holder, loop)
        return
    holder = builder.present(holder)
    if handler := special(holder, "iter"):
        handler(builder, holder, visit, loop)
    elif isinstance(holder.subject, Lazy):
        holder.subject.run(loop, visit)
    elif isinstance(holder.subject, Lookup):
        iterate(builder, holder.subject.keys, visit, loop)
    elif isinstance(holder.subject, Callee) and isinstance(holder.subject.target, EnumMeta):
        members = holder.subject.target
        iterate(builder, constant(builder, list(members), members.__name__), visit, loop)
    elif holder.kind in indexing.ONE_OF_SEVERAL:
        sequence = builder.by_case(holder, lambda own: _as_sequence(builder, own))
        (_through_one_of if sequence.kind == Kind.UNION else iterate)(builder, sequence, visit, loop)
    elif holder.kind == Kind.ZONE:
        _through_zone(builder, builder.kept(holder), loop, visit, skips_copies)
    elif holder.kind == Kind.LIST:
        items.go_through(builder, holder, loop, visit)
    elif holder.subject in (SEATS, CARD_LIST):
        kind, count = (PLAYER, FACTS.players) if holder.subject == SEATS else (ROW, FACTS.row_count)
        builder.counting(count, loop, lambda index: visit(Value(kind, index.code), loop))
    elif holder.kind in (Kind.TUPLE, Kind.GRID):
        _refuse_named_places(holder)
        own = builder.kept(holder)
        builder.counting(
            indexing.length(builder, own).code,
            loop,
            lambda index: visit(indexing.item_at(builder, own, index), loop),
        )
    else:
        hint = " For so many rounds, write range(…)." if holder.kind == Kind.WHOLE else ""
        raise Refusal(f"A loop cannot go through {holder.type}.{hint}")


def _as_sequence(builder: Builder, own: Value) -> Value:
    return own.subject.keys if isinstance(own.subject, Lookup) else listed(builder, own)


def _through_one_of(builder: Builder, sequences: Value, visit: Visit, loop: Loop) -> None:
    """For a union of sequences whose items have no type in common."""
    count, measuring = builder.apart(lambda: indexing.length(builder, sequences))
    builder.counting(count.code, loop, lambda index: visit(indexing.item_at(builder, sequences, index), loop))
    loop.body[:0] = measuring


def _refuse_named_places(holder: Value) -> None:
    """They read as a dict, whose loop gives names, and as a row of numbers, whose loop gives values."""
    if counters.place_names(holder):
        raise Refusal(
            f"Say what to go through in {holder.subject[0].name}: its names, with .keys(); what it holds, "
            "with .values(); or both, with .items()."
        )


def backwards(builder: Builder, holder: Value) -> Value:
    """As in Python, the loop sees what its body does to the list, or to the places of a component."""
    own = builder.listed(holder)

    def run(loop: Loop, visit: Visit) -> None:
        sets = len(builder.sets)
        items.go_through(builder, own, loop, visit, is_backwards=True)
        if holder.kind == Kind.GRID and holder.subject[0].name in builder.sets[sets:]:
            with builder.into([]) as copying:
                builder.store(own, builder.listed(holder))
            loop.body[:0] = copying

    return static(Lazy(run))


def _through_zone(builder: Builder, zone: Value, loop: Loop, visit: Visit, skips_copies: bool) -> None:
    """A loop has the cards that were in the zone when it began. They are listed only if it may move any."""
    builder.look_at(zone)
    card, changes = builder.new(CARD), builder.changes
    with builder.into([]) as body:
        visit(card, loop)
    if builder.changes > changes:

        def run_body(item: Value, _: Loop) -> None:
            builder.store(card, item)
            builder.steps += body

        items.go_through(builder, builder.listed(zone), loop, run_body)
        return
    orders = {builder.declared.inventory.items[name].component.is_ordered for name in zone.type.names}
    # Copies of a card are not alike where counters can lie on them.
    skips_copies &= orders == {False} and not builder.declared.inventory.card_counters
    if orders == {False} and not skips_copies:
        words, bits = (
            builder.computed(WHOLE, call(placing.filled_words, zone.code)).code,
            builder.computed(WHOLE, 0).code,
        )
        with builder.inside(loop):
            builder.break_if(words.equals(0), loop)
            builder.add(
                Assign((card.code, words, bits), (call(placing.next_member, zone.code, words, bits),))
            )
    else:
        first, following = _links(zone.code, card.code, orders)
        coming = builder.computed(WHOLE, first).code
        with builder.inside(loop):
            builder.break_if(coming < 0, loop)
            builder.set(card.code, coming)
            builder.set(coming, following)
    if orders == {False}:
        loop.walk = ZoneWalk(zone.code, slots_in(card)[0], len(loop.body), skips_copies)
    loop.most_rounds = LONG_LIST
    loop.body += body


def _links(zone: Code, card: Code, orders: set[bool]) -> tuple[Code, Code]:
    """A zone's first card, and the one after `card`. Without an order, that is the first of another row."""
    if orders == {False}:
        next_row = FACTS.first_card[FACTS.row[card] + 1]
        return call(placing.member_from, zone, 0), call(placing.member_from, zone, next_row)
    if orders == {True}:
        return POSITION.bottom[zone], POSITION.above[card]
    return call(placing.first_card, zone), call(placing.next_card, zone, card)


def listed(builder: Builder, holder: Value, item: Type = UNKNOWN) -> Value:
    holder = builder.present(holder)
    if holder.kind == Kind.LIST:
        return holder
    if holder.kind == Kind.STATIC and holder.subject.described == _ORDER_OF_TURNS:
        raise Refusal(
            "game.turns(…) never ends, so only a `for` can go through it. To count the turns, write: "
            "for number, player in enumerate(game.turns())."
        )
    if holder.kind == Kind.ZONE and item.kind in (Kind.UNKNOWN, Kind.CARD):
        builder.look_at(holder)
        return items.filled_by(builder, CARD, lists.fill_from_zone, holder.code)
    draft = items.Draft(builder, item)
    if holder.kind != Kind.TUPLE or holder.parts:
        iterate(builder, holder, lambda own, _: draft.add(own), Loop(fills=draft.code))
    return draft.finish()


def limit_rounds(builder: Builder, loop: Loop) -> None:
    """Make the loop, which is the last step so far, stop the run if it never ends and never decides."""
    builder.steps.pop()
    rounds = POSITION.rounds if any(map(_may_stop, walk(loop.body))) else builder.computed(WHOLE, 0).code
    with builder.into([]) as check:
        builder.set(rounds, rounds + 1)
        with builder.when(rounds > MAX_ROUNDS):
            builder.fail(Fault.ENDLESS, 0, MAX_ROUNDS)
    loop.body[:0] = check
    builder.add(loop)


def _may_stop(step: Step) -> bool:
    return isinstance(step, Decide) or (isinstance(step, CallFunction) and step.callee.may_stop)


def number_range(builder: Builder, start: Value, stop: Value, step: Value) -> Value:
    start, stop, step = (
        builder.kept(builder.typed(Kind.WHOLE, end, "Each end of a range")) for end in (start, stop, step)
    )
    if step.constant == 0:
        raise Refusal("The step of a range cannot be 0.")

    def run(loop: Loop, visit: Visit) -> None:
        number = builder.computed(WHOLE, start.code - step.code)
        above, below = (operation(sign, number.code, stop.code) for sign in (">=", "<="))
        is_done = either(step.code > 0, above, below)
        if step.is_constant:
            is_done = above if step.constant > 0 else below
        else:
            with builder.when(step.code.equals(0)):
                builder.fail(Fault.BAD_STEP)
        if start.is_constant and stop.is_constant:
            loop.most_rounds = abs(stop.constant - start.constant)
        with builder.inside(loop):
            builder.set(number.code, number.code + step.code)
            builder.break_if(is_done, loop)
            visit(number, loop)

    return static(Lazy(run, "a range", (start, stop, step)))


def numbered(builder: Builder, holder: Value, start: Value) -> Value:
    holder, start = builder.kept(holder), builder.kept(builder.typed(Kind.WHOLE, start, "The start"))

    def run(loop: Loop, visit: Visit) -> None:
        number = builder.computed(WHOLE, start.code - 1)

        def visit_pair(item: Value, inner: Loop) -> None:
            builder.set(number.code, number.code + 1)
            visit(tuple_of([number, item]), inner)

        iterate(builder, holder, visit_pair, loop)

    return static(Lazy(run))


def zipped(builder: Builder, sequences: list[Value]) -> Value:
    """Each is a list, a tuple or a component with a shape."""
    for holder in sequences:
        _refuse_named_places(holder)
    sequences = [holder if holder.kind == Kind.LIST else builder.kept(holder) for holder in sequences]

    def run(loop: Loop, visit: Visit) -> None:
        # The loop has slots of its own, since its body may give a list's name to another list.
        own = [builder.new(holder.type) if holder.kind == Kind.LIST else holder for holder in sequences]
        lengths = [indexing.length(builder, holder).code for holder in own]

        def visit_all(index: Value) -> None:
            visit(tuple_of([indexing.item_at(builder, holder, index) for holder in own]), loop)

        with builder.into([]) as steps:
            builder.counting(call(min, *lengths) if len(lengths) > 1 else lengths[0], loop, visit_all)
        for copy, holder in zip(own, sequences, strict=True):
            if holder.kind == Kind.LIST:
                with builder.into([]) as copying:
                    builder.store(copy, holder)
                # Otherwise the list would wait for a decision under two names.
                block = steps if is_replaced(holder.code, loop.body) else loop.body
                block[:0] = copying
        builder.steps += steps

    return static(Lazy(run))


def clockwise(builder: Builder, first: Value) -> Value:
    """Once round the table, in the direction of play as the loop begins.

    A player who is out when the loop gets there is passed over.
    """

    def run(loop: Loop, visit: Visit) -> None:
        before_loop: list[Step] = []

        def visit_seat(steps: Value) -> None:
            player, sets = builder.new(PLAYER), len(builder.sets)
            with builder.into([]) as body, builder.when(POSITION.is_out[player.code].equals(0)):
                visit(player, loop)
            seat = call(turn_order.seat_after, first.code, steps.code)
            if "is_reversed" in builder.sets[sets:]:
                with builder.into(before_loop):
                    direction = builder.computed(WHOLE, either(POSITION.is_reversed, -1, 1))
                seat = call(turn_order.seat_at, first.code, direction.code * steps.code)
            builder.set(player.code, seat)
            builder.steps += body

        with builder.into([]) as round_of_table:
            builder.counting(FACTS.players, loop, visit_seat)
        builder.steps += [*before_loop, *round_of_table]

    return static(Lazy(run, "a round of players"))


def turns(builder: Builder, first: Value) -> Value:
    def run(loop: Loop, visit: Visit) -> None:
        builder.may_stop("takes turns")
        builder.analysis.length_counters.add("turns")
        player, is_first = builder.computed(PLAYER, first.code), builder.computed(FLAG, True)
        with builder.inside(loop):
            builder.set(player.code, call(turn_order.next_turn, player.code, is_first.code))
            builder.store(is_first, FALSE)
            builder.break_if(player.code.equals(NONE), loop)
            with builder.when(STATE.length >= RULES.max_length):
                builder.set(STATE.ending, STALLED)
                builder.add(EndGame())
            if "own" not in builder.context.earlier.length_counters:
                builder.count_step()
                builder.set(POSITION.rounds, 0)
            builder.set(POSITION.turns[player.code], POSITION.turns[player.code] + 1)
            builder.tell(Event.TURN, player.code)
            line = builder.line
            visit(player, loop)
        builder.line = line
        if "own" in builder.context.earlier.length_counters:
            limit_rounds(builder, loop)

    return static(Lazy(run, _ORDER_OF_TURNS))
