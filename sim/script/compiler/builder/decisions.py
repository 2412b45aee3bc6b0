"""The methods by which a script puts a decision to its players."""

from dataclasses import dataclass, replace
from functools import partial

from sim.script.compiler.builder import items, leaves, list_methods, looping, prelude
from sim.script.compiler.builder.builder import Builder, slots_in
from sim.script.compiler.builder.counters import dice_of
from sim.script.compiler.builder.registry import method
from sim.script.compiler.builder.statics import GAME, SEATS, Lazy, is_function, macro
from sim.script.compiler.builder.values import (
    FALSE,
    NOTHING,
    Value,
    known_to_be_there,
    static,
    tuple_of,
    whole,
)
from sim.script.compiler.ir.code import FACTS, NONE, POSITION, Code, call, several
from sim.script.compiler.ir.layout import is_packed, word_types
from sim.script.compiler.ir.source import Refusal, UnknownValue
from sim.script.compiler.ir.steps import Assign, Decide, Do, Loop
from sim.script.compiler.ir.types import CARD, FLAG, WHOLE, Kind, Type, as_picked, list_of
from sim.script.inventory import Item
from sim.script.runtime import deciding, lists, placing, values
from sim.script.runtime.deciding import MAX_OPTIONS, MAX_RANGE
from sim.script.runtime.offers import Offer

_OFFERS = {
    Kind.CARD: Offer.CARDS,
    Kind.ROW: Offer.ROWS,
    Kind.PLAYER: Offer.PLAYERS,
    Kind.WHOLE: Offer.NUMBERS,
    Kind.TEXT: Offer.TEXTS,
    Kind.FLAG: Offer.FLAGS,
    Kind.PLACE: Offer.PLACES,
    Kind.PLACEMENT: Offer.PLACEMENTS,
}


@dataclass(frozen=True)
class _Offered:
    offer: Offer
    item: Type
    # Completes the decision, and says whether there is anything to decide.
    must_ask: Code


def offer_of(option: Type) -> Offer:
    if is_packed(option):
        return Offer.PAIRS if len(option.items) == 2 else Offer.TRIPLES
    return _OFFERS.get(option.kind, Offer.VALUES)


@method(Kind.PLAYER)
def choose(
    builder: Builder,
    player: Value,
    name: Value,
    options: Value,
    *,
    optional: Value = FALSE,
    look: Value = FALSE,
) -> Value:
    def in_sight() -> Value:
        with builder.secret_if(_are_hidden_dice(options)):
            return _ask(builder, _offer(builder, player, name, options, optional, look), optional, Decide())

    zones = [
        builder.declared.inventory.items[own].component
        for own in options.type.names
        if options.kind == Kind.ZONE
    ]
    if (
        look.constant is not False
        or not zones
        or not all(own.seen_by == "others" and own.is_ordered for own in zones)
    ):
        return in_sight()
    player, name, options = builder.kept(player), builder.kept(name), builder.kept(builder.present(options))
    optional = builder.kept(optional)
    is_own = FACTS.owner[options.code].equals(player.code)
    return builder.first_case(
        [(is_own, partial(_choose_unseen, builder, player, name, options, optional))], in_sight
    )


def _choose_unseen(builder: Builder, player: Value, name: Value, hand: Value, optional: Value) -> Value:
    """The options are the cards' indexes, so no agent can learn from them which cards they are."""
    builder.analysis.offers_unseen_cards = True
    indexes = looping.number_range(builder, whole(0), Value(WHOLE, POSITION.size[hand.code]), whole(1))
    builder.set(POSITION.options, hand.code + 1)
    index = _ask(builder, _offer(builder, player, name, indexes, optional, FALSE), optional, Decide())
    builder.set(POSITION.options, 0)
    return builder.unless_none(
        index,
        CARD.or_none if index.type.optional else CARD,
        lambda own: builder.computed(CARD, call(placing.card_at, hand.code, own.code)),
    )


def _are_hidden_dice(options: Value) -> bool:
    """Saying which of them is chosen would show its face."""
    dice = dice_of(options)
    return bool(dice and dice.component.is_hidden)


