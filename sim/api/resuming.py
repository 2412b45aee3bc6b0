"""Continues whatever a folder was for: a run, a search, or a study of balance or of cards."""

from pathlib import Path
from typing import Unpack

from sim.api.answer import Result
from sim.api.balancing import finish_balance
from sim.api.computing import Where, computing, in_mode
from sim.api.judging import finish_cards
from sim.api.results import finished
from sim.api.tuning import finish_tuning
from sim.errors import InputError
from sim.experiments.aims import Aims
from sim.experiments.experiment import choose_games
from sim.experiments.tolerances import check_margin_in
from sim.runs.manifest import MANIFEST, STUDY, Manifest, read_manifest
from sim.runs.restore import Code
from sim.runs.runner import StoppingRule, all_games, resume_run
from sim.runs.study_file import BalancePlan, CardsPlan, read_study, restored_setting
from sim.studies.balance.lab import RUNS
from sim.studies.duel import MAX_DEALS, until_decided
from sim.studies.precision import until_precise


def resume(
    folder: str | Path,
    *,
    games: int | float | str | None = None,
    margin: float | None = None,
    trust_code: bool = False,
    report: bool = True,
    **where: Unpack[Where],
) -> Result:
    """Finish or repair a run or a study, or extend a run to `games` a variant. Runs the game's code.

    The answer is a `Run`, except for a study, where it is what `balance` or `cards` returns.
    """
    folder, total = Path(folder), None if games is None else choose_games(games, 0)
    aims = Aims.read(margin)
    code: Code = "copies" if trust_code else "originals"
    if not (folder / MANIFEST).exists() and (folder / STUDY).exists():
        return _resume_study(folder, total, margin, code, report, where)
    if not (folder / MANIFEST).exists() and (folder / RUNS).is_dir():
        raise InputError(
            f"{folder} has no {STUDY}, so what its study was asked is not known. Start the study again; "
            f"each folder under {RUNS}/ still opens as a run."
        )
    if (manifest := read_manifest(folder)).study.playtests:
        raise InputError(
            f"People played the games in {folder}. To play more: evenhand play GAME --web --out {folder}"
        )
    check_margin_in(manifest.variants[0].scoring.unit, aims.margin)
    with computing(in_mode(where, manifest.mode)) as compute:
        stored = resume_run(folder, total, compute, _stopping_rule, code)
    return finished(stored, aims, compute.mode, report, code)


def _resume_study(
    folder: Path, games: int | None, margin: float | None, code: Code, report: bool, where: Where
) -> Result:
    study = read_study(folder)
    if games is not None or margin not in (None, study.margin):
        raise InputError(
            "A study is finished as it was begun, since its size and margin decide what it plays. "
            "Leave out --games and --margin, or start a new one."
        )
    with (
        restored_setting(study.setting, folder, code) as (setting, files),
        computing(in_mode(where, study.mode)) as compute,
    ):
        if isinstance(study.plan, BalancePlan):
            return finish_balance(setting, study, study.plan, folder, compute, code)
        if isinstance(study.plan, CardsPlan):
            return finish_cards(setting, study, study.plan, folder, compute)
        stored = finish_tuning(setting, files, study, study.plan, folder, compute)
    return finished(stored, Aims(), compute.mode, report, code)


def _stopping_rule(manifest: Manifest) -> StoppingRule:
    if manifest.study.duel:
        if manifest.games > MAX_DEALS:
            raise InputError(f"A duel plays {MAX_DEALS:,} deals at most. Choose a lower --games.")
        return until_decided
    return until_precise if manifest.study.precision else all_games
