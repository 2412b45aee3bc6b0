"""What a script asks about getting across a board: connections, distances, paths, reach and lines."""

from dataclasses import dataclass

from sim.script.compiler.builder import card_columns, items, prelude
from sim.script.compiler.builder.boards import by_place, every_place, links_at
from sim.script.compiler.builder.builder import Builder
from sim.script.compiler.builder.places import as_place, as_places, listed_by
from sim.script.compiler.builder.registry import method
from sim.script.compiler.builder.statics import is_function, macro
from sim.script.compiler.builder.values import Value
from sim.script.compiler.ir.code import NONE, Code, call, several
from sim.script.compiler.ir.source import Refusal
from sim.script.compiler.ir.steps import Loop
from sim.script.compiler.ir.types import FLAG, ROW, WHOLE, Kind, place_on
from sim.script.inventory import Item
from sim.script.runtime import lists, paths, places

_LINKS = (Kind.CARD, Kind.ROW)


@dataclass(frozen=True)
class _Means:
    """What a way may go by: some places, or some links as the script gave them and as their rows."""

    given: Value
    rows: Value | None = None


def _means(builder: Builder, board: Value, by: Value | None, prefers_links: bool = False) -> _Means:
    """On a map, cards and rows are links. Where `by` is left out, a cost is that of a link."""
    item = board.subject
    is_a_map = item.component.links is not None
    if by is None:
        by = links_at(builder, board) if is_a_map and prefers_links else every_place(builder, item)
    by = builder.present(by)
    listed = as_places(builder, item, by) if by.kind in (Kind.PLACE, Kind.TEXT) else builder.listed(by)
    if not is_a_map or listed.type.item.kind not in _LINKS:
        return _Means(as_places(builder, item, listed))
    row_of = macro(lambda link: Value(ROW, card_columns.row_code(builder, link)))
    return _Means(listed, builder.expand(prelude.transformed, listed, row_of))


def _cost_of(builder: Builder, cost: Value, subject: Value) -> Value:
    if not is_function(cost):
        raise Refusal("A cost is a function of a place or a link, as in cost=lambda route: route.length.")
    with builder.reading_only("a cost"):
        result = builder.call(cost, subject)
    if result.kind not in (Kind.WHOLE, Kind.FLAG, Kind.NONE, Kind.UNKNOWN):
        raise Refusal(f"A cost must be a whole number, or None where there is no way; not {result.type}.")
    return builder.converted(result, WHOLE.or_none)


def _costs(
    builder: Builder, board: Item, means: _Means, cost: Value | None, goals: Value | None = None
) -> Code:
    if cost is None:
        return NONE
    if means.rows:
        return builder.expand(
            prelude.transformed, means.given, macro(lambda link: _cost_of(builder, cost, link))
        ).code
    costs = by_place(builder, board)

    def note(place: Value, _: Loop) -> None:
        builder.do(lists.replace, costs.code, place.code, several([_cost_of(builder, cost, place).code]))

    for entered in filter(None, (means.given, goals)):
        builder.iterate(entered, note)
    return costs.code


def _survey(builder: Builder, board: Item, starts: Value, means: _Means, costs: Code) -> Code:
    function, by = (paths.survey_links, means.rows) if means.rows else (paths.survey_places, means.given)
    return items.filled_by(builder, WHOLE, function, starts.code, by.code, costs, board.first).code


def _way_to(
    builder: Builder, board: Value, start: Value, goal: Value, means: _Means, cost: Value | None
) -> tuple[Code, Code]:
    """The survey, and the nearest of the goals."""
    item = board.subject
    starts, goals = (as_places(builder, item, own) for own in (start, goal))
    survey = _survey(builder, item, starts, means, _costs(builder, item, means, cost, goals))
    return survey, builder.computed(WHOLE, call(paths.nearest, survey, goals.code)).code


