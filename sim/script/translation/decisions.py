"""The methods by which a script puts a decision to its players."""

from dataclasses import replace

from sim.script.runtime.deciding import MAX_OPTIONS, MAX_RANGE
from sim.script.runtime.offers import Offer
from sim.script.translation import prelude
from sim.script.translation.builder import AT, Builder, Lazy, Macro
from sim.script.translation.registry import method
from sim.script.translation.source import Refusal, UnknownValue
from sim.script.translation.specials import GAME, SEATS, Callee
from sim.script.translation.steps import Pause
from sim.script.translation.values import (
    FALSE,
    NOTHING,
    UNKNOWN,
    WHOLE,
    Kind,
    Type,
    Value,
    as_picked,
    static,
)

_OFFERS = {
    Kind.CARD: Offer.CARDS,
    Kind.ROW: Offer.ROWS,
    Kind.PLAYER: Offer.PLAYERS,
    Kind.WHOLE: Offer.NUMBERS,
    Kind.TEXT: Offer.TEXTS,
    Kind.FLAG: Offer.FLAGS,
}


def offer_of(option: Type) -> Offer:
    if option.kind == Kind.TUPLE and len(option.items) in (2, 3):
        return Offer.PAIRS if len(option.items) == 2 else Offer.TRIPLES
    if option.kind not in _OFFERS:
        hint = " Offer the zones' numbers or names, and then index them." if option.kind == Kind.ZONE else ""
        raise Refusal(
            f"An option may be a card, a player, a whole number, text or a flag; not {option}.{hint}"
        )
    return _OFFERS[option.kind]


@method(Kind.PLAYER)
def choose(
    t: Builder, player: Value, name: Value, options: Value, *, optional: Value = FALSE, look: Value = FALSE
) -> Value:
    item, must_ask = _offer(t, player, name, options, optional, look)
    with t.when(must_ask):
        t.steps.append(Pause(t.line))
    return _answer(t, item, optional)


@method(Kind.PLAYER)
def choose_several(
    t: Builder,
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
    player, name, look, options = t.kept(player), t.kept(name), t.kept(look), t.listed(options)
    if options.type.item.kind == Kind.UNKNOWN:
        return t.new_list(UNKNOWN)
    ends = (count or fewest or Value(WHOLE, "0"), count or most or Value(WHOLE, f"{options.code}[0]"))

    def choose_one(left: Value, may_stop: Value) -> Value:
        return choose(t, player, name, left, optional=may_stop, look=look)

    limits = [t.a(Kind.WHOLE, end, "The number to choose") for end in ends]
    chosen = t.expand(prelude.choose_several, options, *limits, static(Macro(choose_one)))
    kind = replace(options.type, items=(as_picked(options.type.item),))
    return replace(chosen, type=kind) if chosen.kind == Kind.LIST else chosen


@method(GAME)
def choose_together(
    t: Builder, game: Value, name: Value, options: Value, *, optional: Value = FALSE
) -> Value:
    """The options are offered again when the answers are opened, so that a guess at one is always legal."""
    name, optional, options = t.kept(name), t.kept(optional), t.kept(options)
    t.found.chooses_together = True

    def offer(player: Value) -> tuple[Type, str]:
        with t.reading_only("what gives the options"):
            own = t.call(options, player) if isinstance(options.subject, Macro | Callee) else options
            own = own if _bounds(own) else t.listed(own)
        return _offer(t, player, name, own, optional, FALSE)

    def seal(player: Value) -> Value:
        with t.when(offer(player)[1]):
            t.steps.append(Pause(t.line))
        t.do("_deciding.seal(_state)")
        return NOTHING

    def unseal(player: Value) -> Value:
        item, must_ask = offer(player)
        t.do(must_ask)
        t.do("_deciding.unseal(_state)")
        return _answer(t, item, optional)

    procedure = prelude.choose_among_remaining if t.context.puts_players_out else prelude.choose_together
    return t.expand(procedure, static(SEATS), static(Macro(seal)), static(Macro(unseal)))


def _bounds(options: Value) -> tuple[Value, ...]:
    return options.subject.bounds if isinstance(options.subject, Lazy) else ()


def _offer(
    t: Builder, player: Value, name: Value, options: Value, optional: Value, look: Value
) -> tuple[Type, str]:
    """Store the options. Returns their type, and the test of whether there is anything to decide."""
    t.will_pause("asks for a decision")
    name = t.present(name)
    if name.kind != Kind.TEXT:
        raise Refusal('A decision begins with its name, as in player.choose("play", player.hand).')
    t.found.decision_names |= name.type.names
    if bounds := _bounds(options):
        item, offer, most = WHOLE, Offer.RANGE, MAX_RANGE
        if all(end.is_constant for end in bounds):
            most = min(most, len(range(*(end.constant for end in bounds))))
        t.do(f"_deciding.offer_range(_position, {', '.join(end.code for end in bounds)})")
    else:
        most = len(options.parts) if options.kind == Kind.TUPLE else MAX_OPTIONS
        options = t.listed(options)
        item = options.type.item.required
        if item.kind == Kind.UNKNOWN:
            raise UnknownValue("Nothing is ever put in this list, so there is never an option.")
        offer = offer_of(t.present(Value(item)).type)
        most = t.declared.inventory.seats if offer == Offer.PLAYERS else min(most, MAX_OPTIONS)
        if offer == Offer.TEXTS and not item.columns:
            most = len(item.names)
        t.found.option_names |= item.names
        if offer == Offer.CARDS:
            t.do(f"_deciding.offer_cards({AT}, {player.code}, {options.code}, {t.truth(look)})")
        else:
            t.do(f"_deciding.offer_items(_position, {options.code})")
    t.found.offers[offer] = max(most, t.found.offers.get(offer, 0))
    return item, f"_deciding.must_ask(_state, {player.code}, {name.code}, {offer:d}, {t.truth(optional)})"


def _answer(t: Builder, item: Type, optional: Value) -> Value:
    if not t.context.earlier.length_counters:
        t.count_step()
    code = f"_deciding.take_answer(_state, _facts, {t.is_secret})"
    item = as_picked(item)
    return t.computed_item(item if optional.constant is False else item.or_none, code)
