"""What follows a dot, where it is not a call: the parts of the game, a player, a card and the rules."""

from collections.abc import Mapping
from dataclasses import replace

from sim.errors import unknown
from sim.model.agent import AgentOption
from sim.model.parameters import Choice, Flag, NameList, Parameter, PerSeat, Real, Whole, WholeList
from sim.model.texts import code_of
from sim.script.inventory import CARD_MEMBERS, GAME_MEMBERS, PLAYER_MEMBERS
from sim.script.runtime.basics import NONE
from sim.script.runtime.offers import ANSWER_WORDS, Offer
from sim.script.translation import card_columns, counters
from sim.script.translation.builder import AT, Builder
from sim.script.translation.counters import Assignable
from sim.script.translation.source import Refusal
from sim.script.translation.specials import (
    DECISION,
    GAME,
    OPTIONS,
    RULES,
    SPECIALS_OF_GAME,
    Callee,
    Consulted,
    constant,
)
from sim.script.translation.values import (
    ANY_TEXT,
    CARD,
    FLAG,
    PAIR,
    PLAYER,
    REAL,
    ROW,
    TRIPLE,
    WHOLE,
    Kind,
    Type,
    Value,
    list_of,
    static,
    text_among,
)

# A list that the script may read, but not change.
_OF_THE_RULES = frozenset(["the rules"])
_OFFERS = {
    "cards": (Offer.CARDS, CARD),
    "rows": (Offer.ROWS, ROW),
    "players": (Offer.PLAYERS, PLAYER),
    "numbers": (Offer.NUMBERS, WHOLE),
    "names": (Offer.TEXTS, None),
    "pairs": (Offer.PAIRS, PAIR),
    "triples": (Offer.TRIPLES, TRIPLE),
}


def member(t: Builder, owner: Value, name: str) -> Assignable | Value:
    owner = t.present(owner)
    if owner.subject == GAME:
        return _of_game(t, name)
    if owner.kind == Kind.PLAYER:
        return _of_player(t, owner, name)
    if owner.kind in (Kind.CARD, Kind.ROW):
        return _of_card(t, owner, name)
    if owner.kind == Kind.ZONE and name == "top":
        return _top_of(t, owner)
    if owner.subject == RULES:
        return _parameter(t, "_rules", name, t.declared.parameters, "rule")
    if owner.subject == OPTIONS:
        return _parameter(t, "_me", name, t.context.options or {}, "option")
    if owner.subject == DECISION:
        return _of_decision(t, name)
    if isinstance(owner.subject, Callee) and hasattr(target := owner.subject.target, name):
        if isinstance(target, type) and name in t.declared.inventory.items:
            raise Refusal(f"That is only its declaration. Write game.{name} or player.{name}.")
        return constant(t, getattr(target, name), f"{target.__name__}.{name}")
    if owner.kind in (Kind.ZONE, Kind.LIST) and t.declared.cards and name in t.declared.cards.columns:
        raise Refusal(f"Only a card has .{name}, and this is {owner.type}. Loop through it, or take [0].")
    hint = " A method needs brackets, as in deck.shuffle()." if owner.kind in (Kind.ZONE, Kind.LIST) else ""
    raise Refusal(f"There is no .{name} on {owner.type}.{hint}")


def _of_game(t: Builder, name: str) -> Assignable | Value:
    items = t.declared.inventory.items
    if name in items and not getattr(items[name].component, "per_card", False):
        return counters.component(t, items[name], 0, "0", is_own=False)
    if name in SPECIALS_OF_GAME:
        return static(SPECIALS_OF_GAME[name])
    if name == "remaining":
        return _players_from(t, "0", 0)
    if name == "length":
        return Assignable(Value(WHOLE, "_int(_state.length)"), lambda value: _set_length(t, value))
    if name == "is_reversed":
        return Assignable(Value(FLAG, "(_position.is_reversed != 0)"), lambda value: _set_direction(t, value))
    if name == "score":
        return _common_score(t)
    if name in t.declared.parameters:
        raise Refusal(f"{name} is a rule. Write game.rules.{name}.")
    raise _no_member("the game", name, [*GAME_MEMBERS, "win", "lose", *items])


def _common_score(t: Builder) -> Assignable:
    if not t.declared.seating.has_one_score:
        raise Refusal("Here each player has a score of their own. Write player.score.")
    first = _of_player(t, Value(PLAYER, "0", constant=0), "score")
    assert isinstance(first, Assignable)

    def store(value: Value) -> None:
        first.store(value)
        t.do("_turns.share_score(_state, _rules)")

    return Assignable(first.value, store)


def _set_length(t: Builder, value: Value) -> None:
    t.change("sets the length")
    t.found.length_counters.add("own")
    t.do(f"_recording.set_length(_state, _rules, {t.a(Kind.WHOLE, value, 'The length').code})")


def _set_direction(t: Builder, value: Value) -> None:
    t.change("turns the order of play")
    t.will_set(["is_reversed"])
    t.do(f"_position.is_reversed = _int({t.a(Kind.FLAG, value, 'is_reversed').code})")


def _of_player(t: Builder, player: Value, name: str) -> Assignable | Value:
    inventory = t.declared.inventory
    items = [*counters.all_counters(inventory, t.declared.fractional_scores), *inventory.items.values()]
    own = {item.name: item for item in items if item.component.per_player}
    if name in own:
        seat = player.code if player.code.isidentifier() else t.kept(player).code
        return counters.component(t, own[name], 1, seat, player.type.is_own)
    if name == "seat":
        return Value(WHOLE, player.code)
    if name in ("next", "previous"):
        return Value(PLAYER, f"_turns.neighbour({AT}, {player.code}, {1 if name == 'next' else -1})")
    if name == "others":
        return _players_from(t, player.code, 1)
    if name in ("team", "role") and name not in inventory.items:
        return _team_of(t, player) if name == "team" else _role_of(t, player)
    if name in inventory.items:
        raise Refusal(f"{name} is shared. Write game.{name}, or declare it with per_player=True.")
    raise _no_member("a player", name, [*PLAYER_MEMBERS, *own])


