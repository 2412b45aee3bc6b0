"""What an agent can do with a decision, and how its answer becomes an action."""

from dataclasses import replace
from functools import partial

from sim.kernel import moves
from sim.script.compiler.builder import comparing, items, list_methods, members
from sim.script.compiler.builder.builder import Builder, mixed_items
from sim.script.compiler.builder.decisions import offer_of
from sim.script.compiler.builder.registry import method
from sim.script.compiler.builder.statics import DECISION, Consulted, Lazy
from sim.script.compiler.builder.values import NOTHING, POISON, Value, is_there, known_to_be_there, tuple_of
from sim.script.compiler.ir.code import ME, NONE, POSITION, Code, Field, all_of, call, either
from sim.script.compiler.ir.context import Analysis
from sim.script.compiler.ir.source import Refusal
from sim.script.compiler.ir.steps import Loop
from sim.script.compiler.ir.types import (
    CARD,
    FLAG,
    NUMBERS,
    PAIR,
    PLAYER,
    ROW,
    TRIPLE,
    UNKNOWN,
    WHOLE,
    Kind,
    Type,
    list_of,
    text_among,
)
from sim.script.runtime import answering, deciding, offers
from sim.script.runtime.offers import ANSWER_WORDS, Offer

ACTION = Type(Kind.ACTION)
_OFFERS = {
    "cards": (Offer.CARDS, CARD),
    "rows": (Offer.ROWS, ROW),
    "players": (Offer.PLAYERS, PLAYER),
    "numbers": (Offer.NUMBERS, WHOLE),
    "names": (Offer.TEXTS, None),
    "pairs": (Offer.PAIRS, PAIR),
    "triples": (Offer.TRIPLES, TRIPLE),
}


def _of_game(builder: Builder) -> Analysis:
    assert builder.context.game is not None
    return builder.context.game.analysis


@method(DECISION, name="__getattr__")
def _member(builder: Builder, decision: Value, name: str) -> Value:
    if name == "name":
        return Value(text_among(_of_game(builder).decision_names), POSITION.decision)
    if name == "is_optional":
        return Value(FLAG, POSITION.may_decline.differs(0))
    if name == "values":
        return replace(_other_values(builder), is_fresh=True)
    if name in ("places", "placements"):
        return replace(_on_boards(builder, Offer[name.upper()], Kind[name.upper()[:-1]]), is_fresh=True)
    builder.analysis.reads_hidden |= name == "cards" and _of_game(builder).offers_unseen_cards
    if name not in _OFFERS:
        known = [
            "name",
            "is_optional",
            *_OFFERS,
            "places",
            "placements",
            "values",
            "first_of",
            "at_random",
            "ask",
        ]
        raise members.no_member("a decision", name, known)
    offer, item = _OFFERS[name]
    return replace(
        items.filled_by(builder, item or option_names(builder), deciding.list_options, offer), is_fresh=True
    )


def _on_boards(builder: Builder, offer: Offer, kind: Kind) -> Value:
    types, item = (
        [Type(kind, subject=own) for own in _of_game(builder).offered_boards.get(offer, ())],
        UNKNOWN,
    )
    for own in types:
        item = mixed_items(item, own)
    draft = items.Draft(builder, item)
    for own in types:

        def add(action: Value, own: Type = own) -> None:
            draft.add(Value(own, POSITION.offered[action.code]))

        with builder.when(all_of([POSITION.offer.equals(offer), POSITION.options.equals(own.subject.first)])):
            builder.counting(POSITION.option_count, Loop(), add)
    return draft.finish()


def option_names(builder: Builder) -> Type:
    """Every name that the game's decisions may offer."""
    columns = builder.declared.cards.columns.values() if builder.declared.cards else ()
    return replace(
        text_among([*_of_game(builder).option_names, *ANSWER_WORDS]),
        columns=frozenset(column.name for column in columns if column.kind == "text"),
        origins=frozenset(own for own, _ in _of_game(builder).text_methods),
    )


def _other_values(builder: Builder) -> Value:
    """The options that are of no simple kind. Each of the game's decisions has its own type for them."""
    types, item = [_as_the_agents(kind) for kind in _of_game(builder).option_types], UNKNOWN
    for kind in types:
        item = mixed_items(item, kind.required)
        # The game checks that the cards on offer are in sight, but not those in a record within its like.
        builder.analysis.reads_hidden |= any(own.kind == Kind.RECORD for own in kind.within())
    draft = items.Draft(builder, item)
    for number, kind in enumerate(types, 1):

        def add(action: Value, kind: Type = kind) -> None:
            options = Value(list_of(kind), POSITION.options)
            draft.add(known_to_be_there(items.read(builder, options, call(offers.option_at, action.code))))

        with builder.when(POSITION.option_type.equals(number)):
            builder.counting(POSITION.option_count, Loop(), add)
    return draft.finish()


