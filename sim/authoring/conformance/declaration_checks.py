"""Checks on the parts of a game that run in plain Python: what replays, reports and studies ask of it."""

from sim.authoring.conformance.run_checks import every_variant
from sim.authoring.trial import SEED, CheckFailure, Trial, checked_simulator, copy_of, differences
from sim.engine.engine import Mode
from sim.engine.events import EventLog, require_known_cards
from sim.engine.layout import layout_of
from sim.engine.simulator import Simulator
from sim.errors import unknown
from sim.inputs.syntax import parse_spec
from sim.kernel.interpreted import snapshot
from sim.loading import registry
from sim.loading.variants import resolve_rules
from sim.model.game import MENDABLE, State
from sim.model.picture import Clicks, Panel, Shape
from sim.model.records import Averages

_MOST_POSITIONS = 300
_NOTED_GAMES, _MOST_EVENTS = 4, 20_000


def replay_hooks(trial: Trial) -> str:
    game = trial.game
    if game.witness.listens:
        return "The game tells what happens by itself."
    if not (game.describe_action or game.describe_state or game.draw_state or game.clicks):
        return "There are none, so replays show the bare state."
    shown = 0
    for variant in trial.smallest_and_largest():
        simulator = Simulator(variant, SEED, Mode.CHECKED)
        for number in range(max(trial.games // 50, 1)):
            simulator.begin(number)
            _show(simulator)
            for _ in range(_MOST_POSITIONS):
                if simulator.state.ending != 0:
                    break
                before, action = snapshot(simulator.state), simulator.decide()
                simulator.advance(action)
                _show(simulator, before, action)
                shown += 1
    return f"{shown:,} positions."


def _show(simulator: Simulator, before: State = None, action: int = 0) -> None:
    game, state, rules = simulator.variant.game, simulator.state, simulator.rules
    saved = copy_of(state)
    if (
        game.describe_action
        and before
        and not isinstance(game.describe_action(before, state, rules, action), str)
    ):
        raise CheckFailure("describe_action(before, after, rules, action) must return text.")
    if game.describe_state and not isinstance(game.describe_state(state, rules), str):
        raise CheckFailure("describe_state(state, rules) must return text.")
    if game.draw_state and not all(
        isinstance(shape, Shape | Panel) for shape in game.draw_state(state, rules)
    ):
        raise CheckFailure(
            "draw_state(state, rules) must yield only panels, and Polygon, Circle and Label shapes."
        )
    if game.clicks and not state.ending:
        actions = simulator.legal_actions()
        if [type(own) for own in game.clicks(state, rules, actions)] != [Clicks] * len(actions):
            raise CheckFailure("clicks(state, rules, actions) must yield one Clicks(…) for each action.")
    if fields := differences(saved, copy_of(state)):
        raise CheckFailure(
            f"Describing or drawing a position changed {fields}. These functions may only read."
        )


def declarations(trial: Trial) -> str:
    game, values = trial.game, trial.variant().values
    for label, variant in every_variant(trial):
        for column in game.columns:
            if column.labels and len(column.labels(variant.values)) > column.max_labels:
                raise CheckFailure(
                    f"With {label}, the column {column.name} has more labels than its max_labels."
                )
        if game.noted_cards:
            game.card_set(variant.values)
    if game.card_of or game.option_of:
        _name_choices(trial)
    checks = game.checks(values)
    columns = layout_of(game).row.names or ()
    for chart in game.charts:
        for name in chart.columns if isinstance(chart, Averages) else [chart.column]:
            if not any(name == column or name.startswith(f"{column}_") for column in columns):
                raise unknown("column", name, columns, f"in the chart {chart.title!r}")
    for agent in (game.default_agent, *game.ladder, *game.strategies, *game.unwanted):
        registry.find_agent(game, parse_spec(agent).name, trial.folder)
    for skill in game.skills.ladder if game.skills else ():
        trial.variant(skills=skill)
    changes = [{parameter.name: reading} for parameter in game.parameters for reading in parameter.readings]
    for fixes in dict.fromkeys(filter(None, map(game.fixes_for, MENDABLE))):
        changes += map(dict, fixes(values))
    for change in changes:
        resolve_rules(game, {**trial.rules, **change}, trial.folder)
    return f"{len(checks)} audit checks, {len(game.columns)} columns and {len(game.charts)} charts."


def _name_choices(trial: Trial) -> None:
    """The functions that name a choice run only while events are noted, so no other check meets them."""
    variant = trial.variant()
    log = EventLog(variant.game, _MOST_EVENTS)
    with checked_simulator(variant) as simulator:
        unnoted = simulator.play(0, _NOTED_GAMES)
        noted = unnoted.copy()
        simulator.play_noting(noted, 0, log)
    require_known_cards(variant.game, variant.game.card_set(variant.values).cards, log.events)
    if differences(unnoted, noted):
        raise CheckFailure(
            "Noting its choices changes a game. decision_of, card_of and option_of must change nothing."
        )