def _ask(builder: Builder, offered: _Offered, optional: Value, step: Decide) -> Value:
    with builder.when(offered.must_ask):
        builder.add(step)
    return _answer(builder, offered, optional)


@method(Kind.PLAYER)
def choose_several(
    builder: Builder,
    player: Value,
    name: Value,
    options: Value,
    count: Value | None = None,
    *,
    fewest: Value | None = None,
    most: Value | None = None,
    look: Value = FALSE,
) -> Value:
    if bool(count) == bool(fewest or most):
        raise Refusal(
            "Say how many: a count, as in choose_several(name, cards, 3), or else fewest= and most=."
        )
    given = options
    player, name, look, options = (
        builder.kept(player),
        builder.kept(name),
        builder.kept(look),
        builder.listed(options),
    )
    if options.type.item.kind == Kind.UNKNOWN:
        return items.Draft(builder).finish()
    ends = (count or fewest or Value(WHOLE), count or most or Value(WHOLE, items.count_of(options)))

    def choose_one(left: Value, may_stop: Value) -> Value:
        offered = _offer(builder, player, name, left, may_stop, look)
        with builder.secret_if(_are_hidden_dice(given)):
            return _ask(builder, offered, may_stop, Decide(is_one_of_several=True))

    limits = [builder.typed(Kind.WHOLE, end, "The number to choose") for end in ends]
    procedures = macro(choose_one), macro(lambda left, option: _take_out(builder, left, option))
    chosen = builder.expand(prelude.choose_several, options, *limits, *procedures)
    if chosen.kind != Kind.LIST or chosen.type.item.kind == Kind.UNKNOWN:
        return chosen
    return replace(chosen, type=replace(chosen.type, items=(as_picked(chosen.type.item),)))


def _take_out(builder: Builder, left: Value, option: Value) -> Value:
    """Where records are equal, `remove` might take another than the one that was chosen."""
    if offer_of(left.type.item) == Offer.VALUES:
        list_methods.pop(
            builder, left, Value(WHOLE, list_methods.find_this_very(builder, left, builder.present(option)))
        )
    else:
        list_methods.remove(builder, left, option)
    return NOTHING


@method(GAME)
def choose_together(
    builder: Builder, game: Value, name: Value, options: Value, *, optional: Value = FALSE
) -> Value:
    """The seats are asked in turn until all have answered, since a guess takes the rivals' answers back.

    The options are offered again when the answers are opened, so that each is legal in a guess too.
    """
    name, optional, options = builder.kept(name), builder.kept(optional), builder.kept(options)
    builder.analysis.chooses_together = True

    def offer(player: Value) -> _Offered:
        with builder.reading_only("what gives the options"):
            own = builder.call(options, player) if is_function(options) else options
            own = own if _bounds(own) else builder.listed(own)
        return _offer(builder, player, name, own, optional, FALSE)

    def is_open() -> Value:
        return Value(FLAG, call(deciding.awaits_an_answer))

    def seal(player: Value) -> Value:
        with builder.when(call(deciding.is_yet_to_answer, player.code)):
            with builder.when(offer(player).must_ask):
                builder.add(Decide())
            builder.do(deciding.seal)
        return NOTHING

    def unseal(player: Value) -> Value:
        builder.add(Do((offered := offer(player)).must_ask))
        builder.do(deciding.unseal)
        return _answer(builder, offered, optional)

    procedure = (
        prelude.choose_among_remaining if builder.context.puts_players_out else prelude.choose_together
    )
    return builder.expand(procedure, static(SEATS), macro(is_open), macro(seal), macro(unseal))


def _bounds(options: Value) -> tuple[Value, ...]:
    return options.subject.bounds if isinstance(options.subject, Lazy) else ()


