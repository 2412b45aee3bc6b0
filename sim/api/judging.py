"""Card studies: running one, and opening one that is stored."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from sim.api.answer import Result
from sim.api.computing import Where, computing
from sim.api.correcting import with_corrections
from sim.api.outputs import csv_target, page_target
from sim.errors import InputError, unknown
from sim.experiments.aims import Aims
from sim.experiments.experiment import choose_seed
from sim.experiments.setting import Setting, make_setting
from sim.experiments.tolerances import check_margin_in
from sim.inputs.shell import command_line
from sim.inputs.spelling import matching
from sim.inputs.syntax import Name
from sim.loading.registry import is_restorable
from sim.loading.scoring import RoleNames
from sim.model.game import Game
from sim.model.parameters import Values
from sim.report.cards.page import cards_page, terminal_blocks
from sim.report.cards.sheet import flat_rows, write_sheet
from sim.report.cards.statements import cards_data
from sim.report.html import write_page
from sim.report.replay_page import write_replay
from sim.results.playthrough import Playthrough
from sim.runs.compute import Compute
from sim.runs.folders import claim_folder, require_free, sole_writer
from sim.runs.kept_files import KeptFiles
from sim.runs.manifest import CARDS_FILE, REPORT
from sim.runs.reproduce import NO_COMMAND, setting_arguments
from sim.runs.study_file import CardsPlan, StudyFile, describe_setting, write_study
from sim.studies.cards import picking
from sim.studies.cards.correcting import FIRST_SHARE, later_step
from sim.studies.cards.findings import CardStudy, read_findings, write_findings
from sim.studies.cards.inquiry import Inquiry
from sim.studies.cards.listing import Columns, choose_columns, has_settable_cells, list_cards
from sim.studies.cards.study import has_cards, prepare_cards, study_cards
from sim.studies.league.findings import StudySize
from sim.studies.league.kept import kept_players, write_kept
from sim.studies.playing.budget import Budget, OutOfTimeError, read_budget, read_games, too_slow_for
from sim.studies.playing.resuming import saying_how_to_resume
from sim.studies.playing.step import Step
from sim.studies.training.coaching import PLAYERS

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_SECONDS = 295
# With --fix, a study that is given no budget takes so many times as long.
TIMES_FOR_FIXING = 3
# The part of the budget that is kept for the page.
WRITING_SECONDS = 4.0
FEWEST_GAMES = 1_000

# What a flag that may be repeated is given.
Texts = str | Sequence[str] | None


class CardTable(Result):
    """A finished card study."""

    folder: Path

    def __init__(self, study: CardStudy, folder: Path) -> None:
        page = folder / REPORT
        super().__init__(
            cards_data(study) | {"corrected": study.corrected and str(folder / study.corrected)},
            terminal_blocks(study),
            folder,
            page if page.exists() else None,
            lambda: cards_page(study, has_links=False),
        )
        self._study = study

    def __repr__(self) -> str:
        return f"<The cards of {self._study.game}, in {self.folder}>"

    def cards(self) -> "pd.DataFrame":
        """A row for each card and named option, the worst first."""
        import pandas as pd

        return pd.DataFrame(flat_rows(self._study))

    def export(self, path: str | Path | None = None, *, decimal_comma: bool = False) -> None:
        """Write CSV whose rows match the designer's own sheet: to a new file, or to standard output."""
        with csv_target(path) as target:
            write_sheet(self._study, target, decimal_comma)

    def write_report(self, path: str | Path | None = None) -> Path:
        """Write report.html in the study's folder, or a new file at `path`."""
        with page_target(path, self.folder / REPORT) as target:
            has_links = target.parent.resolve() == self.folder.resolve()
            self.report = write_page(cards_page(self._study, has_links), target)
        return self.report