def _team_of(t: Builder, player: Value) -> Value:
    seating = t.declared.seating
    if not seating.teams:
        raise Refusal('The game has no teams. Declare them in Script(…), as in teams=["red", "blue"].')
    if seating.team_of:
        return t.call(static(Callee(seating.team_of)), static(GAME), player)
    names = t.table([code_of(name) for name in seating.teams])
    return Value(text_among(seating.teams), f"{names}[{player.code} % {len(seating.teams)}]")


def _role_of(t: Builder, player: Value) -> Value:
    """None where the rules bring no roles into play."""
    if not (roles := t.declared.seating.roles):
        raise Refusal('The game has no roles. Declare them in Script(…), as in roles=["elf", "dwarf"].')
    names = t.table([NONE, *map(code_of, roles)])
    return Value(text_among(roles).or_none, f"{names}[1 + _state.role[{player.code}]]")


def _players_from(t: Builder, first: str, skipped: int) -> Value:
    players = t.new(list_of(PLAYER))
    t.do(f"_turns.list_players({AT}, {first}, {skipped}, {players.code})", players.code)
    return players


def _of_card(t: Builder, card: Value, name: str) -> Assignable | Value:
    inventory = t.declared.inventory
    marks = {item.name: item for item in inventory.card_counters}
    if name in card_columns.card_list(t).columns or name not in (*marks, *CARD_MEMBERS) or name == "copies":
        if name in marks:
            raise Refusal(f"{name} is both a column of the card list and a counter. Rename one.")
        return card_columns.property_of(t, card, name)
    card = t.kept(t.a(Kind.CARD, card, f"What has .{name}"))
    if name in marks:
        return counters.component(t, marks[name], 0, card.code, is_own=False)
    if name == "zone":
        return Value(Type(Kind.ZONE, names=frozenset(z.item.name for z in inventory.zones)), _zone_of(card))
    if name == "owner":
        return Value(PLAYER.or_none, f"_facts.owner[{_zone_of(card)}]")
    raise _no_member("a card", name, CARD_MEMBERS)


def _zone_of(card: Value) -> str:
    return f"_int(_position.zone[{card.code}])"


def _top_of(t: Builder, zone: Value) -> Value:
    declared = [t.declared.inventory.items[name].component for name in zone.type.names]
    if not any(component.is_ordered for component in declared):
        raise Refusal("This zone has no order, and so no top. Declare it with ordered=True.")
    if any(component.seen_by != "top" for component in declared):
        t.look_at(zone)
    return Value(CARD.or_none, f"_placing.top_card({AT}, {zone.code})")


def _parameter(t: Builder, record: str, name: str, declared: Mapping[str, Parameter], noun: str) -> Value:
    if name not in declared:
        raise Refusal(str(unknown(noun, name, declared)))
    parameter, code = declared[name], f"{record}.{name}"
    if isinstance(parameter, PerSeat | WholeList):
        numbers = t.new_list(WHOLE)
        count = "_facts.players" if isinstance(parameter, PerSeat) else parameter.length
        t.do(f"_lists.fill({numbers.code}, {code}, {count})")
        return numbers
    if isinstance(parameter, NameList):
        names = Type(Kind.TEXT, columns=frozenset(["name" if record == "_rules" else ANY_TEXT]))
        return Value(list_of(names), code, shared_with=_OF_THE_RULES)
    if isinstance(parameter, Choice):
        codes = {number: code_of(name) for name, number in parameter.numbers().items()}
        place = f"_basics.key_in({t.table(list(codes))}, {code}, 0)"
        return Value(text_among(parameter.names()), f"{t.table(list(codes.values()))}[{place}]")
    if isinstance(parameter, AgentOption):
        return static(Consulted(name))
    for kind, held in ((Whole, WHOLE), (Real, REAL), (Flag, FLAG)):
        if isinstance(parameter, kind):
            return Value(held, code)
    raise Refusal(f"A script cannot read a {type(parameter).__name__} parameter, such as {name}.")


def _of_decision(t: Builder, name: str) -> Value:
    assert t.context.game is not None
    of_game = t.context.game.found
    if name == "name":
        return Value(text_among(of_game.decision_names), "_position.decision")
    if name == "is_optional":
        return Value(FLAG, "(_position.may_decline != 0)")
    if name not in _OFFERS:
        raise _no_member(
            "a decision", name, ["name", "is_optional", *_OFFERS, "first_of", "at_random", "ask"]
        )
    offer, item = _OFFERS[name]
    options = t.new(list_of(item or option_names(t)))
    t.do(f"_deciding.list_options(_position, {offer:d}, {options.code})", options.code)
    return options


def option_names(t: Builder) -> Type:
    """Every name that the game's decisions may offer."""
    assert t.context.game is not None
    names = text_among([*t.context.game.found.option_names, *ANSWER_WORDS])
    columns = t.declared.cards.columns.values() if t.declared.cards else ()
    return replace(names, columns=frozenset(column.name for column in columns if column.kind == "text"))


def _no_member(owner: str, name: str, known: list[str] | tuple[str, ...]) -> Refusal:
    if name in known:
        return Refusal(f"{name} is a method, so it needs brackets: {name}(…).")
    return Refusal(
        f"{unknown('name', name, dict.fromkeys(known), f'on {owner}')} Or declare it as a component."
    )
