"""The methods of cards, zones and lists of cards."""

from sim.script.compiler.builder import card_columns, comparing, indexing, items, operators, prelude
from sim.script.compiler.builder.builder import Builder, hint_for
from sim.script.compiler.builder.registry import method
from sim.script.compiler.builder.statics import CARD_LIST, SEATS, Lazy, Visit, macro
from sim.script.compiler.builder.values import FALSE, Value, as_flag, static, whole
from sim.script.compiler.ir.code import FACTS, Code, all_of, call, operation
from sim.script.compiler.ir.source import Refusal
from sim.script.compiler.ir.steps import Loop
from sim.script.compiler.ir.types import CARD, PICKED_CARD, WHOLE, Kind
from sim.script.runtime import lists, moving, naming

_SEVERAL = (Kind.ZONE, Kind.LIST, Kind.TUPLE, CARD_LIST)
_MOVABLE = (Kind.CARD, Kind.ZONE, Kind.LIST, Kind.TUPLE)


def _cards(t: Builder, value: Value, role: str) -> Value:
    """One card or several, as a list."""
    value = t.narrowed(value, *_MOVABLE)
    if value.kind == Kind.CARD:
        (draft := items.Draft(t)).add(value)
        return draft.finish()
    if value.kind in (*_MOVABLE, Kind.STATIC):
        value = t.listed(value)
        if value.type.item.kind == Kind.UNION:
            return t.expand(prelude.transformed, value, macro(lambda own: t.typed(Kind.CARD, own, role)))
        if value.type.item.kind in (Kind.CARD, Kind.UNKNOWN):
            return value
    hint = hint_for(value.type.item.kind if value.kind == Kind.LIST else value.kind, Kind.CARD)
    raise Refusal(f"{role} must be a card or several, not {value.type}. {hint}".strip())


@method(*_MOVABLE)
def move_to(t: Builder, cards: Value, zone: Value, bottom: Value = FALSE) -> None:
    t.change("moves cards")
    where = t.typed(Kind.ZONE, zone, "The place to move to").code, t.truth(bottom)
    cards = t.narrowed(cards, *_MOVABLE)
    if cards.kind in (Kind.CARD, Kind.ZONE):
        t.do(moving.move if cards.kind == Kind.CARD else moving.move_all, cards.code, *where)
    else:
        t.do(moving.move_each, call(lists.as_array, _cards(t, cards, "What is moved").code), *where)


@method(Kind.ZONE)
def take(t: Builder, zone: Value, cards: Value, bottom: Value = FALSE) -> None:
    move_to(t, cards, zone, bottom)


@method(Kind.ZONE)
def draw(t: Builder, zone: Value, source: Value, count: Value | None = None) -> Value | None:
    card = _draw(t, zone, source, count or whole(1), must=True)
    return None if count else card


@method(Kind.ZONE)
def draw_up_to(t: Builder, zone: Value, source: Value, count: Value) -> None:
    _draw(t, zone, source, count, must=False)


def _draw(t: Builder, zone: Value, source: Value, count: Value, must: bool) -> Value:
    t.change("draws cards")
    source, count = t.typed(Kind.ZONE, source, "The place to draw from"), t.typed(Kind.WHOLE, count, "The count")
    return t.computed(CARD, call(moving.draw, source.code, zone.code, count.code, must))


@method(Kind.ZONE)
def deal(t: Builder, source: Value, zones: Value, count: Value) -> None:
    if zones.kind != Kind.GRID or not zones.subject[0].is_one_zone_per_player:
        t.present(zones)
        raise Refusal("Name a zone that each player has, as in game.deck.deal(game.hand, 5).")
    t.expand(prelude.deal, source, zones, static(SEATS), t.typed(Kind.WHOLE, count, "The count"))


@method(Kind.ZONE)
def shuffle(t: Builder, zone: Value) -> None:
    t.change("shuffles")
    t.do(moving.shuffle, zone.code)


@method(*_MOVABLE)
def reveal(t: Builder, cards: Value) -> None:
    t.change("reveals cards")
    _show(t, _cards(t, cards, "What is revealed"), FACTS.everyone)


@method(Kind.PLAYER)
def peek(t: Builder, player: Value, cards: Value) -> None:
    t.change("shows cards to a player")
    _show(t, _cards(t, cards, "What is looked at"), operation("<<", 1, player.code))


def _show(t: Builder, cards: Value, seats: Code) -> None:
    t.do(moving.show_list, cards.code, seats, cards.type.item.required == PICKED_CARD, cards.type.item.optional)


@method(*_SEVERAL)
def where(t: Builder, cards: Value, /, **columns: Value) -> Value:
    return t.expand(prelude.select, cards, _having(t, columns))


@method(*_SEVERAL)
def count(t: Builder, holder: Value, item: Value | None = None, /, **columns: Value) -> Value:
    if bool(item) == bool(columns):
        raise Refusal(
            'Say what to count, as in hand.count("Gold") or hand.count(suit="hearts"). len(…) counts all.'
        )
    item = item or (columns["name"] if list(columns) == ["name"] else None)
    if item and holder.kind == Kind.ZONE and item.kind in (Kind.TEXT, Kind.ROW, Kind.CARD):
        return Value(WHOLE, indexing.search_zone(t, holder, t.present(item), naming.count_named, naming.count_copies))
    return t.expand(prelude.count, holder, _having(t, columns) if columns else comparing.equal_to(t, item))  # type: ignore[arg-type]


@method(*_SEVERAL, name="sum")
def sum_of(t: Builder, cards: Value, column: Value) -> Value:
    cards, column = t.kept(cards), t.kept(column)

    def run(loop: Loop, visit: Visit) -> None:
        t.iterate(cards, lambda card, inner: visit(indexing.item_at(t, _a_card(t, card), column), inner), loop)

    return t.expand(prelude.total, static(Lazy(run)), whole(0))


def _having(t: Builder, columns: dict[str, Value]) -> Value:
    """A test for the prelude: each column has its value, or one of a tuple or list of them."""
    if not columns:
        raise Refusal('Name a column and a value, as in hand.where(suit="hearts").')
    wanted = {name: t.kept(value) for name, value in columns.items()}

    def test(card: Value) -> Value:
        tests = []
        for name, value in wanted.items():
            own = card_columns.property_of(t, _a_card(t, card), name)
            is_several = value.kind in (Kind.TUPLE, Kind.LIST) or isinstance(value.subject, Lazy)
            tests.append(operators.is_in(t, own, value) if is_several else comparing.equal(t, own, value))
        return as_flag(all_of(tests))

    return macro(test)


def _a_card(t: Builder, item: Value) -> Value:
    item = t.narrowed(item, Kind.CARD, Kind.ROW)
    if item.kind not in (Kind.CARD, Kind.ROW):
        raise Refusal(f"Only cards have columns, and this holds {item.type}.")
    return item
