"""A folder of playtests: its games, their replays, and its comparison with simulated players."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from sim.api.answer import Result
from sim.api.computing import Where, computing, in_mode
from sim.api.outputs import page_target
from sim.api.results import Run
from sim.engine.engine import Mode
from sim.errors import InputError
from sim.experiments.aims import Aims
from sim.experiments.setting import Setting
from sim.inputs.shell import command_line
from sim.inputs.syntax import parse_count
from sim.report.html import write_page
from sim.report.page import Block, Page
from sim.report.playtests import PlaytestReport, cost_text, lead_blocks, marks_of, playtest_page, subtitle
from sim.report.replay_page import replay_text, write_replay
from sim.results.playtests import PlayedGame, estimate_of, pace_of, peoples_values, read_playtests
from sim.results.playthrough import Playthrough
from sim.runs.manifest import REPORT, read_manifest
from sim.runs.own_code import code_to_run
from sim.runs.playtests import choice_table, edits_between, playtests_of, rules_key, runs_in
from sim.runs.restore import Code, UntrustedCodeError
from sim.runs.stored import StoredRun, open_run
from sim.runs.study_file import FromPlaytests
from sim.studies.playing.budget import Budget, read_budget
from sim.studies.playtests.findings import FITTED_FILE, read_comparison, write_comparison
from sim.studies.playtests.fitting import FEWEST_GAMES
from sim.studies.playtests.study import DEFAULT_SECONDS, compare_with_simulated
from sim.studies.replay import replay_playtest

if TYPE_CHECKING:
    import pandas as pd

# The latest games get a page with the report, for as long as this lasts.
REPLAYS_SECONDS = 4.0


class Playtests(Run):
    """A run whose games people played."""

    def __init__(self, stored: StoredRun, aims: Aims) -> None:
        super().__init__(stored, aims, "originals")
        games = read_playtests(stored)
        if not games:
            raise InputError(
                f"No game is stored whole in {self.folder} yet. Start its table again to finish that."
            )
        others = {own: edits_between(stored.manifest, read_manifest(own)) for own in runs_in(self.folder)[1:]}
        comparison = read_comparison(self.folder, len(games))
        self._report = PlaytestReport(self.folder, stored.manifest, games, comparison, other_folders=others)

    def __repr__(self) -> str:
        return f"<Playtests of {subtitle(self._report)}, in {self.folder}>"

    def choices(self) -> "pd.DataFrame":
        """A row for each decision of each game, in order."""
        import pyarrow as pa

        return pa.concat_tables(choice_table(self._stored, part) for part in self._stored.parts).to_pandas()

    def fit(
        self, *, budget: float | str | None = None, trust_code: bool = False, **where: Unpack[Where]
    ) -> Path:
        """Compare people with simulated players, and return the fitted player's file. Runs the game's code.

        Without a `budget`, a comparison that is stored for these same games is kept.
        """
        self._settle_code(trust_code)
        report = self._report
        if not report.counted:
            raise InputError(
                "No game was played without undos, hints or open cards, so none can be compared."
            )
        if budget is not None or not report.comparison:
            seconds = DEFAULT_SECONDS if budget is None else read_budget(budget, quick=False)
            if not os.access(self.folder, os.W_OK):
                raise InputError(f"Cannot write in {self.folder}. Copy it to a folder of your own.")
            with computing(in_mode(where, self._mode)) as compute:
                comparison = compare_with_simulated(
                    self._stored, report.counted, self._code, seconds, compute.here
                )
            write_comparison(self.folder, comparison)
            self._report = report = replace(report, comparison=comparison)
        if not (report.comparison and report.comparison.fit):
            raise InputError("The people never had more than one option, so no player can be fitted to them.")
        return self.folder / FITTED_FILE

    def _settle_code(self, trust_code: bool) -> None:
        self._code: Code = "copies" if trust_code or self._code == "copies" else code_to_run(self._stored)

    def write_report(
        self,
        path: str | Path | None = None,
        *,
        budget: float | str | None = None,
        trust_code: bool = False,
        **where: Unpack[Where],
    ) -> Path:
        """It calls `fit` first. If that fails, the report says why, and gives the people's own figures."""
        read_budget(budget, quick=False)
        with page_target(path, self.folder / REPORT) as target:
            try:
                self.fit(budget=budget, trust_code=trust_code, **where)
            except InputError as error:
                self._report = replace(self._report, obstacle=str(error))
            replays = self._write_replays() if target.parent == self.folder else {}
            self.report = write_page(playtest_page(self._report, replays), target)
        return self.report

    def _write_replays(self) -> dict[object, str]:
        report, links = self._report, dict[object, str]()
        # The figures stand without replays, and `evenhand replay` says what is in the way.
        with suppress(InputError):
            for rank, choice in enumerate(report.comparison.costly_choices if report.comparison else (), 1):
                cost = cost_text(choice, report.manifest)
                subject = (
                    f"Seat {choice.seat} chose {choice.chosen}. That cost {cost}, against {choice.better}."
                )
                played = replace(
                    self._played(report.games[choice.playtest], self._mode),
                    subject=subject,
                    marked=(choice.step + 1,),
                )
                write_replay(played, self.folder / (link := f"replays/costly-{rank}.html"))
                links[choice] = link
            budget = Budget(REPLAYS_SECONDS)
            for game in reversed(report.games):
                if budget.left and not (self.folder / _page_of(game)).exists():
                    write_replay(self._played(game, self._mode), self.folder / _page_of(game))
        return links | {
            own.number: _page_of(own) for own in report.games if (self.folder / _page_of(own)).exists()
        }

    def _played(self, game: PlayedGame, mode: Mode) -> Playthrough:
        played = replay_playtest(self._stored, game, self._code, mode)
        return replace(played, subject=f"It was played with {marks_of(game)}." if game.is_marked else "")

    def replay(
        self,
        game: int,
        variant: str | None = None,
        *,
        page: str | Path | None = None,
        trust_code: bool = False,
        jit: bool = True,
    ) -> Result:
        """Without a `variant`, `game` counts all of the folder's games."""
        games = [
            own
            for own in self._report.games
            if variant is None or own.index == self._stored.index_of(variant)
        ]
        chosen = games[parse_count(game, "game", 0, len(games) - 1)]
        self._settle_code(trust_code)
        with page_target(page, self.folder / _page_of(chosen)) as path:
            played = self._played(chosen, self._mode if jit else Mode.PYTHON)
            write_replay(played, path)
        data = {"game": chosen.number, "row": chosen.row, "text": replay_text(played)}
        return Result(data, [replay_text(played, in_full=False) + played.subject], report=path)

    def _page(self) -> Page:
        return playtest_page(self._report, {})

    @property
    def _lead(self) -> Sequence[Block]:  # type: ignore[override]
        return [subtitle(self._report), *lead_blocks(self._report)]

    @property
    def _data(self) -> dict[str, Any]:  # type: ignore[override]
        report, comparison = self._report, self._report.comparison
        people = [
            {
                "players": players,
                "measure": measure[0],
                "seat": measure[1],
                "games": len(values),
                "people": asdict(estimate_of(measure, values)),
            }
            for (players, measure), values in peoples_values(report.counted).items()
        ]
        return {
            "game": report.manifest.game.name,
            "games": len(report.games),
            "marked_games": [game.number for game in report.games if game.is_marked],
            "results": people,
            "pace": (pace := pace_of(report.counted)) and asdict(pace),
            "comparison": comparison and asdict(comparison),
            "fitted_player": str(self.folder / FITTED_FILE) if comparison and comparison.fit else None,
        }


