"""Looks for parameters that are accepted and recorded, but change nothing."""

from collections.abc import Iterator
from dataclasses import replace

from sim.authoring.conformance.cases import cases
from sim.authoring.trial import CheckWarning, Trial, differences, play
from sim.inputs.syntax import parse_spec
from sim.model.parameters import Parameter, Whole


def parameter_effects(trial: Trial) -> str:
    varied = {case.name for players in trial.player_counts() for case in cases(trial, players)}
    # The usual rules may refuse every other size of a deck, say, that another reading would accept.
    varied |= {parameter.name for parameter in trial.game.parameters if _has_a_range(parameter)}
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


def _has_a_range(parameter: Parameter) -> bool:
    return isinstance(parameter, Whole) and parameter.low < parameter.high


def _settings(trial: Trial) -> Iterator[Trial]:
    """The usual rules first. Then each switch, reading and extreme, as some rules act only with another."""
    game, counts = trial.game, trial.fewest_and_most_players()
    default = parse_spec(game.default_agent)
    agents = [default, trial.agent, *map(parse_spec, game.strategies)]
    for agent in {str(spec): spec for spec in agents}.values():
        for players in counts:
            yield replace(trial, agent=agent, rules={**trial.rules, "players": players})
    players = trial.variant().players
    readings = {parameter.name: parameter.readings for parameter in game.parameters}
    at_extremes = []
    for case in cases(trial, players):
        if case.is_trait:
            continue
        setting = replace(trial, rules={**trial.rules, "players": players, case.name: case.value})
        if isinstance(case.value, bool | str) or case.value in readings[case.name]:
            yield replace(setting, agent=default)
        else:
            # These keep the trial's random players, since a search at the largest rules could take hours.
            at_extremes.append(setting)
    yield from at_extremes


def _with_an_effect(setting: Trial, names: set[str]) -> set[str]:
    usual = setting.variant()
    rows = play(usual, setting.games)
    found: set[str] = set()
    for case in cases(setting, usual.players, names):
        variant = None if case.name in found else case.variant(setting, usual.players)
        if variant and differences(rows, play(variant, setting.games)):
            found.add(case.name)
    return found
