"""Cards that are made in play: tokens, and the decks that players build or take ready-made."""

from sim.script.compiler.builder import card_columns, counters, looping, prelude
from sim.script.compiler.builder.builder import Builder
from sim.script.compiler.builder.card_columns import NAME
from sim.script.compiler.builder.card_methods import as_cards
from sim.script.compiler.builder.registry import method, value_of
from sim.script.compiler.builder.statics import CARD_LIST, macro
from sim.script.compiler.builder.values import FALSE, NOTHING, Value, static, whole
from sim.script.compiler.ir.code import Code, Constant, ZoneAt, call
from sim.script.compiler.ir.context import Reference
from sim.script.compiler.ir.counters import start_word, stored_at
from sim.script.compiler.ir.source import Refusal
from sim.script.compiler.ir.steps import Loop
from sim.script.compiler.ir.types import CARD, ROW, Kind
from sim.script.inventory import POOL
from sim.script.runtime import moving, naming, spares


def _supply(builder: Builder) -> Code:
    """It is the last zone. A script is read again once it has proved to need one."""
    card_columns.card_list(builder)
    builder.analysis.creates = True
    return ZoneAt(Constant(len(builder.declared.inventory.zones) - 1), "all", None)


def _made(builder: Builder, zone: Value, row: Value) -> Value:
    builder.change("creates cards")
    card = builder.computed(CARD, call(spares.spare_of, _supply(builder), row.code))
    builder.do(moving.move, card.code, zone.code, False)
    return card


def _make_several(builder: Builder, zone: Value, row: Value, count: Value) -> Value:
    zone, row = builder.kept(zone), builder.kept(row)
    rounds = looping.number_range(builder, whole(0), count, whole(1))

    def make(*_: object) -> None:
        _made(builder, zone, row)

    builder.iterate(rounds, make)
    return NOTHING


@method(Kind.ZONE)
def create(builder: Builder, zone: Value, card: Value, count: Value | None = None) -> Value | None:
    card = builder.narrowed(card, Kind.TEXT, Kind.ROW, Kind.CARD)
    if card.kind == Kind.TEXT:
        builder.expect_among(card.type, NAME, is_lookup=True)
        builder.analysis.refer(card.type, Reference("row", ""))
        row = Value(ROW, call(naming.only_row_named, card.code))
    elif card.kind in (Kind.ROW, Kind.CARD):
        row = Value(ROW, card_columns.row_code(builder, card))
    else:
        raise Refusal(f'Name the card to create, as in create("Wolf"), and not {card.type}.')
    builder.analysis.token_types.add(card.type)
    if count is None:
        return _made(builder, zone, row)
    _make_several(builder, zone, row, count)
    return None


@method(Kind.CARD, Kind.ZONE, Kind.LIST, Kind.TUPLE)
def destroy(builder: Builder, cards: Value) -> None:
    builder.change("destroys cards")

    def put_back(card: Value, _: Loop | None = None) -> None:
        card = builder.kept(builder.present(card))
        builder.do(moving.move, card.code, _supply(builder), False)
        for item in builder.declared.inventory.card_counters:
            builder.set(stored_at(item, card.code), start_word(item.component.start))

    if cards.kind == Kind.CARD:
        put_back(cards)
    else:
        builder.iterate(as_cards(builder, cards, "What is destroyed"), put_back)


@method(Kind.ZONE)
def create_deck(builder: Builder, zone: Value, column: Value) -> None:
    column, zone = builder.kept(builder.typed(Kind.TEXT, column, "The column of a deck")), builder.kept(zone)
    builder.analysis.deck_columns |= set(card_columns.columns_named(builder, column).values())

    def count_of(row: Value) -> Value:
        listed = card_columns.property_by_text(builder, row, column, or_blank=True)
        return builder.typed(Kind.WHOLE, listed, "A deck's number of a card")

    make = macro(lambda row, count: _make_several(builder, zone, row, count))
    builder.expand(prelude.create_each, static(CARD_LIST), macro(count_of), make)


@method(Kind.PLAYER)
def build_deck(
    builder: Builder,
    player: Value,
    name: Value,
    deck: Value,
    size: Value,
    *,
    among: Value | None = None,
    at_random: Value = FALSE,
) -> None:
    """The player picks from a hidden pool of their own, so that rivals know the limits and not the deck."""
    builder.analysis.builds_decks = builder.analysis.creates = True
    if POOL not in builder.declared.inventory.items:
        return
    player = builder.kept(player)
    pool = value_of(
        counters.component(builder, builder.declared.inventory.items[POOL], 1, player.code, False)
    )
    copies = macro(lambda row: card_columns.property_of(builder, row, "copies"))
    make = macro(
        lambda row, count: _make_several(
            builder, pool, Value(ROW, card_columns.row_code(builder, row)), count
        )
    )
    builder.expand(prelude.create_each, among or static(CARD_LIST), copies, make)
    deck, size = (
        builder.typed(Kind.ZONE, deck, "The deck"),
        builder.typed(Kind.WHOLE, size, "The size of a deck"),
    )
    builder.expand(prelude.build_deck, player, name, pool, deck, size, at_random)
