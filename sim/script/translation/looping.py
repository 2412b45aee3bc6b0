"""Goes through anything that a `for` can: ranges, lists, zones, tuples, grids and the order of play."""

from collections.abc import Callable
from dataclasses import replace

from sim.model.game import STALLED
from sim.script.runtime.basics import Event, Fault
from sim.script.translation import counters, indexing
from sim.script.translation.aliasing import Changed
from sim.script.translation.builder import AT, NONE, Builder, Lazy, Lookup, Visit, require_listable
from sim.script.translation.source import Refusal
from sim.script.translation.specials import CARD_LIST, SEATS
from sim.script.translation.steps import Do, Loop, Return, Step, is_replaced, pauses, walk
from sim.script.translation.values import (
    CARD,
    FALSE,
    FLAG,
    PLAYER,
    ROW,
    UNKNOWN,
    WHOLE,
    Kind,
    Value,
    list_of,
    packed_type,
    static,
    tuple_of,
)

# Rounds of one loop, with no real decision among them, after which it is taken to be endless.
MAX_ROUNDS = 1_000_000
_ORDER_OF_TURNS = "the order of turns"


def iterate(t: Builder, items: Value, loop: Loop, visit: Visit, skips_copies: bool = False) -> None:
    """`loop` becomes the outermost loop, which `break` leaves."""
    if items.kind == Kind.UNKNOWN:
        # The body is still translated, so that its own types and mistakes are found.
        with t.inside(loop):
            t.break_if("0", loop)
            visit(items, loop)
        return
    items = t.present(items)
    if isinstance(items.subject, Lazy):
        items.subject.run(loop, visit)
    elif isinstance(items.subject, Lookup):
        iterate(t, items.subject.keys, loop, visit)
    elif items.kind == Kind.DICT:
        iterate(t, t.for_its_dict(items, lambda lookup: lookup.subject.keys), loop, visit)
    elif items.kind == Kind.ZONE:
        _through_zone(t, t.kept(items), loop, visit, skips_copies)
    elif items.kind == Kind.LIST:
        _through_list(t, items, loop, visit)
    elif items.subject in (SEATS, CARD_LIST):
        kind, count = (PLAYER, "_facts.players") if items.subject == SEATS else (ROW, "_facts.row_count")
        counting(t, count, loop, lambda index: visit(Value(kind, index.code), loop))
    elif items.kind in (Kind.TUPLE, Kind.GRID):
        _refuse_named_places(items)
        items = t.kept(items)
        count = indexing.length(t, items).code
        counting(t, count, loop, lambda index: visit(indexing.item_at(t, items, index), loop))
    else:
        hint = " For so many rounds, write range(…)." if items.kind == Kind.WHOLE else ""
        raise Refusal(f"A loop cannot go through {items.type}.{hint}")


def _refuse_named_places(items: Value) -> None:
    """They read as a dict, whose loop gives names, and as a row of numbers, whose loop gives values."""
    if counters.place_names(items):
        raise Refusal(
            f"Say what to go through in {items.subject[0].name}: its names, with .keys(); what it holds, "
            "with .values(); or both, with .items()."
        )


def counting(t: Builder, count: str, loop: Loop, visit: Callable[[Value], None]) -> None:
    index, loop.is_short = t.computed(WHOLE, "-1"), True
    with t.inside(loop):
        t.do(f"{index.code} += 1")
        t.break_if(f"{index.code} >= {count}", loop)
        visit(index)


def _through_list(t: Builder, items: Value, loop: Loop, visit: Visit, is_backwards: bool = False) -> None:
    if items.type.item.kind == Kind.UNKNOWN:
        # Nothing is known to be put in it. If that still holds in the last pass, it is always empty.
        return
    # The body comes first, since a body that gives the name another list must not disturb the loop.
    item = t.new(packed_type(items.type.item))
    with t.into([]) as body:
        visit(t.unpacked(items.type.item, item.code), loop)
    if is_replaced(items, body):
        if _is_changed(items, body):
            raise Refusal("This loop both changes its list and replaces it. Go through a copy, with list(…).")
        items = t.standing_for(t.copied(items), items.shared_with)

    def load(index: Value) -> None:
        t.do(f"{item.code} = {items.code}[{index.code} + 1]", item.code)
        t.steps += body

    if is_backwards:
        index = t.computed(WHOLE, f"{items.code}[0]")
        with t.inside(loop):
            t.do(f"{index.code} -= 1")
            t.break_if(f"not 0 <= {index.code} < {items.code}[0]", loop)
            load(index)
    else:
        counting(t, f"{items.code}[0]", loop, load)
    _follow_original(t, items, loop)


def _is_changed(items: Value, steps: list[Step]) -> bool:
    return any(isinstance(step, Changed) and step.variable in items.shared_with for step in walk(steps))


