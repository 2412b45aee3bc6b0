"""The patterns of a `match`."""

import ast
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any

from sim.script.compiler.builder import comparing, functions, indexing, items, members
from sim.script.compiler.builder.builder import Builder, same
from sim.script.compiler.builder.registry import value_of
from sim.script.compiler.builder.values import (
    NOTHING,
    POISON,
    Value,
    alternatives_of,
    blank,
    is_there,
    known_to_be_there,
    tuple_of,
    whole,
)
from sim.script.compiler.ir.code import FALSE, TRUE, Code, all_of, any_of
from sim.script.compiler.ir.source import Refusal
from sim.script.compiler.ir.types import FLAG, Kind

# Whether a pattern fits, and then what each of its names stands for.
Outcome = tuple[Code, dict[str, Value]]


def tried(builder: Builder, subject: Value, pattern: ast.pattern) -> Outcome:
    match pattern:
        case ast.MatchValue():
            return comparing.equal(builder, subject, builder.value(pattern.value)), {}
        case ast.MatchSingleton():
            wanted = builder.value(ast.copy_location(ast.Constant(pattern.value), pattern))
            return comparing.is_same(builder, subject, wanted), {}
        case ast.MatchOr():
            return _first_of(builder, [tried(builder, subject, inner) for inner in pattern.patterns])
        case ast.MatchAs(pattern=ast.MatchClass() as inner):
            return _in_any_alternative(builder, subject, partial(_of_class, builder, inner, pattern.name))
        case ast.MatchAs() | ast.MatchStar():
            narrower = getattr(pattern, "pattern", None)
            fits, captured = tried(builder, subject, narrower) if narrower else (TRUE, {})
            return fits, captured | ({pattern.name: subject} if pattern.name else {})
        case ast.MatchSequence():
            return _in_any_alternative(builder, subject, partial(_as_sequence, builder, pattern.patterns))
        case ast.MatchClass():
            return _in_any_alternative(builder, subject, partial(_of_class, builder, pattern, None))
    raise Refusal("A case cannot look into a dict. Test its keys with `if`.")


def _first_of(builder: Builder, outcomes: list[Outcome]) -> Outcome:
    outcomes = [(fits, captured) for fits, captured in outcomes if fits != FALSE]
    if len(outcomes) <= 1:
        return outcomes[0] if outcomes else (FALSE, {})

    def value_of_name(name: str) -> Value:
        *others, (_, last) = [(fits, partial(same, own.get(name, POISON))) for fits, own in outcomes]
        return builder.first_case(others, last, may_mix=True)

    names = dict.fromkeys(name for _, captured in outcomes for name in captured)
    return any_of(fits for fits, _ in outcomes), {name: value_of_name(name) for name in names}


def _in_any_alternative(builder: Builder, subject: Value, attempt: Callable[[Value], Outcome]) -> Outcome:
    """A pattern that suits none of the alternatives is a mistake. One that suits only some is not."""
    outcomes, refusals = [], []
    with builder.pooling_texts() if subject.kind == Kind.UNION else nullcontext():
        for own in alternatives_of(subject):
            try:
                outcomes.append(_only_if(builder, is_there(own), partial(attempt, known_to_be_there(own))))
            except Refusal as refusal:
                refusals.append(refusal)
    if not outcomes:
        raise refusals[0]
    return _first_of(builder, outcomes)


def _only_if(builder: Builder, test: Code, attempt: Callable[[], Outcome]) -> Outcome:
    """The attempt's steps are taken only if the test holds."""
    (fits, captured), steps = builder.apart(attempt)
    if fits == FALSE:
        return FALSE, {}
    if test == TRUE or not steps:
        builder.steps += steps
        return all_of([test, fits]), captured
    result = builder.computed(FLAG, False).code
    # They are read only if it fits, which the check for variables without a value cannot know.
    held = {name: builder.copied(blank(own.type)) for name, own in captured.items()}
    with builder.when(test):
        builder.steps += steps
        builder.set(result, fits)
        for name, own in captured.items():
            builder.store(held[name], own)
    return result, held


def _as_sequence(builder: Builder, patterns: Sequence[ast.pattern], subject: Value) -> Outcome:
    if subject.kind in (Kind.NONE, Kind.UNKNOWN):
        return FALSE, {}
    is_a_dataclass = subject.type.record_class and not issubclass(subject.subject, tuple)
    if subject.kind not in (Kind.TUPLE, Kind.LIST) or subject.type.is_set or is_a_dataclass:
        raise Refusal(f"This case fits only a tuple or a list, and never {subject.type}.")
    stars = [place for place, own in enumerate(patterns) if isinstance(own, ast.MatchStar)]
    fewest = len(patterns) - len(stars)

    def part_at(place: int) -> Value:
        if place not in stars:
            index = place - len(patterns) if stars and place > stars[0] else place
            return indexing.item_at(builder, subject, whole(index))
        if subject.kind == Kind.TUPLE:
            return builder.listed(tuple_of(subject.parts[place:][: len(subject.parts) - fewest]))
        after = fewest - place
        return indexing.part_of(builder, subject, whole(place), whole(-after) if after else NOTHING)

    def attempt() -> Outcome:
        return _all_of(builder, [(part_at(place), own) for place, own in enumerate(patterns)])

    if subject.kind == Kind.TUPLE:
        has_enough = len(subject.parts) >= fewest if stars else len(subject.parts) == fewest
        return attempt() if has_enough else (FALSE, {})
    if subject.type.item.kind == Kind.UNKNOWN and fewest:
        return FALSE, {}
    count = items.count_of(subject)
    return _only_if(builder, count >= fewest if stars else count.equals(fewest), attempt)


def _of_class(builder: Builder, pattern: ast.MatchClass, name: str | None, subject: Value) -> Outcome:
    """`name` is what follows `as`."""
    target: Any = getattr(builder.value(pattern.cls).subject, "target", None)
    if not functions.is_of_class(subject, [target]):
        return FALSE, {}
    # As in `int(number)`, a class without fields takes one pattern for the whole.
    fields = getattr(target, "__match_args__", ("",))
    if len(pattern.patterns) > len(fields):
        raise Refusal(f"{target.__name__} has too few fields for this case.")
    named = [
        *zip(fields, pattern.patterns, strict=False),
        *zip(pattern.kwd_attrs, pattern.kwd_patterns, strict=True),
    ]
    fits, captured = _all_of(
        builder,
        [
            (value_of(members.member(builder, subject, field)) if field else subject, own)
            for field, own in named
        ],
    )
    return fits, captured | ({name: subject} if name else {})


def _all_of(builder: Builder, pairs: list[tuple[Value, ast.pattern]]) -> Outcome:
    outcomes = [tried(builder, *pair) for pair in pairs]
    if any(fits == FALSE for fits, _ in outcomes) or any(_is_another_tag(*pair) for pair in pairs):
        return FALSE, {}
    captured = {name: own for _, names in outcomes for name, own in names.items()}
    return all_of(fits for fits, _ in outcomes), captured


def _is_another_tag(part: Value, pattern: ast.pattern) -> bool:
    """`case ("bid", number)` must not take `number` for what a move of another name has in that place."""
    match pattern:
        case ast.MatchOr():
            return all(_is_another_tag(part, own) for own in pattern.patterns)
        case ast.MatchValue(ast.Constant(str() as tag)) if part.kind == Kind.TEXT and part.type.names:
            return tag not in part.type.names and not (part.type.columns or part.type.origins)
    return False