@method(Kind.BOARD)
def distance(
    builder: Builder,
    board: Value,
    start: Value,
    goal: Value,
    *,
    by: Value | None = None,
    cost: Value | None = None,
) -> Value:
    item = board.subject
    if not (by or cost) and all(own.kind in (Kind.PLACE, Kind.TEXT, *_LINKS) for own in (start, goal)):
        ends = (as_place(builder, item, own).code for own in (start, goal))
        return Value(WHOLE.or_none, call(paths.steps_between, item.first, *ends))
    survey, nearest = _way_to(builder, board, start, goal, _means(builder, board, by, bool(cost)), cost)
    return builder.computed(WHOLE.or_none, call(paths.distance_to, survey, nearest))


@method(Kind.BOARD)
def path(
    builder: Builder,
    board: Value,
    start: Value,
    goal: Value,
    *,
    by: Value | None = None,
    cost: Value | None = None,
) -> Value:
    item, means = board.subject, _means(builder, board, by, bool(cost))
    survey, nearest = _way_to(builder, board, start, goal, means, cost)
    rows = means.rows.code if means.rows else NONE
    return items.filled_by(builder, place_on(item), paths.trace, survey, rows, item.first, nearest, False)


@method(Kind.BOARD)
def links_to(
    builder: Builder,
    board: Value,
    start: Value,
    goal: Value,
    *,
    by: Value | None = None,
    cost: Value | None = None,
) -> Value:
    means = _links(builder, board, by, "links_to")
    survey, nearest = _way_to(builder, board, start, goal, means, cost)
    assert means.rows is not None
    indexes = items.filled_by(
        builder, WHOLE, paths.trace, survey, means.rows.code, board.subject.first, nearest, True
    )
    return builder.expand(prelude.picked_out, means.given, indexes)


def _links(builder: Builder, board: Value, by: Value | None, name: str) -> _Means:
    means = _means(builder, board, by, prefers_links=True)
    if means.rows is None:
        other = "path" if name == "links_to" else "longest_row or regions"
        raise Refusal(f"{name} goes by a map's links, which are cards or rows. For places, use {other}.")
    return means


@method(Kind.BOARD)
def reach(
    builder: Builder,
    board: Value,
    start: Value,
    steps: Value,
    *,
    by: Value | None = None,
    cost: Value | None = None,
) -> Value:
    item, most = board.subject, builder.kept(builder.typed(Kind.WHOLE, steps, "The number of steps"))
    means = _means(builder, board, by, bool(cost))
    survey = _survey(
        builder, item, as_places(builder, item, start), means, _costs(builder, item, means, cost)
    )
    allowed = every_place(builder, item) if means.rows else means.given
    return listed_by(builder, item, paths.list_within, survey, allowed.code, most.code)


@method(Kind.BOARD)
def region(builder: Builder, board: Value, start: Value, *, by: Value | None = None) -> Value:
    item, means = board.subject, _means(builder, board, by)
    function, through = (paths.list_linked, means.rows) if means.rows else (places.list_region, means.given)
    return listed_by(builder, item, function, as_places(builder, item, start).code, through.code, item.first)


@method(Kind.BOARD)
def connects(builder: Builder, board: Value, start: Value, goal: Value, *, by: Value | None = None) -> Value:
    item, means = board.subject, _means(builder, board, by)
    starts, goals = (as_places(builder, item, own).code for own in (start, goal))
    if means.rows is None:
        return builder.computed(FLAG, call(places.connects, starts, goals, means.given.code, item.first))
    linked = listed_by(builder, item, paths.list_linked, starts, means.rows.code, item.first)
    return builder.computed(FLAG, call(paths.share_a_place, linked.code, goals))


@method(Kind.BOARD)
def longest_line(builder: Builder, board: Value, by: Value, *, cost: Value | None = None) -> Value:
    item, means = board.subject, _links(builder, board, by, "longest_line")
    assert means.rows is not None
    costs = _costs(builder, item, means, cost)
    return builder.computed(WHOLE, call(paths.longest_line, means.rows.code, costs, item.first))
