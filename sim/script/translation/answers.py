"""What an agent can do with a decision, and how its answer becomes an action."""

from sim.script.translation import members
from sim.script.translation.builder import AT, NONE, Builder
from sim.script.translation.decisions import offer_of
from sim.script.translation.looping import iterate
from sim.script.translation.registry import method
from sim.script.translation.source import Refusal
from sim.script.translation.specials import DECISION, Consulted
from sim.script.translation.steps import Loop
from sim.script.translation.values import (
    NOTHING,
    POISON,
    Kind,
    Type,
    Value,
    tuple_of,
)

ACTION = Type(Kind.ACTION)


@method(DECISION)
def first_of(t: Builder, decision: Value, *names: Value) -> Value:
    is_a_list = len(names) == 1 and names[0].kind in (Kind.LIST, Kind.TUPLE)
    offered = members.option_names(t)
    result, loop = t.computed(offered.or_none, NONE), Loop(t.line)

    def try_name(name: Value, _: Loop) -> None:
        name = t.a(Kind.TEXT, name, "A name")
        t.expect_among(name.type, offered, is_lookup=True)
        with t.when(f"_answering.find_name({AT}, {name.code}) >= 0"):
            t.store(result, name)
            t.jump(loop)

    iterate(t, names[0] if is_a_list else tuple_of(names), loop, try_name)
    return result


@method(DECISION)
def at_random(t: Builder, decision: Value) -> Value:
    return t.computed(ACTION, "_deciding.random_action(_state, _rules, _rng)")


@method(DECISION)
def ask(t: Builder, decision: Value, agent: Value) -> Value:
    if not isinstance(agent.subject, Consulted):
        raise Refusal("Name an option that is an AgentOption, as in decision.ask(options.otherwise).")
    return t.computed(ACTION, f"_moves.ask(_me.{agent.subject.name}, _state, _rules, _rng)")


def as_action(t: Builder, answer: Value) -> Value:
    """What an agent returns, as the index of an option."""
    if answer.kind == Kind.UNKNOWN:
        return POISON
    if answer.kind == Kind.ACTION and not answer.type.optional:
        return answer
    if answer.kind == Kind.ACTION:
        answer = t.kept(answer)
        return t.first_case(
            [(f"{answer.code} != {NONE}", lambda: Value(ACTION, answer.code))], lambda: as_action(t, NOTHING)
        )
    offer = 0 if answer.kind == Kind.NONE else offer_of(answer.type)
    if answer.kind == Kind.TEXT:
        t.expect_among(answer.type, members.option_names(t), is_lookup=True)
    code = t.packed(answer)
    return t.computed(ACTION, f"_answering.action_for({AT}, {offer:d}, {code}, _rng)")