def cards(
    game: Game | str | Path,
    *,
    quick: bool = False,
    budget: float | str | None = None,
    games: int | float | str | None = None,
    players: int | None = None,
    agents: Name | None = None,
    skills: str | None = None,
    skills_file: str | Path | None = None,
    roles: RoleNames = None,
    rules: Values | None = None,
    margin: float | None = None,
    kind: str | None = None,
    cost: str | None = None,
    decision: str | None = None,
    only: Texts = (),
    ignore: Texts = (),
    pair: Texts = (),
    fix: bool = False,
    keep: Texts = (),
    league: str | Path | None = None,
    seed: int | str | None = None,
    out: str | Path | None = None,
    **where: Unpack[Where],
) -> CardTable:
    """Judge each card by experiment, for `budget` seconds or with `games` games in all.

    With `fix`, it goes on to correct the sheet, and has new players judge that.
    """
    setting = make_setting(game, rules, players, agents, skills, skills_file, roles=roles)
    base, seed = setting.variant(), choose_seed(seed)
    _require_cards(setting)
    seconds = read_budget(DEFAULT_SECONDS if budget is None and not quick else budget, quick)
    seconds *= TIMES_FOR_FIXING if fix and budget is None else 1
    count, aims = read_games(games, budget, quick, FEWEST_GAMES), Aims.read(margin)
    check_margin_in(base.scoring.unit, aims.margin)
    columns, decision = choose_columns(base, kind, cost), _known_decision(base.game, decision)
    flags = ["--games", str(count)] if count else ["--budget", f"{seconds:.0f}s"]
    for flag, value in (("--kind", kind), ("--cost", cost), ("--decision", decision), ("--league", league)):
        flags += [flag, str(value)] if value else []
    given = {"only": only, "ignore": ignore, "pair": pair, "keep": keep}
    repeated = {
        flag: [own] if isinstance(own, str) else list(map(str, own or ())) for flag, own in given.items()
    }
    flags += [word for flag, texts in repeated.items() for text in texts for word in (f"--{flag}", text)]
    flags += [*["--fix"] * fix, *aims.flags(), "--seed", str(seed)]
    if fix and not has_settable_cells(base):
        raise InputError(
            f"{base.game.name} has no numbers on its cards that could be changed. Leave out --fix."
        )
    require_free(out)
    if league and setting.agents:
        raise InputError("A card study with --agents forms no league. Choose one of --agents and --league.")
    with computing(where) as compute:
        earlier_players = kept_players(league, base, compute.mode)
        arguments = ["evenhand", "cards", *setting_arguments(setting), *flags, *compute.mode.flags]
        plan = CardsPlan(
            seconds=seconds,
            total_games=count,
            kind=columns.kind,
            costs=list(columns.costs),
            decision=decision,
            fix=fix,
            **repeated,
            command=command_line(arguments) if is_restorable(base) else NO_COMMAND,
        )
        # Neither a mistake in a flag nor a game that cannot be played leaves a folder behind.
        _inquiry(setting, plan, aims.margin_for(base.scoring))
        compute.prepare([base])
        prepare_cards(setting, compute.mode)
        stored = StudyFile.of(
            describe_setting(setting, kept := KeptFiles()), base, seed, aims, compute.mode, plan
        )
        folder = claim_folder(out, f"{base.game.name}-cards", PLAYERS)
        kept.write(folder)
        write_kept(folder, earlier_players)
        write_study(folder, stored)
        return finish_cards(setting, stored, plan, folder, compute, is_prepared=True)


def finish_cards(
    setting: Setting,
    stored: StudyFile,
    plan: CardsPlan,
    folder: Path,
    compute: Compute,
    is_prepared: bool = False,
) -> CardTable:
    """A study that was cut short keeps its league, and measures again."""
    numbers = itertools.count(1)

    def keep_replay(played: Playthrough) -> str:
        link = f"replays/card-{next(numbers)}.html"
        write_replay(played, folder / link)
        return link

    with sole_writer(folder), saying_how_to_resume(folder, stored):
        if not (folder / CARDS_FILE).exists():
            if not is_prepared:
                prepare_cards(setting, compute.mode)
            inquiry = _inquiry(setting, plan, stored.margin)
            budget = Budget.of(max(plan.seconds - WRITING_SECONDS, plan.seconds / 2), plan.total_games)
            whole = Step(stored.seed, budget, compute)
            first = whole.step("first", FIRST_SHARE) if plan.fix else whole
            spare = partial(later_step, whole, "more games") if plan.fix else None
            try:
                study = study_cards(inquiry, folder, first, keep_replay, spare=spare)
            except OutOfTimeError:
                raise too_slow_for(setting.variant()) from None
            if not (study.cards or study.places):
                raise InputError(
                    f"No card, place or named option came up in {study.game}, so there is nothing to judge."
                )
            study = with_corrections(study, inquiry, folder, whole) if plan.fix else study
            write_findings(folder, cards_data(replace(study, command=plan.command)))
        compute.progress.begin("Writing the report")
        table = CardTable(read_findings(folder), folder)
        table.write_report()
    return table


def _inquiry(setting: Setting, plan: CardsPlan, margin: float) -> Inquiry:
    base, columns = setting.variant(), Columns(plan.kind, tuple(plan.costs))
    listed = list_cards(base, columns)
    left_out = picking.left_out(base, listed, plan.only, plan.ignore)
    judged = [card for card in listed if card.number not in left_out]
    return Inquiry(
        setting,
        margin,
        columns,
        StudySize(plan.seconds, plan.total_games),
        plan.decision,
        left_out,
        tuple(picking.named_pair(judged, text) for text in plan.pair),
        picking.kept(base, listed, plan.keep),
    )


def _require_cards(setting: Setting) -> None:
    if not has_cards(setting.game):
        raise InputError(
            f"{setting.game.name} has no cards, places or named options. Give a Script its list, as in "
            'cards="cards.csv"; a game that is written by hand declares noted_cards.'
        )
    if len(setting.agents) > 1 or len(setting.skills) > 1:
        raise InputError("A card study seats like players, so name one agent and one skill for all.")


def _known_decision(game: Game, decision: str | None) -> str | None:
    if decision is None:
        return None
    known = sorted(own.name for own in game.decisions)
    if not (alike := matching(decision, known)):
        raise unknown("decision", decision, known, f"in {game.name}")
    return alike[0]
