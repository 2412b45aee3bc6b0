"""What follows a dot, where it is not a call: the parts of the game, a player, a card and the rules."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from sim.errors import unknown
from sim.model.agent import AgentOption
from sim.model.parameters import Choice, Flag, NameList, Parameter, PerSeat, Real, Whole, WholeList
from sim.model.texts import code_of
from sim.script.compiler.builder import card_columns, counters, indexing, items, places
from sim.script.compiler.builder.builder import Builder
from sim.script.compiler.builder.constants import constant
from sim.script.compiler.builder.registry import Assignable, methods_of, special
from sim.script.compiler.builder.statics import (
    GAME,
    GAME_RULES,
    OPTIONS,
    SPECIALS_OF_GAME,
    Callee,
    Consulted,
    Lazy,
    Visit,
    macro,
)
from sim.script.compiler.builder.values import Value, static, tuple_of
from sim.script.compiler.ir.code import (
    FACTS,
    ME,
    POSITION,
    RULES,
    STATE,
    ZERO,
    Code,
    Constant,
    Field,
    Slot,
    call,
    operation,
)
from sim.script.compiler.ir.counters import all_counters
from sim.script.compiler.ir.records import is_record_class
from sim.script.compiler.ir.source import Refusal
from sim.script.compiler.ir.steps import Loop
from sim.script.compiler.ir.types import ANY_TEXT, CARD, FLAG, PLAYER, REAL, WHOLE, Kind, Type, text_among
from sim.script.inventory import CARD_MEMBERS, GAME_MEMBERS, PLAYER_MEMBERS
from sim.script.runtime import basics, lists, placing, recording, turns

# These may be handed on uncalled, as in max(counts, key=counts.get).
_KEYS = ("get", "count", "index")


def member(builder: Builder, owner: Value, name: str) -> Assignable | Value:
    owner = builder.present(owner)
    if handler := special(owner, "getattr"):
        return handler(builder, owner, name)
    if owner.kind == Kind.UNION:
        return indexing.in_each_case(builder, owner, partial(member, builder, name=name))
    if owner.subject == GAME:
        return _of_game(builder, name)
    if owner.kind == Kind.PLAYER:
        return _of_player(builder, owner, name)
    if owner.kind in (Kind.CARD, Kind.ROW):
        return _of_card(builder, owner, name)
    if owner.kind == Kind.ZONE and name == "top":
        return _top_of(builder, owner)
    if owner.subject == GAME_RULES:
        return _parameter(builder, RULES, name, builder.declared.parameters, "rule")
    if owner.subject == OPTIONS:
        return _parameter(builder, ME, name, builder.context.options or {}, "option")
    if isinstance(owner.subject, Callee) and hasattr(target := owner.subject.target, name):
        if (
            isinstance(target, type)
            and name in builder.declared.inventory.items
            and not is_record_class(target)
        ):
            raise Refusal(f"That is only its declaration. Write game.{name} or player.{name}.")
        return constant(builder, getattr(target, name), f"{target.__name__}.{name}")
    if name in _KEYS and (name in methods_of(owner) or owner.kind == Kind.PICKED):
        return macro(partial(builder.call_method, builder.kept(owner), name))
    if (
        owner.kind in (Kind.ZONE, Kind.LIST)
        and builder.declared.cards
        and name in builder.declared.cards.columns
    ):
        raise Refusal(f"Only a card has .{name}, and this is {owner.type}. Loop through it, or take [0].")
    hint = " A method needs brackets, as in deck.shuffle()." if name in methods_of(owner) else ""
    raise Refusal(f"There is no .{name} on {owner.type}.{hint}")


def _of_game(builder: Builder, name: str) -> Assignable | Value:
    declared = builder.declared.inventory.items
    if name in declared and not getattr(declared[name].component, "per_card", False):
        builder.analysis.opens_box |= name == "box"
        return counters.component(builder, declared[name], 0, ZERO, is_own=False)
    if name in SPECIALS_OF_GAME:
        return static(SPECIALS_OF_GAME[name])
    if name == "remaining":
        return _players_from(builder, ZERO, 0)
    if name == "length":
        return Assignable(lambda: Value(WHOLE, STATE.length), partial(_set_length, builder))
    if name == "is_reversed":
        return Assignable(
            lambda: Value(FLAG, POSITION.is_reversed.differs(0)), partial(_set_direction, builder)
        )
    if name == "score":
        return _common_score(builder)
    if name in builder.declared.parameters:
        raise Refusal(f"{name} is a rule. Write game.rules.{name}.")
    raise no_member("the game", name, [*GAME_MEMBERS, "win", "lose", *filter(str.isidentifier, declared)])


def _common_score(builder: Builder) -> Assignable:
    if not builder.declared.sides.has_one_score:
        raise Refusal("Here each player has a score of their own. Write player.score.")
    first = _of_player(builder, Value(PLAYER, ZERO, constant=0), "score")
    assert isinstance(first, Assignable)

    def store(value: Value) -> None:
        first.store(value)
        builder.do(turns.share_score)

    return Assignable(first.read, store)


def _set_length(builder: Builder, value: Value) -> None:
    builder.change("sets the length")
    builder.analysis.length_counters.add("own")
    builder.do(recording.set_length, builder.typed(Kind.WHOLE, value, "The length").code)


def _set_direction(builder: Builder, value: Value) -> None:
    builder.change("turns the order of play")
    builder.will_set(["is_reversed"])
    builder.set(POSITION.is_reversed, items.as_word(builder.typed(Kind.FLAG, value, "is_reversed")))


def _of_player(builder: Builder, player: Value, name: str) -> Assignable | Value:
    inventory = builder.declared.inventory
    declared = [*all_counters(inventory, builder.declared.fractional_scores), *inventory.items.values()]
    own = {item.name: item for item in declared if item.component.per_player}
    if name in own:
        seat = player.code if isinstance(player.code, Slot) else builder.kept(player).code
        return counters.component(builder, own[name], 1, seat, player.type.is_own)
    if name == "seat":
        return Value(WHOLE, player.code)
    if name in ("next", "previous"):
        return Value(PLAYER, call(turns.neighbour, player.code, 1 if name == "next" else -1))
    if name == "others":
        return _players_from(builder, player.code, 1)
    if name in ("team", "role") and name not in inventory.items:
        return _team_of(builder, player) if name == "team" else _role_of(builder, player)
    if name in inventory.items:
        raise Refusal(f"{name} is shared. Write game.{name}, or declare it with per_player=True.")
    raise no_member("a player", name, [*PLAYER_MEMBERS, *filter(str.isidentifier, own)])


def _team_of(builder: Builder, player: Value) -> Value:
    sides = builder.declared.sides
    if not sides.teams:
        raise Refusal('The game has no teams. Declare them in Script(…), as in teams=["red", "blue"].')
    if sides.team_of:
        return builder.call(static(Callee(sides.team_of)), static(GAME), player)
    names = builder.table([code_of(name) for name in sides.teams])
    return Value(text_among(sides.teams), names[operation("%", player.code, len(sides.teams))])


def _role_of(builder: Builder, player: Value) -> Value:
    """None where the rules bring no roles into play."""
    if not (roles := builder.declared.sides.roles):
        raise Refusal('The game has no roles. Declare them in Script(…), as in roles=["elf", "dwarf"].')
    names = builder.table([basics.NONE, *map(code_of, roles)])
    return Value(text_among(roles).or_none, names[STATE.role[player.code] + 1])


def _players_from(builder: Builder, first: Code, skipped: int) -> Value:
    return replace(items.filled_by(builder, PLAYER, turns.list_players, first, skipped), is_fresh=True)


def _of_card(builder: Builder, card: Value, name: str) -> Assignable | Value:
    inventory = builder.declared.inventory
    marks = {item.name: item for item in inventory.card_counters}
    is_free = name not in marks and name not in card_columns.card_list(builder).columns
    if is_free and inventory.boards and name == "ends":
        return tuple_of(places.ends_of_link(builder, card))
    if is_free and inventory.boards and name == "place":
        return places.place_of_card(builder, builder.typed(Kind.CARD, card, "What has .place"))
    if (
        name in card_columns.card_list(builder).columns
        or name not in (*marks, *CARD_MEMBERS)
        or name == "copies"
    ):
        if name in marks:
            raise Refusal(f"{name} is both a column of the card list and a counter. Rename one.")
        return card_columns.property_of(builder, card, name)
    card = builder.kept(builder.typed(Kind.CARD, card, f"What has .{name}"))
    if name in marks:
        return counters.component(builder, marks[name], 0, card.code, is_own=False)
    if name == "zone":
        names = frozenset(zone.item.name for zone in inventory.zones)
        return Value(Type(Kind.ZONE, names=names), POSITION.zone[card.code])
    if name == "owner":
        return Value(PLAYER.or_none, FACTS.owner[POSITION.zone[card.code]])
    raise no_member("a card", name, CARD_MEMBERS)


def _top_of(builder: Builder, zone: Value) -> Value:
    declared = [builder.declared.inventory.items[name].component for name in zone.type.names]
    if not any(component.is_ordered for component in declared):
        raise Refusal("This zone has no order, and so no top. Declare it with ordered=True.")
    if any(component.seen_by != "top" for component in declared):
        builder.look_at(zone)
    return Value(CARD.or_none, call(placing.top_card, zone.code))


def _parameter(
    builder: Builder, record: Code, name: str, declared: Mapping[str, Parameter], noun: str
) -> Value:
    if name not in declared:
        raise Refusal(str(unknown(noun, name, declared)))
    parameter, code = declared[name], Field(record, name)
    if isinstance(parameter, PerSeat | WholeList):
        count = FACTS.players if isinstance(parameter, PerSeat) else Constant(parameter.length)
        return replace(items.filled_by(builder, WHOLE, lists.fill_from_array, code, count), is_fresh=True)
    if isinstance(parameter, NameList):
        return _names_in(
            builder, code, Type(Kind.TEXT, columns=frozenset(["name" if record == RULES else ANY_TEXT]))
        )
    if isinstance(parameter, Choice):
        codes = {number: code_of(name) for name, number in parameter.numbers().items()}
        place = builder.analysis.place_among(list(codes), code, 0)
        return Value(text_among(parameter.names()), builder.table(list(codes.values()))[place])
    if isinstance(parameter, AgentOption):
        return static(Consulted(name))
    for kind, held in ((Whole, WHOLE), (Real, REAL), (Flag, FLAG)):
        if isinstance(parameter, kind):
            return Value(held, code)
    raise Refusal(f"A script cannot read a {type(parameter).__name__} parameter, such as {name}.")


def _names_in(builder: Builder, array: Code, kind: Type) -> Value:
    """They may be many, so a loop reads them where they lie: after their count."""

    def run(loop: Loop, visit: Visit) -> None:
        name = builder.new(kind)
        with builder.into([]) as body:
            visit(name, loop)

        def load(index: Value) -> None:
            builder.set(name.code, array[index.code + 1])
            builder.steps += body

        builder.counting(array[0], loop, load)

    return static(Lazy(run, "a list of names", length=array[0]))


def no_member(owner: str, name: str, known: list[str] | tuple[str, ...]) -> Refusal:
    if name in known:
        return Refusal(f"{name} is a method, so it needs brackets: {name}(…).")
    return Refusal(
        f"{unknown('name', name, dict.fromkeys(known), f'on {owner}')} Or declare it as a component."
    )