def _follow_original(t: Builder, items: Value, loop: Loop) -> None:
    """A loop through `a or b` reads a copy. If its body changes the original, each round copies it again."""
    changed = [own for own, _ in items.cases if _is_changed(own, loop.body)]
    if not changed or any(not own.variable or is_replaced(own, loop.body) for own in changed):
        return
    case = t.new(WHOLE).code
    with t.into([]) as copying:
        for number, (own, steps) in enumerate(items.cases):
            steps.insert(0, Do(f"{case} = {number}", t.line, (case,)))
            if _is_changed(own, loop.body):
                with t.when(f"{case} == {number}"):
                    t.store(items, own)
    # What the body does to those variables no longer makes the copy stale. Another name for them still does.
    followed = frozenset(own.variable for own in changed)
    for step in walk(loop.body):
        if isinstance(step, Changed) and step.variable in followed:
            step.followed_by += ((items.code,),)
    loop.body[:0] = copying


def backwards(t: Builder, items: Value) -> Value:
    """As in Python, the loop sees what its body does to the list, or to the places of a component."""
    original, items = items, t.listed(items)

    def run(loop: Loop, visit: Visit) -> None:
        sets = len(t.sets)
        _through_list(t, items, loop, visit, is_backwards=True)
        if original.kind == Kind.GRID and original.subject[0].name in t.sets[sets:]:
            with t.into([]) as copying:
                t.store(items, t.listed(original))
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

        _through_list(t, t.listed(zone), loop, run_body)
        return
    orders = {t.declared.inventory.items[name].component.is_ordered for name in zone.type.names}
    # Copies of a card are not alike where counters can lie on them.
    visits_each_row_once = skips_copies and not t.declared.inventory.card_counters
    if orders == {False} and not visits_each_row_once:
        _through_members(t, zone, card, loop, body)
        return
    if orders == {False}:
        first = f"_placing.member_from(_position, {zone.code}, 0)"
        following = (
            f"_placing.member_from(_position, {zone.code}, _facts.first_card[_facts.row[{card.code}] + 1])"
        )
    elif orders == {True}:
        first, following = f"_position.bottom[{zone.code}]", f"_position.above[{card.code}]"
    else:
        first = f"_placing.first_card({AT}, {zone.code})"
        following = f"_placing.next_card({AT}, {zone.code}, {card.code})"
    coming, loop.is_short = t.computed(WHOLE, first), True
    with t.inside(loop):
        t.break_if(f"{coming.code} < 0", loop)
        t.do(f"{card.code} = {coming.code}", card.code)
        t.do(f"{coming.code} = {following}", coming.code)
        t.steps += body


def _through_members(t: Builder, zone: Value, card: Value, loop: Loop, body: list[Step]) -> None:
    words = t.computed(WHOLE, f"_placing.words_in_use(_position, {zone.code})").code
    bits = t.computed(WHOLE, "0").code
    loop.is_short = True
    with t.inside(loop):
        t.break_if(f"{words} == 0", loop)
        t.do(
            f"{card.code}, {words}, {bits} = _placing.next_member(_position, {zone.code}, {words}, {bits})",
            card.code,
            words,
            bits,
        )
        t.steps += body


def listed(t: Builder, items: Value) -> Value:
    items = t.present(items)
    if items.kind == Kind.LIST:
        return items
    if items.kind == Kind.ZONE:
        t.store(cards := t.new(list_of(CARD)), items)
        return cards
    if items.kind == Kind.STATIC and items.subject.described == _ORDER_OF_TURNS:
        raise Refusal(
            "game.turns(…) never ends, so only a `for` can go through it. To count the turns, write: "
            "for number, player in enumerate(game.turns())."
        )
    result, types = t.new_list(UNKNOWN), [UNKNOWN]

    def append(item: Value, _: Loop) -> None:
        require_listable((item := t.picked(item)).type)
        types.append(item.type)
        t.do(f"_lists.append({result.code}, {t.packed(item)})")

    if items.kind != Kind.TUPLE or items.parts:
        iterate(t, items, Loop(t.line), append)
    t.slots[result.code] = list_of(types[-1])
    return replace(result, type=list_of(types[-1]))


def limit_rounds(t: Builder, loop: Loop) -> None:
    """Make the loop, which is the last step so far, stop the run if it never ends and never decides."""
    t.steps.pop()
    rounds = "_position.rounds" if pauses(loop.body) else t.computed(WHOLE, "0").code
    with t.into([]) as check:
        t.do(f"{rounds} += 1")
        with t.when(f"{rounds} > {MAX_ROUNDS}"):
            t.fail(Fault.ENDLESS, 0, MAX_ROUNDS)
    loop.body[:0] = check
    t.steps.append(loop)


