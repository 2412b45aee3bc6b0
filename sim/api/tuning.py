"""The search for a better rule, or a stronger agent."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Unpack

from sim.api.answer import Result
from sim.api.computing import Where, computing
from sim.api.results import Run, finished
from sim.errors import InputError
from sim.experiments.aims import Aims, read_limit
from sim.experiments.experiment import choose_games, choose_seed
from sim.experiments.setting import Setting, make_setting
from sim.inputs.syntax import Name, Names, parse_count
from sim.loading.registry import is_restorable
from sim.loading.scoring import RoleNames
from sim.model.game import Game
from sim.model.parameters import Values
from sim.report.wording import wording_of
from sim.results.measures import check_aims, usual_goal
from sim.runs.columns import describe_columns
from sim.runs.compute import Compute
from sim.runs.folders import require_free
from sim.runs.kept_files import KeptFiles
from sim.runs.reproduce import agent_in_copies
from sim.runs.stored import StoredRun
from sim.runs.study_file import RestoredFiles, StudyFile, TuningPlan, describe_setting, value_text
from sim.studies.tuning.search import require_optuna
from sim.studies.tuning.space import Axis
from sim.studies.tuning.subjects import option_space, rule_space, tune_agent, tune_rules
from sim.studies.tuning.trials import ResumableSearch

DEFAULT_TRIALS = 100
MAX_TRIALS = 10_000
DEFAULT_GAMES = 20_000


def tune(
    game: Game | str | Path,
    *,
    vary: Mapping[str, Any],
    goal: str | None = None,
    target: str | Sequence[float] | None = None,
    limits: Sequence[str] = (),
    against: Name | None = None,
    players: int | None = None,
    agents: Names = None,
    skills: Names = None,
    skills_file: str | Path | None = None,
    roles: RoleNames = None,
    rules: Values | None = None,
    trials: int | None = None,
    games: int | float | str | None = None,
    margin: float | None = None,
    seed: int | str | None = None,
    out: str | Path | None = None,
    **where: Unpack[Where],
) -> Result:
    """Search `vary` ({"key": "1..5" or a list}) for the best rules, or with `against` for most wins."""
    require_optuna()
    setting = make_setting(game, rules, players, agents, skills, skills_file, roles=roles)
    aims, base = Aims.read(margin, target, goal, limits), setting.variant()
    if against and (aims.limits or aims.goal or aims.target):
        raise InputError("Limits and goals steer a search of the rules. Leave them out with --against.")
    check_aims(aims, [base.scoring], describe_columns([base]), base.game.name)
    if not (against or usual_goal([base.scoring], aims)):
        example = wording_of(base.scoring).goal_example
        raise InputError(
            f"{base.game.name} has no rivals to be fair to. Say what to aim at, as in --goal {example}.",
            key="goal",
        )
    trials = DEFAULT_TRIALS if trials is None else parse_count(trials, "trials", 1, MAX_TRIALS)
    games, seed = choose_games(games, DEFAULT_GAMES), choose_seed(seed)
    space, kept = (option_space if against else rule_space)(setting, vary), KeptFiles()
    opponent = setting.changed({"agents": [against]}).variant() if against else None
    plan = TuningPlan(
        vary={axis.key: _stored_axis(axis, kept) for axis in space.axes},
        limits=[str(limit) for limit in aims.limits],
        against=str(agent_in_copies(opponent.line_up[0], setting.game, kept)) if opponent else None,
        trials=trials,
        games=games,
    )
    record = describe_setting(setting, kept)
    record.has_objects |= bool(opponent and not is_restorable(opponent))
    require_free(out)
    with computing(where) as compute, ExitStack() as stack:
        study = StudyFile.of(record, base, seed, aims, compute.mode, plan)
        effort = ResumableSearch(setting, study, plan, compute, stack, out, kept)
        stored = tune_agent(space, against, effort) if against else tune_rules(space, aims.limits, effort)
    return _result(finished(stored, Aims(), compute.mode, report=True))


def finish_tuning(
    setting: Setting, files: RestoredFiles, study: StudyFile, plan: TuningPlan, folder: Path, compute: Compute
) -> StoredRun:
    """Go on with a search that was stopped before its finalists were chosen."""
    require_optuna()
    vary = {
        key: given if isinstance(given, str) else list(map(files.value, given))
        for key, given in plan.vary.items()
    }
    with ExitStack() as stack:
        trials = ResumableSearch(setting, study, plan, compute, stack)
        trials.take_folder(folder)
        if plan.against:
            return tune_agent(option_space(setting, vary), files.agent(plan.against), trials)
        return tune_rules(rule_space(setting, vary), list(map(read_limit, plan.limits)), trials)


def _stored_axis(axis: Axis, kept: KeptFiles) -> str | list[str]:
    return [value_text(choice, kept) for choice in axis.choices] or f"{axis.low!r}..{axis.high!r}"


def _result(run: Run) -> Result:
    """A run's seed is that of its games. A search's is the one that repeats the whole search."""
    data = run.summary()
    return Result(data | {"seed": data["search_seed"]}, run._lead[1:], run.folder, run.report, run._page)