def _offer(
    builder: Builder, player: Value, name: Value, options: Value, optional: Value, look: Value
) -> _Offered:
    builder.may_stop("asks for a decision", decides=True)
    name = builder.present(name)
    if name.kind != Kind.TEXT:
        raise Refusal('A decision begins with its name, as in player.choose("play", player.hand).')
    builder.analysis.decision_names |= name.type.names
    if bounds := _bounds(options):
        item, offer, most = WHOLE, Offer.RANGE, MAX_RANGE
        if all(end.is_constant for end in bounds):
            most = min(most, len(range(*(end.constant for end in bounds))))
        builder.do(deciding.offer_range, *(end.code for end in bounds))
    else:
        most = min(len(options.parts), MAX_OPTIONS) if options.kind == Kind.TUPLE else MAX_OPTIONS
        options = builder.listed(options)
        item = options.type.item.required
        if item.kind == Kind.UNKNOWN:
            raise UnknownValue("Nothing is ever put in this list, so there is never an option.")
        offer = offer_of(builder.present(Value(item)).type)
        most = builder.declared.inventory.seats if offer == Offer.PLAYERS else most
        if offer == Offer.TEXTS and not (item.columns or item.origins):
            most = len(item.names)
        builder.analysis.option_names.update(*(own.names for own in item.within() if own.kind == Kind.TEXT))
        if offer == Offer.CARDS:
            builder.do(deciding.offer_cards, player.code, options.code, builder.truth(look))
        elif offer == Offer.VALUES:
            item = _offer_values(builder, player.code, options, builder.truth(look))
        elif offer in (Offer.PLACES, Offer.PLACEMENTS):
            most = _offer_on_board(builder, offer, item.subject, options)
        else:
            builder.do(deciding.offer_items, call(lists.as_array, options.code))
    builder.analysis.offers[offer] = max(most, builder.analysis.offers.get(offer, 0))
    return _Offered(
        offer, item, call(deciding.must_ask, player.code, name.code, offer, builder.truth(optional))
    )


def _offer_on_board(builder: Builder, offer: Offer, board: Item, options: Value) -> int:
    """Returns the most options that it can have."""
    boards, names = builder.analysis.offered_boards.setdefault(offer, []), board.geometry.names
    boards += [board] * (board not in boards)
    builder.do(deciding.offer_on_board, options.code, board.first)
    if offer == Offer.PLACEMENTS:
        return min(len(names) * len(board.geometry.directions) * 2, MAX_RANGE)
    builder.analysis.option_names.update(names)
    return len(names)


def _offer_values(builder: Builder, seat: Code, options: Value, looks: Code) -> Type:
    item, types = options.type.item, builder.analysis.option_types
    if item not in types:
        types.append(item)
    builder.set(POSITION.options, options.code)
    builder.set(POSITION.option_type, types.index(item) + 1)
    description = builder.new(tuple_of([whole(0)] * len(values.BLANK)).type)
    so_far = several(slots_in(description))
    frozen = sum(1 << place for place, word in enumerate(word_types(item)) if word.is_frozen)

    def describe(leaf: Value) -> None:
        if leaf.kind == Kind.CARD:
            new = call(values.describe_card, so_far, leaf.code, seat, looks)
        else:
            new = call(values.describe, so_far, items.as_word(leaf), leaf.kind == Kind.TEXT)
        builder.add(Assign(slots_in(description), (new,)))

    def add_option(index: Value) -> None:
        builder.store(description, tuple_of(map(whole, values.BLANK)))
        leaves.for_each_leaf(builder, builder.present(items.read(builder, options, index.code)), describe)
        builder.do(values.add_option, index.code, so_far, frozen)

    builder.counting(items.count_of(options), Loop(), add_option)
    return item


def _answer(builder: Builder, offered: _Offered, optional: Value) -> Value:
    if not builder.context.earlier.length_counters:
        builder.count_step()
    item, answer = as_picked(offered.item), call(deciding.take_answer, offered.offer, builder.is_secret)
    if offered.offer != Offer.VALUES:
        return items.computed_item(builder, item if optional.constant is False else item.or_none, answer)
    options, index = builder.computed(list_of(item), POSITION.options), builder.computed(WHOLE, answer).code

    def chosen() -> Value:
        value = builder.kept(known_to_be_there(items.read(builder, options, index)))
        leaves.for_each_card(builder, value, lambda card: builder.do(deciding.note_chosen_card, card))
        return value

    return (
        chosen()
        if optional.constant is False
        else builder.first_case([(index.differs(NONE), chosen)], lambda: NOTHING)
    )
