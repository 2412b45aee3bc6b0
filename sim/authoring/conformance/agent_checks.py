"""Checks on one agent: `trial.agent`."""

from collections.abc import Iterator

import numpy as np

from sim.authoring.conformance.cases import cases, extremes
from sim.authoring.conformance.run_checks import play_validly
from sim.authoring.trial import (
    CheckFailure,
    Trial,
    checked_simulator,
    copy_of,
    differences,
    differing_fields,
    moment,
    restored,
)
from sim.engine.simulator import Simulator
from sim.errors import InputError
from sim.inputs.syntax import Spec
from sim.loading.registry import source_of
from sim.model.agent import NOISE
from sim.model.parameters import Whole

_DECISIONS_A_GAME = 10
_LARGEST_TRIED = 1_000


def legal_and_harmless(trial: Trial) -> str:
    seen = 0
    for variant in trial.smallest_and_largest():
        with checked_simulator(variant) as simulator:
            rules = copy_of(simulator.rules)
            for _ in _decisions(trial, simulator):
                before, actions = copy_of(simulator.state), simulator.legal_actions()
                action = simulator.decide()
                if fields := differences(before, copy_of(simulator.state)):
                    raise CheckFailure(
                        f"{moment(simulator)}, choosing changed {fields} in the state. "
                        "Try moves on a copy: copy_state(me.trial, state)."
                    )
                if action not in actions:
                    raise CheckFailure(
                        f"{moment(simulator)}, it chose {action}; the legal actions are {actions!s:.200}."
                    )
                simulator.advance(action)
                seen += 1
            if fields := ", ".join(_changed_rules(rules, copy_of(simulator.rules))):
                raise CheckFailure(
                    f"Play changed {fields} in `rules`. Keep what changes in the agent's memory."
                )
    return f"{seen:,} decisions."


def _changed_rules(before: np.ndarray, after: np.ndarray) -> list[str]:
    """A field whose name begins with _ is the engine's working memory."""
    return [
        name
        for name in differing_fields(before, after)
        if not name.startswith("_")
        and (not before[name].dtype.names or _changed_rules(before[name], after[name]))
    ]


def every_seat(trial: Trial) -> str:
    counts = trial.player_counts()
    for players in counts:
        for seat in range(players):
            line_up = [trial.agent if other == seat else Spec("random") for other in range(players)]
            variant = trial.variant({"players": players}, line_up)
            play_validly(variant, max(trial.games // players, 1), f"agents {','.join(map(str, line_up))}")
    return f"{sum(counts)} seats, against random players."


def option_extremes(trial: Trial) -> str:
    tried = 0
    for option in [*trial.variant().line_up[0].agent.options, NOISE]:
        # A large whole number is often a search budget, which would take hours.
        is_budget = type(option) is Whole and option.high > _LARGEST_TRIED
        values = extremes(option)
        for value in values[:1] if is_budget else values:
            agent = trial.agent.with_options({option.name: value})
            try:
                variant = trial.variant(agents=agent)
            except InputError:
                continue
            play_validly(variant, max(trial.games // 10, 1), str(agent))
            tried += 1
    return f"{tried} settings."


def rule_extremes(trial: Trial) -> str:
    if not source_of(trial.variant().line_up[0].agent):
        return "Only users' agents are tried so, since a search at the largest rules could take hours."
    tried = 0
    for players in trial.fewest_and_most_players():
        for case in cases(trial, players):
            if variant := case.variant(trial, players):
                play_validly(variant, max(trial.games // 2, 1), f"players={players} and {case}")
                tried += 1
    return f"{tried} rule sets."


def no_peeking(trial: Trial) -> str:
    if trial.game.resample is None:
        return "The game hides nothing."
    seen = 0
    for variant in trial.smallest_and_largest():
        # Two simulators, so that an agent with a memory is asked once a decision at each.
        with checked_simulator(variant) as simulator, checked_simulator(variant) as twin:
            for key in _decisions(trial, simulator, twin):
                action = simulator.decide(key)
                with restored(twin):
                    twin.resample(twin.state.seat, ~key)
                    other = twin.decide(key)
                if other != action:
                    raise CheckFailure(
                        f"{moment(simulator)}, it chose {action}, but {other} once the things that its seat "
                        "cannot see were redrawn. Read only what the seat sees, or leave out trusted=True."
                    )
                simulator.advance(action)
                twin.advance(action)
                seen += 1
    return f"{seen:,} decisions stayed the same when hidden things were redrawn."


def _decisions(trial: Trial, *simulators: Simulator) -> Iterator[int]:
    """Count decisions, and begin a new game in all simulators whenever one ends. The caller advances."""
    game = 0
    for number in range(_DECISIONS_A_GAME * trial.games):
        if number == 0 or simulators[0].state.ending != 0:
            for simulator in simulators:
                simulator.begin(game)
            game += 1
        if simulators[0].state.ending == 0:
            yield number
