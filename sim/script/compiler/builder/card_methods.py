"""The methods of cards, zones and lists of cards."""

from functools import partial

from sim.script.compiler.builder import card_columns, comparing, indexing, items, operators, prelude
from sim.script.compiler.builder.builder import Builder
from sim.script.compiler.builder.hints import hint_for
from sim.script.compiler.builder.registry import method
from sim.script.compiler.builder.statics import CARD_LIST, SEATS, Lazy, SheetRows, Visit, macro
from sim.script.compiler.builder.values import FALSE, Value, as_flag, static, whole
from sim.script.compiler.ir.code import FACTS, TRUE, Code, all_of, call, negation, operation
from sim.script.compiler.ir.source import Refusal
from sim.script.compiler.ir.steps import Loop
from sim.script.compiler.ir.types import CARD, PICKED_CARD, WHOLE, Kind
from sim.script.runtime import lists, moving, naming

_SEVERAL = (Kind.ZONE, Kind.LIST, Kind.TUPLE, CARD_LIST, SheetRows)
_MOVABLE = (Kind.CARD, Kind.ZONE, Kind.LIST, Kind.TUPLE)


def as_cards(builder: Builder, value: Value, role: str) -> Value:
    """One card or several, as a list."""
    value = builder.narrowed(value, *_MOVABLE)
    if value.kind == Kind.CARD:
        (draft := items.Draft(builder)).add(value)
        return draft.finish()
    if value.kind in (*_MOVABLE, Kind.STATIC):
        value = builder.listed(value)
        if value.type.item.kind == Kind.UNION:
            return builder.expand(
                prelude.transformed, value, macro(lambda own: builder.typed(Kind.CARD, own, role))
            )
        if value.type.item.kind in (Kind.CARD, Kind.UNKNOWN):
            return value
    hint = hint_for(value.type.item.kind if value.kind == Kind.LIST else value.kind, Kind.CARD)
    raise Refusal(f"{role} must be a card or several, not {value.type}. {hint}".strip())


@method(*_MOVABLE)
def move_to(builder: Builder, cards: Value, zone: Value, bottom: Value = FALSE) -> None:
    builder.change("moves cards")
    where = builder.typed(Kind.ZONE, zone, "The place to move to").code, builder.truth(bottom)
    cards = builder.narrowed(cards, *_MOVABLE)
    if cards.kind in (Kind.CARD, Kind.ZONE):
        builder.do(moving.move if cards.kind == Kind.CARD else moving.move_all, cards.code, *where)
    else:
        builder.do(
            moving.move_each, call(lists.as_array, as_cards(builder, cards, "What is moved").code), *where
        )


@method(Kind.ZONE)
def take(builder: Builder, zone: Value, cards: Value, bottom: Value = FALSE) -> None:
    move_to(builder, cards, zone, bottom)


@method(Kind.ZONE)
def draw(builder: Builder, zone: Value, source: Value, count: Value | None = None) -> Value | None:
    card = _draw(builder, zone, source, count or whole(1), must=True)
    return None if count else card


@method(Kind.ZONE)
def draw_up_to(builder: Builder, zone: Value, source: Value, count: Value) -> None:
    _draw(builder, zone, source, count, must=False)


def _draw(builder: Builder, zone: Value, source: Value, count: Value, must: bool) -> Value:
    builder.change("draws cards")
    source, count = (
        builder.typed(Kind.ZONE, source, "The place to draw from"),
        builder.typed(Kind.WHOLE, count, "The count"),
    )
    return builder.computed(CARD, call(moving.draw, source.code, zone.code, count.code, must))


@method(Kind.ZONE)
def deal(builder: Builder, source: Value, zones: Value, count: Value) -> None:
    if zones.kind != Kind.GRID or not zones.subject[0].is_one_zone_per_player:
        builder.present(zones)
        raise Refusal("Name a zone that each player has, as in game.deck.deal(game.hand, 5).")
    rounds = builder.typed(Kind.WHOLE, count, "The count")
    builder.change("draws cards")
    with builder.when(negation(call(moving.deal_plainly, source.code, zones.subject[0].first, rounds.code))):
        builder.expand(prelude.deal, source, zones, static(SEATS), rounds)


@method(Kind.ZONE)
def shuffle(builder: Builder, zone: Value) -> None:
    builder.change("shuffles")
    builder.do(moving.shuffle, zone.code)


@method(*_MOVABLE)
def reveal(builder: Builder, cards: Value) -> None:
    builder.change("reveals cards")
    _show(builder, as_cards(builder, cards, "What is revealed"), FACTS.everyone)


@method(Kind.PLAYER)
def peek(builder: Builder, player: Value, cards: Value) -> None:
    builder.change("shows cards to a player")
    _show(builder, as_cards(builder, cards, "What is looked at"), operation("<<", 1, player.code))


def _show(builder: Builder, cards: Value, seats: Code) -> None:
    builder.do(
        moving.show_list, cards.code, seats, cards.type.item.required == PICKED_CARD, cards.type.item.optional
    )


@method(*_SEVERAL)
def where(builder: Builder, cards: Value, /, **columns: Value) -> Value:
    return builder.expand(prelude.select, cards, having(builder, columns))


@method(*_SEVERAL)
def count(builder: Builder, holder: Value, item: Value | None = None, /, **columns: Value) -> Value:
    if bool(item) == bool(columns):
        raise Refusal(
            'Say what to count, as in hand.count("Gold") or hand.count(suit="hearts"). len(…) counts all.'
        )
    item = item or (columns["name"] if list(columns) == ["name"] else None)
    if item and holder.kind == Kind.ZONE and item.kind in (Kind.TEXT, Kind.ROW, Kind.CARD):
        return Value(
            WHOLE,
            indexing.search_zone(
                builder, holder, builder.present(item), naming.count_named, naming.count_copies
            ),
        )
    is_counted = comparing.equal_to(builder, item) if item and not columns else having(builder, columns)
    return builder.expand(prelude.count, holder, is_counted)


@method(*_SEVERAL, name="sum")
def sum_of(builder: Builder, cards: Value, column: Value) -> Value:
    cards, column = builder.kept(cards), builder.kept(column)

    def run(loop: Loop, visit: Visit) -> None:
        builder.iterate(
            cards,
            lambda card, inner: visit(indexing.item_at(builder, _a_card(builder, card), column), inner),
            loop,
        )

    return builder.expand(prelude.total, static(Lazy(run)), whole(0))


def having(builder: Builder, columns: dict[str, Value]) -> Value:
    """A test for the prelude: each column has its value, or one of a tuple or list of them."""
    if not columns:
        raise Refusal('Name a column and a value, as in hand.where(suit="hearts").')
    wanted = {name: builder.kept(value) for name, value in columns.items()}

    def test(card: Value) -> Value:
        tests = []
        for name, value in wanted.items():
            own = card_columns.property_of(builder, _a_card(builder, card), name)
            test_of = partial(operators.matches, builder, own, value)
            # A card whose sheet lacks the column does not have the value.
            has_it = card_columns.has_column(builder, _a_card(builder, card), name)
            tests.append(test_of() if has_it == TRUE else builder.short_circuit(has_it, True, test_of))
        return as_flag(all_of(tests))

    return macro(test)


def _a_card(builder: Builder, item: Value) -> Value:
    item = builder.narrowed(item, Kind.CARD, Kind.ROW)
    if item.kind not in (Kind.CARD, Kind.ROW):
        raise Refusal(f"Only cards have columns, and this holds {item.type}.")
    return item
