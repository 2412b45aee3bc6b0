"""Goes through anything that a `for` can: ranges, lists, zones, tuples, grids and the order of play."""


from sim.model.game import STALLED
from sim.script.compiler.builder import counters, indexing, items
from sim.script.compiler.builder.builder import LONG_LIST, Builder, slots_in
from sim.script.compiler.builder.registry import special
from sim.script.compiler.builder.statics import CARD_LIST, SEATS, Lazy, Lookup, Visit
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


def iterate(t: Builder, holder: Value, visit: Visit, loop: Loop, skips_copies: bool = False) -> None:
    """`loop` becomes the outermost loop, which `break` leaves."""
    if holder.kind == Kind.UNKNOWN:
        # The body is still translated, so that its own types and mistakes are found.
        with t.inside(loop):
            t.break_if(ZERO, loop)
            visit(holder, loop)
        return
    holder = t.present(holder)
    if handler := special(holder, "iter"):
        handler(t, holder, visit, loop)
    elif isinstance(holder.subject, Lazy):
        holder.subject.run(loop, visit)
    elif isinstance(holder.subject, Lookup):
        iterate(t, holder.subject.keys, visit, loop)
    elif holder.kind in indexing.ONE_OF_SEVERAL:
        iterate(t, t.by_case(holder, lambda own: _as_sequence(t, own)), visit, loop)
    elif holder.kind == Kind.ZONE:
        _through_zone(t, t.kept(holder), loop, visit, skips_copies)
    elif holder.kind == Kind.LIST:
        items.go_through(t, holder, loop, visit)
    elif holder.subject in (SEATS, CARD_LIST):
        kind, count = (PLAYER, FACTS.players) if holder.subject == SEATS else (ROW, FACTS.row_count)
        t.counting(count, loop, lambda index: visit(Value(kind, index.code), loop))
    elif holder.kind in (Kind.TUPLE, Kind.GRID):
        _refuse_named_places(holder)
        own = t.kept(holder)
        t.counting(indexing.length(t, own).code, loop, lambda index: visit(indexing.item_at(t, own, index), loop))
    else:
        hint = " For so many rounds, write range(…)." if holder.kind == Kind.WHOLE else ""
        raise Refusal(f"A loop cannot go through {holder.type}.{hint}")


def _as_sequence(t: Builder, own: Value) -> Value:
    return own.subject.keys if isinstance(own.subject, Lookup) else listed(t, own)


def _refuse_named_places(holder: Value) -> None:
    """They read as a dict, whose loop gives names, and as a row of numbers, whose loop gives values."""
    if counters.place_names(holder):
        raise Refusal(
            f"Say what to go through in {holder.subject[0].name}: its names, with .keys(); what it holds, "
            "with .values(); or both, with .items()."
        )


def backwards(t: Builder, holder: Value) -> Value:
    """As in Python, the loop sees what its body does to the list, or to the places of a component."""
    own = t.listed(holder)

    def run(loop: Loop, visit: Visit) -> None:
        sets = len(t.sets)
        items.go_through(t, own, loop, visit, is_backwards=True)
        if holder.kind == Kind.GRID and holder.subject[0].name in t.sets[sets:]:
            with t.into([]) as copying:
                t.store(own, t.listed(holder))
            loop.body[:0] = copying

    return static(Lazy(run))


def _through_zone(t: Builder, zone: Value, loop: Loop, visit: Visit, skips_copies: bool) -> None:
    """A loop has the cards that were in the zone when it began. They are listed only if it may move any."""
    t.look_at(zone)
    card, changes = t.new(CARD), t.changes
    with t.into([]) as body:
        visit(card, loop)
    if t.changes > changes:

        def run_body(item: Value, _: Loop) -> None:
            t.store(card, item)
            t.steps += body

        items.go_through(t, t.listed(zone), loop, run_body)
        return
    orders = {t.declared.inventory.items[name].component.is_ordered for name in zone.type.names}
    # Copies of a card are not alike where counters can lie on them.
    skips_copies &= orders == {False} and not t.declared.inventory.card_counters
    if orders == {False} and not skips_copies:
        words, bits = t.computed(WHOLE, call(placing.words_in_use, zone.code)).code, t.computed(WHOLE, 0).code
        with t.inside(loop):
            t.break_if(words.equals(0), loop)
            t.add(Assign((card.code, words, bits), (call(placing.next_member, zone.code, words, bits),)))
    else:
        first, following = _links(zone.code, card.code, orders)
        coming = t.computed(WHOLE, first).code
        with t.inside(loop):
            t.break_if(coming < 0, loop)
            t.set(card.code, coming)
            t.set(coming, following)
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


def listed(t: Builder, holder: Value, item: Type = UNKNOWN) -> Value:
    holder = t.present(holder)
    if holder.kind == Kind.LIST:
        return holder
    if holder.kind == Kind.STATIC and holder.subject.described == _ORDER_OF_TURNS:
        raise Refusal(
            "game.turns(…) never ends, so only a `for` can go through it. To count the turns, write: "
            "for number, player in enumerate(game.turns())."
        )
    if holder.kind == Kind.ZONE and item.kind in (Kind.UNKNOWN, Kind.CARD):
        t.look_at(holder)
        return items.filled_by(t, CARD, lists.fill_from_zone, holder.code)
    draft = items.Draft(t, item)
    if holder.kind != Kind.TUPLE or holder.parts:
        iterate(t, holder, lambda own, _: draft.add(own), Loop(fills=draft.code))
    return draft.finish()