def _as_the_agents(kind: Type) -> Type:
    """The game's lists are laid out already, so an agent cannot widen them."""
    origins = kind.origins if kind.kind == Kind.TEXT else frozenset()
    return replace(kind, items=tuple(map(_as_the_agents, kind.items)), origins=origins)


@method(DECISION)
def first_of(builder: Builder, decision: Value, *names: Value) -> Value:
    is_a_list = len(names) == 1 and (
        names[0].kind in (Kind.LIST, Kind.TUPLE) or isinstance(names[0].subject, Lazy)
    )
    offered = option_names(builder)
    result, loop = builder.computed(offered.or_none, NONE), Loop()

    def try_name(name: Value, _: Loop) -> None:
        name = builder.typed(Kind.TEXT, name, "A name")
        builder.expect_among(name.type, offered, is_lookup=True)
        with builder.when(call(answering.is_on_offer, name.code)):
            builder.store(result, name)
            builder.jump(loop)

    builder.iterate(names[0] if is_a_list else tuple_of(names), try_name, loop)
    return result


@method(DECISION)
def at_random(builder: Builder, decision: Value) -> Value:
    return builder.computed(ACTION, call(deciding.random_action))


@method(DECISION)
def ask(builder: Builder, decision: Value, agent: Value) -> Value:
    if not isinstance(agent.subject, Consulted):
        raise Refusal("Name an option that is an AgentOption, as in decision.ask(options.otherwise).")
    return builder.computed(ACTION, call(moves.ask, Field(ME, agent.subject.name)))


def as_action(builder: Builder, answer: Value) -> Value:
    """What an agent returns, as the index of an option."""
    if answer.kind == Kind.UNKNOWN:
        return POISON
    if answer.kind == Kind.ACTION and not answer.type.optional:
        return answer
    answer = builder.kept(builder.picked(builder.storable(answer)))
    if answer.kind == Kind.ACTION:
        return builder.first_case(
            [(is_there(answer), lambda: Value(ACTION, answer.code))], partial(as_action, builder, NOTHING)
        )
    if answer.kind == Kind.NONE or not _of_game(builder).option_types:
        return _as_simple_action(builder, answer)
    action = builder.computed(WHOLE, NONE).code
    with builder.when(all_of([POSITION.offer.equals(Offer.VALUES), is_there(answer)])):
        _find_among_values(builder, known_to_be_there(answer), action)
    return builder.first_case(
        [(action.differs(NONE), lambda: Value(ACTION, action))], partial(_as_simple_action, builder, answer)
    )


def _find_among_values(builder: Builder, answer: Value, action: Code) -> None:
    """That very option, or else the first that equals it."""
    options = _other_values(builder)
    builder.attempt(lambda: builder.set(action, list_methods.find_this_very(builder, options, answer)))

    def find_equal(index: Value) -> None:
        with builder.when(comparing.equal(builder, items.read(builder, options, index.code), answer)):
            builder.set(action, index.code)
            builder.jump(loop)

    # An answer of another kind than these options is meant for another decision.
    loop, uses = Loop(), len(builder.analysis.text_uses)
    with builder.when(action.equals(NONE)):
        builder.attempt(lambda: builder.counting(items.count_of(options), loop, find_equal))
    del builder.analysis.text_uses[uses:]


def _as_simple_action(builder: Builder, answer: Value) -> Value:
    if answer.kind == Kind.UNION:
        by_kind = partial(builder.by_case, answer, partial(_as_simple_action, builder))
        return builder.first_case([(is_there(answer), by_kind)], partial(_as_simple_action, builder, NOTHING))
    is_numbers = answer.kind == Kind.TUPLE and all(
        own.kind in (*NUMBERS[:2], Kind.PLAYER) for own in answer.parts
    )
    offer = offer_of(
        replace(answer.type, items=(WHOLE,) * len(answer.parts), subject=None) if is_numbers else answer.type
    )
    if offer == Offer.VALUES and answer.kind != Kind.NONE:
        if not _of_game(builder).option_types:
            raise Refusal(
                f"An agent returns one of the decision's options, and the game never offers {answer.type}."
            )
        # It is not on offer, or it would have been found.
        return builder.computed(ACTION, call(answering.action_for, offer, either(is_there(answer), -1, NONE)))
    if answer.kind == Kind.TEXT:
        builder.expect_among(answer.type, option_names(builder), is_lookup=True)
    return builder.computed(ACTION, call(answering.action_for, offer, items.as_word(answer)))
