"""The methods of cards, zones and lists of cards."""

from sim.script.translation import card_columns, comparing, indexing, operators, prelude
from sim.script.translation.builder import AT, Builder, Lazy, Macro, Visit
from sim.script.translation.comparing import as_flag
from sim.script.translation.looping import iterate
from sim.script.translation.registry import method
from sim.script.translation.source import Refusal
from sim.script.translation.specials import CARD_LIST, SEATS
from sim.script.translation.steps import Loop
from sim.script.translation.values import CARD, FALSE, PICKED_CARD, WHOLE, Kind, Value, static, whole

_SEVERAL = (Kind.ZONE, Kind.LIST, Kind.TUPLE, CARD_LIST)


@method(Kind.CARD, Kind.ZONE, Kind.LIST)
def move_to(t: Builder, cards: Value, zone: Value, bottom: Value = FALSE) -> None:
    t.change("moves cards")
    where = f"{t.a(Kind.ZONE, zone, 'The place to move to').code}, {t.truth(bottom)}"
    cards = t.present(cards)
    if cards.kind in (Kind.CARD, Kind.ZONE):
        t.do(f"_moving.{'move' if cards.kind == Kind.CARD else 'move_all'}({AT}, {cards.code}, {where})")
    else:
        t.do(f"_moving.move_each({AT}, {t.cards(cards, 'What is moved').code}, {where})")


@method(Kind.ZONE)
def take(t: Builder, zone: Value, cards: Value, bottom: Value = FALSE) -> None:
    move_to(t, cards, zone, bottom)


@method(Kind.ZONE)
def draw(t: Builder, zone: Value, source: Value, count: Value | None = None) -> Value | None:
    card = _draw(t, zone, source, count or whole(1), must=True)
    return None if count else Value(CARD, card.code)


@method(Kind.ZONE)
def draw_up_to(t: Builder, zone: Value, source: Value, count: Value) -> None:
    _draw(t, zone, source, count, must=False)


def _draw(t: Builder, zone: Value, source: Value, count: Value, must: bool) -> Value:
    t.change("draws cards")
    source, count = t.a(Kind.ZONE, source, "The place to draw from"), t.a(Kind.WHOLE, count, "The count")
    return t.computed(CARD, f"_moving.draw({AT}, {source.code}, {zone.code}, {count.code}, {must}, _rng)")


@method(Kind.ZONE)
def deal(t: Builder, source: Value, zones: Value, count: Value) -> None:
    if zones.kind != Kind.GRID or not zones.subject[0].is_one_zone_per_player:
        raise Refusal("Name a zone that each player has, as in game.deck.deal(game.hand, 5).")
    t.expand(prelude.deal, source, zones, static(SEATS), t.a(Kind.WHOLE, count, "The count"))


@method(Kind.ZONE)
def shuffle(t: Builder, zone: Value) -> None:
    t.change("shuffles")
    t.do(f"_moving.shuffle({AT}, {zone.code}, _rng)")


@method(Kind.CARD, Kind.ZONE, Kind.LIST)
def reveal(t: Builder, cards: Value) -> None:
    t.change("reveals cards")
    _show(t, t.cards(cards, "What is revealed"), "_facts.everyone")


@method(Kind.PLAYER)
def peek(t: Builder, player: Value, cards: Value) -> None:
    t.change("shows cards to a player")
    _show(t, t.cards(cards, "What is looked at"), f"1 << {player.code}")


def _show(t: Builder, cards: Value, seats: str) -> None:
    t.do(f"_moving.show({AT}, {cards.code}, {seats}, {cards.type.item.required == PICKED_CARD})")


@method(*_SEVERAL)
def where(t: Builder, cards: Value, /, **columns: Value) -> Value:
    return t.expand(prelude.select, cards, _having(t, columns))


@method(*_SEVERAL)
def count(t: Builder, items: Value, item: Value | None = None, /, **columns: Value) -> Value:
    if bool(item) == bool(columns):
        raise Refusal(
            'Say what to count, as in hand.count("Gold") or hand.count(suit="hearts"). len(…) counts all.'
        )
    item = item or (columns["name"] if list(columns) == ["name"] else None)
    if item and items.kind == Kind.ZONE and item.kind in (Kind.TEXT, Kind.ROW, Kind.CARD):
        item = t.present(item)
        # This call notes that the zone is read, and has the name's spelling checked. Its result is unused.
        indexing.find_in_zone(t, items, item)
        if item.kind == Kind.TEXT:
            return Value(WHOLE, f"_naming.count_named({AT}, {items.code}, {item.code})")
        return Value(WHOLE, f"_naming.count_copies({AT}, {items.code}, {card_columns.row_code(t, item)})")
    return t.expand(prelude.count, items, _having(t, columns) if columns else operators.equal_to(t, item))  # type: ignore[arg-type]


@method(*_SEVERAL, name="sum")
def sum_of(t: Builder, cards: Value, column: Value) -> Value:
    cards, column = t.kept(cards), t.kept(column)

    def run(loop: Loop, visit: Visit) -> None:
        iterate(t, cards, loop, lambda card, inner: visit(indexing.item_at(t, _a_card(card), column), inner))

    return t.expand(prelude.total, static(Lazy(run)), whole(0))


def _having(t: Builder, columns: dict[str, Value]) -> Value:
    """A test for the prelude: each column has its value, or one of a tuple or list of them."""
    if not columns:
        raise Refusal('Name a column and a value, as in hand.where(suit="hearts").')
    wanted = {name: t.kept(value) for name, value in columns.items()}

    def test(card: Value) -> Value:
        tests = []
        for name, value in wanted.items():
            own = card_columns.property_of(t, _a_card(card), name)
            is_several = value.kind in (Kind.TUPLE, Kind.LIST)
            tests.append(operators.is_in(t, own, value) if is_several else comparing.equal(t, own, value))
        return as_flag(f"({' and '.join(tests)})")

    return static(Macro(test))


def _a_card(item: Value) -> Value:
    if item.kind not in (Kind.CARD, Kind.ROW, Kind.UNKNOWN):
        raise Refusal(f"Only cards have columns, and this holds {item.type}.")
    return item