def number_range(t: Builder, start: Value, stop: Value, step: Value) -> Value:
    start, stop, step = (t.kept(t.a(Kind.WHOLE, end, "Each end of a range")) for end in (start, stop, step))
    if step.constant == 0:
        raise Refusal("The step of a range cannot be 0.")

    def run(loop: Loop, visit: Visit) -> None:
        number = t.computed(WHOLE, f"{start.code} - {step.code}")
        above, below = (f"{number.code} {sign} {stop.code}" for sign in (">=", "<="))
        is_done = f"({above} if {step.code} > 0 else {below})"
        if step.is_constant:
            is_done = above if step.constant > 0 else below
        else:
            with t.when(f"{step.code} == 0"):
                t.fail(Fault.BAD_STEP)
        with t.inside(loop):
            t.do(f"{number.code} += {step.code}")
            t.break_if(is_done, loop)
            visit(number, loop)

    return static(Lazy(run, "a range", (start, stop, step)))


def numbered(t: Builder, items: Value, start: Value) -> Value:
    items, start = t.kept(items), t.kept(t.a(Kind.WHOLE, start, "The start"))

    def run(loop: Loop, visit: Visit) -> None:
        number = t.computed(WHOLE, f"{start.code} - 1")

        def visit_pair(item: Value, inner: Loop) -> None:
            t.do(f"{number.code} += 1")
            visit(tuple_of([number, item]), inner)

        iterate(t, items, loop, visit_pair)

    return static(Lazy(run))


def zipped(t: Builder, sequences: list[Value]) -> Value:
    for items in sequences:
        _refuse_named_places(items)
    is_indexed = (Kind.TUPLE, Kind.GRID)
    sequences = [t.kept(items) if items.kind in is_indexed else t.listed(items) for items in sequences]

    def run(loop: Loop, visit: Visit) -> None:
        # The loop reads copies, since its body may give a list's name to another list.
        own = [t.new(items.type) if items.kind == Kind.LIST else items for items in sequences]
        lengths = [indexing.length(t, items).code for items in own]
        count = f"_min({', '.join(lengths)})" if len(lengths) > 1 else lengths[0]

        def visit_all(index: Value) -> None:
            visit(tuple_of([indexing.item_at(t, items, index) for items in own]), loop)

        with t.into([]) as steps:
            counting(t, count, loop, visit_all)
        for copy, items in zip(own, sequences, strict=True):
            if items.kind == Kind.LIST:
                with t.into([]) as copying:
                    t.store(copy, items)
                    if is_replaced(items, loop.body):
                        t.standing_for(copy, items.shared_with)
                # A list that keeps its name may still be changed in place, and the loop must see that.
                block = steps if is_replaced(items, loop.body) else loop.body
                block[:0] = copying
                _follow_original(t, items, loop)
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
            with t.into([]) as body, t.when(f"_position.is_out[{player.code}] == 0"):
                visit(player, loop)
            seat = f"_turns.seat_after({AT}, {first.code}, {steps.code})"
            if "is_reversed" in t.sets[sets:]:
                with t.into(before_loop):
                    direction = t.computed(WHOLE, "-1 if _position.is_reversed else 1")
                seat = f"_turns.seat_at(_facts, {first.code}, {direction.code} * {steps.code})"
            t.do(f"{player.code} = {seat}", player.code)
            t.steps += body

        with t.into([]) as round_of_table:
            counting(t, "_facts.players", loop, visit_seat)
        t.steps += [*before_loop, *round_of_table]

    return static(Lazy(run, "a round of players"))


def turns(t: Builder, first: Value) -> Value:
    def run(loop: Loop, visit: Visit) -> None:
        t.will_pause("takes turns")
        t.found.length_counters.add("turns")
        player, is_first = t.computed(PLAYER, first.code), t.computed(FLAG, "True")
        with t.inside(loop):
            t.do(f"{player.code} = _turns.next_turn({AT}, {player.code}, {is_first.code})", player.code)
            t.store(is_first, FALSE)
            t.break_if(f"{player.code} == {NONE}", loop)
            with t.when("_state.length >= _rules.max_length"):
                t.do(f"_state.ending = {STALLED}")
                t.steps.append(Return(None, t.line))
            if "own" not in t.context.earlier.length_counters:
                t.count_step()
                t.do("_position.rounds = 0")
            t.do(f"_position.turns[{player.code}] += 1")
            t.do_in_plain_python(f"_note(_position, {Event.TURN:d}, {player.code})")
            line = t.line
            visit(player, loop)
        t.line = line
        if "own" in t.context.earlier.length_counters:
            limit_rounds(t, loop)

    return static(Lazy(run, _ORDER_OF_TURNS))
