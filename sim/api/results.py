"""Stored runs: opening, comparing, and all that one can be asked."""

import os
import warnings
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.api.answer import Result
from sim.api.outputs import csv_target, page_target
from sim.api.replays import page_of_run, replay_path
from sim.engine.engine import Mode
from sim.errors import InputError
from sim.experiments.aims import Aims
from sim.inputs.syntax import parse_count
from sim.report import export, run_page
from sim.report.html import write_page
from sim.report.page import Block, Page
from sim.report.replay_page import replay_text, write_replay
from sim.report.tuning import tuning_data
from sim.results.charts import read_profile
from sim.results.run_summary import RunFacts, RunSummary, summarise_run
from sim.results.summary import aims_for
from sim.results.variant_summary import Group, VariantSummary
from sim.runs.events import SCHEMA
from sim.runs.folders import resume_command
from sim.runs.manifest import REPORT
from sim.runs.reproduce import WINNER_FILE, command_for, write_winner
from sim.runs.restore import Code
from sim.runs.stored import StoredRun
from sim.studies.replay import replay_stored

if TYPE_CHECKING:
    import pandas as pd


class Run(Result):
    """A run folder. Nothing is estimated until it is asked for."""

    folder: Path

    def __init__(self, stored: StoredRun, aims: Aims, code: Code = "none", mode: Mode | None = None) -> None:
        self._stored, self._code, self._mode = stored, code, mode or stored.manifest.mode
        self._aims = aims_for([stored], aims)
        self._facts, self.folder = RunFacts.of(stored), stored.folder
        self.report = page if (page := stored.folder / REPORT).exists() else None

    def _page(self) -> Page:
        summary = self._summary
        profile = read_profile(self._stored, summary.shown_index) if summary.variants else None
        return run_page.run_page(summary, profile, [])

    def __repr__(self) -> str:
        kind = "Partial run" if self.is_partial else "Run"
        return f"<{kind} of {run_page.subtitle(self._facts)}, in {self.folder}>"

    @property
    def is_partial(self) -> bool:
        """Whether the run was cut short, and `resume` has games left to play."""
        return self._stored.is_partial

    def games(self, columns: Sequence[str] | None = None, variant: str | None = None) -> "pd.DataFrame":
        """A row for each game, in order of variant and game."""
        import pandas as pd
        import pyarrow as pa

        stored, columns = self._stored, [columns] if isinstance(columns, str) else columns
        if self.is_partial:
            warnings.warn(f"The run is partial. To finish it: {resume_command(self.folder)}", stacklevel=2)
        indexes = range(len(stored.counts)) if variant is None else [stored.index_of(variant)]
        if not (tables := list(stored.tables(indexes, columns))):
            return pd.DataFrame(columns=columns or [column.name for column in stored.manifest.columns])
        return pa.concat_tables(tables).to_pandas()

    def events(self, variant: str | None = None) -> "pd.DataFrame":
        """A row for each thing that happened in the first games of each variant, in order."""
        import pyarrow as pa

        stored = self._stored
        if not stored.manifest.event_games:
            raise InputError(
                "This run holds no events. Play it again with --events 1000. A game that is written by hand "
                "must note its own: see noted_cards in docs/writing-a-game.md."
            )
        if self.is_partial:
            warnings.warn(f"The run is partial. To finish it: {resume_command(self.folder)}", stacklevel=2)
        indexes = range(len(stored.counts)) if variant is None else [stored.index_of(variant)]
        table = pa.Table.from_batches(
            [own for index in indexes for own in stored.event_batches(index)], SCHEMA
        )
        plain = [field.with_type(getattr(field.type, "value_type", field.type)) for field in table.schema]
        return table.cast(pa.schema(plain)).to_pandas()

    def variants(self) -> "pd.DataFrame":
        """A row for each variant, as `evenhand export` writes it."""
        import pandas as pd

        return pd.DataFrame(export.summary_rows(self._facts, self._summary.variants))

    def seats(self) -> "pd.DataFrame":
        """A row for each seat of each variant, with its win share and interval."""
        import pandas as pd

        return pd.DataFrame(
            {
                "variant": v.name,
                "players": v.players,
                "games": v.games,
                "partial": self.is_partial,
                "seat": s.seat,
                "agent": s.agent,
                "skill": s.skill,
            }
            | {key: name for key, name in (("team", s.team), ("role", s.role)) if name}
            | export.results_of(s)
            for v in self._summary.variants
            for s in v.seats
        )

    def teams(self) -> "pd.DataFrame":
        """A row for each team of each variant, with its win share and interval."""
        return self._groups("team", lambda variant: variant.teams)

    def roles(self) -> "pd.DataFrame":
        """A row for each role of each variant in which roles rotate."""
        return self._groups("role", lambda variant: variant.roles)

    def _groups(self, noun: str, groups_of: Callable[[VariantSummary], Sequence[Group]]) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(
            {"variant": variant.name, noun: group.name, "games": group.games, "partial": self.is_partial}
            | export.results_of(group)
            for variant in self._summary.variants
            for group in groups_of(variant)
        )

    def write_report(self, path: str | Path | None = None) -> Path:
        """Write report.html in the run folder, or a new file at `path`."""
        with page_target(path, self.folder / REPORT) as target:
            # Replays are written only below the page's folder; where they cannot be, the page lists commands.
            home = target.parent if os.access(self.folder, os.W_OK) else target
            page = page_of_run(self._stored, self._summary, home, self._code, self._mode)
            self.report = write_page(page, target)
        return self.report

    def export(
        self, path: str | Path | None = None, *, games: bool = False, decimal_comma: bool = False
    ) -> None:
        """Write the summary, or every game, as CSV: to a new file, or to standard output."""
        with csv_target(path) as target:
            if games:
                export.write_games(self._facts, self._stored.rows(), target, decimal_comma)
            else:
                export.write_summary(
                    export.summary_rows(self._facts, self._summary.variants), target, decimal_comma
                )

    def replay(
        self,
        game: int,
        variant: str | None = None,
        *,
        page: str | Path | None = None,
        trust_code: bool = False,
        jit: bool = True,
    ) -> Result:
        """Play a stored game again, check it against its row, and write its page. Runs the game's code."""
        index, game = self._stored.index_of(variant), parse_count(game, "game", 0, 2**62)
        mode = self._mode if jit else Mode.PYTHON
        with page_target(page, replay_path(self._stored, index, game)) as path:
            played = replay_stored(self._stored, index, game, "copies" if trust_code else "originals", mode)
            write_replay(played, path)
        data = {"game": game, "row": self._stored.row(index, game), "text": replay_text(played)}
        blocks = [replay_text(played, in_full=False) + "The replay matches the stored row."]
        return Result(data, blocks, report=path)

    @cached_property
    def _summary(self) -> RunSummary:
        return summarise_run(self._stored, self._aims)

    @cached_property
    def _lead(self) -> Sequence[Block]:  # type: ignore[override]
        path = self._winner_file()
        winner = [f"The winner, as an experiment: {path.as_posix()}"] if path else []
        return [run_page.subtitle(self._facts), *run_page.lead_blocks(self._summary), *winner]

    def _winner_file(self) -> Path | None:
        """The file of a search's winner, unless other aims have made another variant the winner."""
        is_as_searched = self._summary.tuning and self._aims == aims_for([self._stored], Aims())
        return path if is_as_searched and (path := self.folder / WINNER_FILE).exists() else None

    @property
    def _data(self) -> dict[str, Any]:  # type: ignore[override]
        manifest, summary = self._stored.manifest, self._summary
        data = {
            "game": manifest.game.name,
            "status": manifest.status,
            "seed": manifest.seed,
            "games": sum(self._stored.counts),
            "event_games": manifest.event_games,
            **manifest.input_notes.model_dump(),
            **aims_data(self._aims),
            "variants": [asdict(variant) for variant in summary.variants],
            "command": command_for(manifest, self.folder),
        }
        if summary.tuning:
            data |= tuning_data(summary.tuning, manifest.seed)
        if winner_file := self._winner_file():
            data["experiment"] = str(winner_file)
        contests = {"tournament": summary.tournament, "duel": summary.duel}
        return data | {name: asdict(contest) for name, contest in contests.items() if contest}


def aims_data(aims: Aims) -> dict[str, Any]:
    return {
        "margin": aims.margin,
        "target": aims.target and list(aims.target),
        "goal": aims.goal and str(aims.goal),
        "limits": list(map(str, aims.limits)),
    }


def finished(stored: StoredRun, aims: Aims, mode: Mode, report: bool, code: Code = "originals") -> Run:
    run = Run(stored, aims, code, mode)
    try:
        if stored.manifest.study.tuning:
            tuned = (run if aims == Aims() else Run(stored, Aims()))._summary.tuning
            write_winner(stored.folder, tuned.winning_variant if tuned else None)
        if report:
            run.write_report()
    except BaseException as error:
        error.add_note(f"All games are stored in {stored.folder}; `evenhand report` writes their report.")
        raise
    return run
