"""The one suite that every game passes, and the one for every agent: ours and users' alike."""

from dataclasses import replace
from pathlib import Path

from sim.authoring.conformance import (
    agent_checks,
    declaration_checks,
    effects,
    move_checks,
    resample_checks,
    run_checks,
)
from sim.authoring.conformance.checklist import CheckFunction, Checklist, CheckResult
from sim.authoring.scripts.checks import ONLY_IF_ALL_PASS, script_checks
from sim.authoring.trial import Trial
from sim.inputs.syntax import Names, Spec, parse_count, parse_spec, parse_specs
from sim.loading import registry
from sim.model.game import Game
from sim.model.parameters import Values

__all__ = ["DEFAULT_GAMES", "CheckResult", "Checklist", "check_agent", "check_game"]

DEFAULT_GAMES = 200
MAX_GAMES = 100_000

_GAME_CHECKS: dict[str, CheckFunction] = {
    "compiles and plays": run_checks.plays,
    "plays at each player count, reading and extreme": run_checks.every_case,
    "legal actions are distinct, and listing them changes nothing": move_checks.legal_actions,
    "random actions are legal and uniform": move_checks.random_actions,
    "resampling keeps what a seat sees, and nothing else": resample_checks.resampling,
    "games end": run_checks.stalls,
    "a seed fixes the games": run_checks.same_seed,
    "a game alone equals that game in a batch": run_checks.alone_and_in_a_batch,
    "seeds differ": run_checks.seeds_differ,
    "compiled play equals plain Python": move_checks.compiled_and_plain,
    "each parameter has an effect": effects.parameter_effects,
    "replay hooks run": declaration_checks.replay_hooks,
    "audit, columns, charts and study hints fit": declaration_checks.declarations,
}
_AGENT_CHECKS: dict[str, CheckFunction] = {
    "compiles and plays": run_checks.plays,
    "plays from every seat": agent_checks.every_seat,
    "chooses legal actions, and changes nothing": agent_checks.legal_and_harmless,
    "plays at its options' extremes": agent_checks.option_extremes,
    "plays at the rules' extremes": agent_checks.rule_extremes,
    "a seed fixes its choices": run_checks.same_seed,
    "carries nothing from game to game": run_checks.alone_and_in_a_batch,
    "does not peek": agent_checks.no_peeking,
}
# These compare two playings of a game, which proves nothing unless a seed fixes it.
_COMPARISONS = {
    run_checks.alone_and_in_a_batch,
    run_checks.seeds_differ,
    move_checks.compiled_and_plain,
    effects.parameter_effects,
    agent_checks.no_peeking,
}


def check_game(
    game: Game | str,
    rules: Values | None = None,
    agents: Names = None,
    games: int = DEFAULT_GAMES,
    folder: Path = Path(),
) -> Checklist:
    """Check a game and, if it passes, `agents` on it: by default, the agents that were written for it.

    `games` sets the effort. Rules or agents that a run would refuse raise InputError here too.
    """
    trial = _trial(game, "random", rules, games, folder)
    named = parse_specs(_own_agents(trial) if agents is None else agents, "agents")
    specs = list({str(spec): spec for spec in named}.values())
    agent_trials = [_trial(trial.game, spec, rules, games, folder) for spec in specs]
    checklist = Checklist()
    _run_checks(checklist, _GAME_CHECKS | script_checks(trial.game), trial)
    is_sound = checklist.passed
    for agent_trial in agent_trials:
        if is_sound:
            _run_agent_checks(checklist, agent_trial)
        else:
            # Every agent would be blamed for the game's mistake.
            checklist.not_run += _checks_of_agent(agent_trial)
    return checklist


def check_agent(
    game: Game | str,
    agent: str | Spec,
    rules: Values | None = None,
    games: int = DEFAULT_GAMES,
    folder: Path = Path(),
) -> Checklist:
    """Check one agent, written as for `--agents`, on a game that passes its own checks."""
    checklist = Checklist()
    _run_agent_checks(checklist, _trial(game, agent, rules, games, folder))
    return checklist


def _run_agent_checks(checklist: Checklist, trial: Trial) -> None:
    _run_checks(checklist, _checks_of_agent(trial), replace(trial, games=max(trial.games // 4, 4)))


def _checks_of_agent(trial: Trial) -> dict[str, CheckFunction]:
    return {f"{trial.agent}: {name}": check for name, check in _AGENT_CHECKS.items()}


def _run_checks(checklist: Checklist, checks: dict[str, CheckFunction], trial: Trial) -> None:
    """Run each check, unless one that it rests on has failed."""
    failed: set[CheckFunction] = set()
    for name, check in checks.items():
        if _rests_on_a_failure(check, failed):
            checklist.not_run.append(name)
        elif not checklist.run(name, check, trial):
            failed.add(check)


def _rests_on_a_failure(check: CheckFunction, failed: set[CheckFunction]) -> bool:
    if check in ONLY_IF_ALL_PASS:
        return bool(failed)
    return run_checks.plays in failed or (check in _COMPARISONS and run_checks.same_seed in failed)


def _trial(game: Game | str, agent: str | Spec, rules: Values | None, games: int, folder: Path) -> Trial:
    game = registry.find_game(game, folder) if isinstance(game, str) else game
    trial = Trial(
        game, dict(rules or {}), parse_count(games, "games", 4, MAX_GAMES), folder, parse_spec(agent)
    )
    if refusal := trial.refuses():
        raise refusal
    return trial


def _own_agents(trial: Trial) -> list[str]:
    agents = registry.agents_for(trial.game)
    own = [name for name, agent in agents.items() if agent.games or registry.source_of(agent)]
    names = [name for name in (trial.game.default_agent, *own) if name != "random"]
    return [name for name in names if not replace(trial, agent=parse_spec(name)).refuses()]
