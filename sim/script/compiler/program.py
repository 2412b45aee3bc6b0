"""Takes a script or an agent, with all that it calls, through the stages."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from types import FunctionType
from typing import Any

from sim.errors import ExplainedError, unknown
from sim.model.parameters import Parameter
from sim.script.compiler.builder.calling import version_for
from sim.script.compiler.builder.statics import DECISION, GAME, OPTIONS
from sim.script.compiler.builder.translator import translate
from sim.script.compiler.builder.values import static
from sim.script.compiler.codegen import entries
from sim.script.compiler.codegen.functions import define_all
from sim.script.compiler.column_kinds import with_settled_kinds
from sim.script.compiler.ir.code import Constant
from sim.script.compiler.ir.context import Analysis, Context, Declarations, Reference, Version
from sim.script.compiler.ir.layout import slot_types, stack_of
from sim.script.compiler.ir.source import Place, all_refused, place_of
from sim.script.compiler.ir.steps import expressions_in
from sim.script.compiler.ir.types import NUMBERS, PLAYER, Kind, Type
from sim.script.compiler.measures import Measure, find_measures
from sim.script.compiler.passes import (
    branches,
    card_filters,
    fixed_handles,
    liveness,
    lookups,
    loops,
    pausing,
    piles,
    repeats,
    rooting,
    scoring,
    secrets,
    shortcuts,
)
from sim.script.compiler.passes.pausing import Point
from sim.script.compiler.passes.spelling import misspellings_in_own_list
from sim.script.geometry import end_columns
from sim.script.inventory import POOL, SUPPLY

# Types only grow, and each pass that changes one takes it a step further, so this is never reached.
_MOST_PASSES = 200

Roots = Sequence[tuple[Any, list[Type]]]
# Makes the object that plain Python shows values with.
MakePeople = Callable[[Context], Any]


@dataclass(frozen=True)
class Program:
    context: Context
    # By the name of the Game's field, such as "apply". Each has its twin for people as `in_plain_python`.
    functions: dict[str, Any]
    # By their numbers.
    points: dict[int, Point]
    # A decision that may give away something hidden. With None, there is sure to be no leak.
    suspect: Place | None = None
    measures: Sequence[Measure] = ()

    @property
    def packs(self) -> bool:
        return _packs(self.context, self.points.values())

    def numbers(self) -> set[int]:
        """Every whole number that is written in it, and so the code of every text."""
        codes = (own for version in self.context.reached for own in expressions_in(version.steps))
        written = [code.value for code in codes if isinstance(code, Constant)]
        written += [number for table in self.context.analysis.tables for number in table.ravel().tolist()]
        return {number for number in written if isinstance(number, int)}


def _packs(context: Context, points: Any) -> bool:
    """Whether anything but flat lists may wait for a decision."""
    waits_by_handle = any(stack_of(kind) == "handle" for point in points for _, kind in point.kept)
    return waits_by_handle or bool(context.analysis.option_types)


def compile_game(
    declared: Declarations, play: FunctionType, tie_break: FunctionType | None, make_people: MakePeople
) -> Program:
    game = static(GAME).type
    _require_parameters(play, "the game", ["game"])
    given = {"tie_break": tie_break, "team_of": declared.sides.team_of}
    of_a_player = {name: function for name, function in given.items() if function is not None}
    for name, function in of_a_player.items():
        _require_parameters(function, name, ["game", "player"])
    roots = [(play, [game])] + [(function, [game, PLAYER]) for function in of_a_player.values()]
    declared = with_settled_kinds(declared, lambda trial: _built(Context(trial), roots)[0].analysis)
    context, (main, *others) = _accepted(Context(declared), roots)
    if context.analysis.creates:
        inventory = declared.inventory.with_zones([SUPPLY, *[POOL] * context.analysis.builds_decks])
        context, (main, *others) = _accepted(Context(replace(declared, inventory=inventory)), roots)
    _note_ends_of_links(context)
    versions = dict(zip(of_a_player, others, strict=True))
    if main.is_recursive:
        raise ExplainedError(place_of(play).saying(f"{play.__name__} calls itself. Put the game in a loop."))
    if version := versions.get("team_of"):
        _check_team_of(version, declared.sides.teams)
    if version := versions.get("tie_break"):
        _check_tie_break(version)
    measures = find_measures(context)
    points, suspect = _run_passes(context)
    own = entries.of_game(context, _packs(context, points.values()), **versions)
    own |= {measure.entry: entries.of_measure(context, measure) for measure in measures}
    return Program(context, define_all(context, own, make_people(context)), points, suspect, measures)


def _note_ends_of_links(context: Context) -> None:
    """A map reads those columns, whether the script does or not."""
    cards = context.declared.cards
    for board in (own for own in context.declared.inventory.boards if own.component.links):
        assert cards is not None
        for column in end_columns(board.name, board.component, cards.lists[board.component.links]):
            context.analysis.columns.add(column)
            context.analysis.references.setdefault(column, set()).add(Reference("place", board.name))


def _check_team_of(version: Version, teams: Sequence[str]) -> None:
    if version.changes_game or version.result.kind != Kind.TEXT:
        message = "team_of changes nothing, and returns the name of a team, or None while there is none."
        raise ExplainedError(version.place().saying(message))
    if undeclared := version.result.names - {*teams, ""}:
        raise ExplainedError(version.place().saying(str(unknown("team", min(undeclared), teams))))


def _check_tie_break(version: Version) -> None:
    kinds = [Kind.NONE if kind.optional else kind.kind for kind in slot_types(version.result)]
    if version.changes_game or not kinds or not set(kinds) <= set(NUMBERS):
        message = "A tie_break changes nothing, and returns a number or a tuple of numbers. The highest wins."
        raise ExplainedError(version.place().saying(message))


def compile_agent(
    game: Context, choose: FunctionType, options: Mapping[str, Parameter], make_people: MakePeople
) -> Program:
    types = [static(GAME).type, replace(PLAYER, is_own=True), static(DECISION).type, static(OPTIONS).type]
    # The last argument, `options`, may be left out.
    count = 4 if getattr(getattr(choose, "__code__", None), "co_argcount", 0) > 3 else 3
    _require_parameters(choose, "an agent's choose", ["game", "player", "decision", "options"][:count])
    context, _ = _accepted(Context(game.declared, options, game), [(choose, types[:count])])
    _run_passes(context)
    return Program(context, define_all(context, entries.of_agent(context), make_people(context)), {})


def _require_parameters(function: Any, purpose: str, names: list[str]) -> None:
    if not isinstance(function, FunctionType):
        raise ExplainedError(
            f"The script of {purpose} must be a function of ({', '.join(names)}), not {function!r:.80}."
        )
    if function.__code__.co_argcount != len(names) or function.__code__.co_kwonlyargcount:
        raise ExplainedError(place_of(function).saying(f"As {purpose}, this must take ({', '.join(names)})."))


def _one_pass(context: Context, roots: Roots) -> list[Version]:
    context.earlier, context.analysis, context.reached = context.analysis, Analysis(), []
    context.has_changed = False
    versions = [version_for(context, function, types, translate) for function, types in roots]
    context.has_changed |= context.analysis.length_counters != context.earlier.length_counters
    return versions


def _built(context: Context, roots: Roots) -> tuple[Context, list[Version]]:
    """Pass over the program until no type changes. If more proves to be changeable, start again."""
    context = context.afresh()
    for _ in range(_MOST_PASSES):
        changeable = len(context.changeable)
        versions = _one_pass(context, roots)
        if len(context.changeable) > changeable:
            context = context.afresh()
        elif not context.has_changed:
            return context, versions
    raise ExplainedError(
        place_of(roots[0][0]).saying("What this script's variables hold could not be worked out.")
    )


def _accepted(context: Context, roots: Roots) -> tuple[Context, list[Version]]:
    """Or else every refusal at once."""
    context, versions = _built(context, roots)
    analysis = context.analysis
    refusals = list(analysis.refusals)
    for version in (own for own in context.reached if not own.is_refused):
        refusals += liveness.unassigned_variables(version)
    if not (refusals or analysis.echoes):
        return context, versions
    misspelt = misspellings_in_own_list(context)
    # A refusal hides all that depends on its result, which one more pass reads as well as it can.
    context.reads_on = True
    _one_pass(context, roots)
    refused = {place for place, _ in refusals}
    further: list[tuple[Place, str]] = [own for own in context.analysis.refusals if own[0] not in refused]
    raise all_refused([*refusals, *further, *misspelt] if refusals else analysis.echoes[:1])


def _run_passes(context: Context) -> tuple[dict[int, Point], Place | None]:
    for version in context.reached:
        liveness.keep_for_breakpoints(version)
    points = pausing.find_points(context)
    hides = context.declared.inventory.hides_anything and not context.is_agent
    suspect = secrets.first_suspect(context, points) if hides else None
    card_filters.use_sets_of_cards(context)
    for version in context.reached:
        lookups.use_tables(context.analysis, version)
        piles.shorten_loops(version)
        branches.remove_small_branches(version)
        shortcuts.shuffle_while_moving(version)
        shortcuts.settle_at_once(version)
        scoring.announce_scores(version)
    loops.unroll_and_inline(context)
    loops.poll_for_interrupts(context)
    if context.is_agent:
        repeats.recall_results(context)
    fixed_handles.fix_handles(context)
    for version in context.reached:
        card_filters.fall_back_without_a_branch(version)
    pausing.add_pauses(context, points)
    for version in context.reached:
        rooting.add_roots(version)
    return dict(enumerate(points.values(), 1)), suspect