def _page_of(game: PlayedGame) -> str:
    return f"replays/game-{game.number}.html"


def fitted_to(home: str | Path, setting: Setting, where: Where) -> tuple[Path, FromPlaytests]:
    """The fitted player's file: for the games under these rules, or else under the last that were played.

    An edit that has too few games is passed over for one that has more.
    """
    key, runs = rules_key(setting), [open_run(own) for own in runs_in(Path(home)) or [Path(home)]]

    def suitability(run: StoredRun) -> tuple[int, bool]:
        has_these_rules = playtests_of(run.manifest).rules == key
        return min(sum(not game.is_marked for game in read_playtests(run)), FEWEST_GAMES), has_these_rules

    run = max(reversed(runs), key=suitability)
    folder, name = run.folder, setting.game.name
    if (other := run.manifest.game.name) != name:
        raise InputError(f"{folder} holds playtests of {other}, not {name}. Leave out --playtests.")
    playtests = Playtests(run, Aims())
    try:
        path = playtests.fit(**where)
    except InputError as error:
        text = f"No player can be fitted to {folder}. {error}"
        if isinstance(error, UntrustedCodeError):
            report = command_line(["evenhand", "report", folder.as_posix(), "--trust-code"])
            text += f" That flag goes with this command, which fits the player: {report}"
        raise InputError(text) from None
    games = read_playtests(run)
    pace = pace_of([game for game in games if not game.is_marked])
    comparison = read_comparison(folder, len(games))
    assert pace and comparison and comparison.fit
    seconds = pace.seconds_a_choice
    return path, FromPlaytests(
        games=pace.games,
        has_other_rules=playtests_of(run.manifest).rules != key,
        seconds=seconds.value,
        bounds=(seconds.low, seconds.high) if pace.games > 1 else None,
        is_vague=comparison.fit.is_vague,
        are_people_stronger=comparison.fit.are_people_stronger,
    )