def limit_rounds(t: Builder, loop: Loop) -> None:
    """Make the loop, which is the last step so far, stop the run if it never ends and never decides."""
    t.steps.pop()
    rounds = POSITION.rounds if any(map(_may_stop, walk(loop.body))) else t.computed(WHOLE, 0).code
    with t.into([]) as check:
        t.set(rounds, rounds + 1)
        with t.when(rounds > MAX_ROUNDS):
            t.fail(Fault.ENDLESS, 0, MAX_ROUNDS)
    loop.body[:0] = check
    t.add(loop)


def _may_stop(step: Step) -> bool:
    return isinstance(step, Decide) or (isinstance(step, CallFunction) and step.callee.may_stop)


def number_range(t: Builder, start: Value, stop: Value, step: Value) -> Value:
    start, stop, step = (t.kept(t.typed(Kind.WHOLE, end, "Each end of a range")) for end in (start, stop, step))
    if step.constant == 0:
        raise Refusal("The step of a range cannot be 0.")

    def run(loop: Loop, visit: Visit) -> None:
        number = t.computed(WHOLE, start.code - step.code)
        above, below = (operation(sign, number.code, stop.code) for sign in (">=", "<="))
        is_done = either(step.code > 0, above, below)
        if step.is_constant:
            is_done = above if step.constant > 0 else below
        else:
            with t.when(step.code.equals(0)):
                t.fail(Fault.BAD_STEP)
        if start.is_constant and stop.is_constant:
            loop.most_rounds = abs(stop.constant - start.constant)
        with t.inside(loop):
            t.set(number.code, number.code + step.code)
            t.break_if(is_done, loop)
            visit(number, loop)

    return static(Lazy(run, "a range", (start, stop, step)))


def numbered(t: Builder, holder: Value, start: Value) -> Value:
    holder, start = t.kept(holder), t.kept(t.typed(Kind.WHOLE, start, "The start"))

    def run(loop: Loop, visit: Visit) -> None:
        number = t.computed(WHOLE, start.code - 1)

        def visit_pair(item: Value, inner: Loop) -> None:
            t.set(number.code, number.code + 1)
            visit(tuple_of([number, item]), inner)

        iterate(t, holder, visit_pair, loop)

    return static(Lazy(run))


def zipped(t: Builder, sequences: list[Value]) -> Value:
    for holder in sequences:
        _refuse_named_places(holder)
    is_indexed = (Kind.TUPLE, Kind.GRID)
    sequences = [t.kept(holder) if holder.kind in is_indexed else t.listed(holder) for holder in sequences]

    def run(loop: Loop, visit: Visit) -> None:
        # The loop has slots of its own, since its body may give a list's name to another list.
        own = [t.new(holder.type) if holder.kind == Kind.LIST else holder for holder in sequences]
        lengths = [indexing.length(t, holder).code for holder in own]

        def visit_all(index: Value) -> None:
            visit(tuple_of([indexing.item_at(t, holder, index) for holder in own]), loop)

        with t.into([]) as steps:
            t.counting(call(min, *lengths) if len(lengths) > 1 else lengths[0], loop, visit_all)
        for copy, holder in zip(own, sequences, strict=True):
            if holder.kind == Kind.LIST:
                with t.into([]) as copying:
                    t.store(copy, holder)
                # Otherwise the list would wait for a decision under two names.
                block = steps if is_replaced(holder.code, loop.body) else loop.body
                block[:0] = copying
        t.steps += steps

    return static(Lazy(run))


def clockwise(t: Builder, first: Value) -> Value:
    """Once round the table, in the direction of play as the loop begins.

    A player who is out when the loop gets there is passed over.
    """

    def run(loop: Loop, visit: Visit) -> None:
        before_loop: list[Step] = []

        def visit_seat(steps: Value) -> None:
            player, sets = t.new(PLAYER), len(t.sets)
            with t.into([]) as body, t.when(POSITION.is_out[player.code].equals(0)):
                visit(player, loop)
            seat = call(turn_order.seat_after, first.code, steps.code)
            if "is_reversed" in t.sets[sets:]:
                with t.into(before_loop):
                    direction = t.computed(WHOLE, either(POSITION.is_reversed, -1, 1))
                seat = call(turn_order.seat_at, first.code, direction.code * steps.code)
            t.set(player.code, seat)
            t.steps += body

        with t.into([]) as round_of_table:
            t.counting(FACTS.players, loop, visit_seat)
        t.steps += [*before_loop, *round_of_table]

    return static(Lazy(run, "a round of players"))


def turns(t: Builder, first: Value) -> Value:
    def run(loop: Loop, visit: Visit) -> None:
        t.may_stop("takes turns")
        t.analysis.length_counters.add("turns")
        player, is_first = t.computed(PLAYER, first.code), t.computed(FLAG, True)
        with t.inside(loop):
            t.set(player.code, call(turn_order.next_turn, player.code, is_first.code))
            t.store(is_first, FALSE)
            t.break_if(player.code.equals(NONE), loop)
            with t.when(STATE.length >= RULES.max_length):
                t.set(STATE.ending, STALLED)
                t.add(EndGame())
            if "own" not in t.context.earlier.length_counters:
                t.count_step()
                t.set(POSITION.rounds, 0)
            t.set(POSITION.turns[player.code], POSITION.turns[player.code] + 1)
            t.tell(Event.TURN, player.code)
            line = t.line
            visit(player, loop)
        t.line = line
        if "own" in t.context.earlier.length_counters:
            limit_rounds(t, loop)

    return static(Lazy(run, _ORDER_OF_TURNS))
