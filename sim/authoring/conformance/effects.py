"""Looks for parameters that are accepted and recorded, but change nothing."""

from collections.abc import Iterator
from dataclasses import replace

from sim.authoring.conformance.cases import cases
from sim.authoring.conformance.trial import CheckWarning, Trial, differences, play
from sim.inputs.syntax import parse_spec


def parameter_effects(trial: Trial) -> str:
    varied = {case.name for players in trial.player_counts() for case in cases(trial, players)}
    idle = set(varied)
    for setting in _settings(trial):
        if not idle:
            break
        if not setting.refuses():
            idle -= _with_an_effect(setting, idle)
    if idle:
        raise CheckWarning(
            f"These made no difference to {trial.games:,} games: {', '.join(sorted(idle))}. "
            "Unless they act rarely, or only with other rules or agents, check that the game reads them."
        )
    fixed = [parameter.name for parameter in trial.game.parameters if parameter.name not in varied]
    untried = f" No other value is declared for {', '.join(fixed)}." if fixed else ""
    return f"{len(varied)} were varied, and each changed the games.{untried}"


def _settings(trial: Trial) -> Iterator[Trial]:
    """The usual rules first. Then each switch and reading, since some parameters act only with another."""
    game, counts = trial.game, trial.player_counts()
    default = parse_spec(game.default_agent)
    agents = [default, trial.agent, *map(parse_spec, game.strategies)]
    for agent in {str(spec): spec for spec in agents}.values():
        for players in sorted({counts[0], counts[-1]}):
            yield replace(trial, agent=agent, rules={**trial.rules, "players": players})
    players = trial.variant().players
    readings = {parameter.name: parameter.readings for parameter in game.parameters}
    for case in cases(trial, players):
        if not case.is_trait and (isinstance(case.value, bool | str) or case.value in readings[case.name]):
            rules = {**trial.rules, "players": players, case.name: case.value}
            yield replace(trial, agent=default, rules=rules)


def _with_an_effect(setting: Trial, names: set[str]) -> set[str]:
    usual = setting.variant()
    rows = play(usual, setting.games)
    found: set[str] = set()
    for case in cases(setting, usual.players, names):
        variant = None if case.name in found else case.variant(setting, usual.players)
        if variant and differences(rows, play(variant, setting.games)):
            found.add(case.name)
    return found
