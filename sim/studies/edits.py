"""Which findings an edit of a game has fixed, broken or left, from a study before it and one after."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from sim.analysis.estimates import Estimate, Verdict
from sim.errors import InputError
from sim.runs.manifest import CARDS_FILE, FINDINGS_FILE, MANIFEST
from sim.studies.cards.findings import CardStudy, read_findings
from sim.studies.cards.verdicts import beyond
from sim.studies.edited_inputs import EditedInput, edited_inputs

Outcome = Literal["broken", "fixed", "still a problem", "unclear", "new", "gone", "still fine"]
_WORST_FIRST = ("unfair", "undecided", "fair")
# Advice, and the ranking of the simulated players, are no findings about the game.
_LEFT_OUT = ("change", "players")


@dataclass(frozen=True)
class Standing:
    """What one study says about a question or a card."""

    verdict: Verdict
    text: str
    # For a card that is chosen or dealt.
    worth: Estimate | None = None


@dataclass(frozen=True)
class Change:
    subject: str
    before: Standing | None
    after: Standing | None

    @property
    def clear_move(self) -> float:
        """How far a card's worth differs between the studies; 0 where that may be luck."""
        before, after = (standing and standing.worth for standing in (self.before, self.after))
        if not (before and after):
            return 0.0
        gain = beyond(after, before)
        return abs(gain.value) if gain.low > 0 or gain.high < 0 else 0.0

    @property
    def outcome(self) -> Outcome:
        if not (self.before and self.after):
            return "new" if self.after else "gone"
        outcomes: dict[tuple[str, str], Outcome] = {
            ("fair", "unfair"): "broken",
            ("unfair", "fair"): "fixed",
            ("unfair", "unfair"): "still a problem",
            ("fair", "fair"): "still fine",
        }
        return outcomes.get((self.before.verdict, self.after.verdict), "unclear")


@dataclass(frozen=True)
class _Study:
    kind: Literal["balance", "cards"]
    game: str
    title: str
    margin: float
    standings: dict[str, Standing]
    # These two are known only of a card study. The unit is that of worth, or None for shares of the win.
    games_played: int = 0
    unit: str | None = None


@dataclass(frozen=True)
class Edit:
    kind: Literal["balance", "cards"]
    folders: tuple[Path, Path]
    games: tuple[str, str]
    # That of the later game, if it declares one.
    title: str
    margins: tuple[float, float]
    games_played: tuple[int, int]
    units: tuple[str | None, str | None]
    changes: list[Change]
    # None where the studies do not record it.
    inputs: list[EditedInput] | None


class _Finding(BaseModel):
    question: str
    verdict: Verdict
    sentence: str
    # Older studies have none.
    headline: str = ""


class _Findings(BaseModel):
    game: str
    title: str = ""
    margin: float
    findings: list[_Finding]


def is_a_study(folder: str | Path) -> bool:
    """A finished one, of balance or of cards."""
    has_findings = any(Path(folder, name).is_file() for name in (FINDINGS_FILE, CARDS_FILE))
    return has_findings and not Path(folder, MANIFEST).is_file()


def compare_studies(first: Path, second: Path) -> Edit:
    """The games may differ in name, since an edit is often made in a copy."""
    before, after = _read(first), _read(second)
    if before.kind != after.kind:
        raise InputError("One of these is a balance study and the other a card study. Compare two of a kind.")
    subjects = dict.fromkeys([*after.standings, *before.standings])
    changes = [Change(own, before.standings.get(own), after.standings.get(own)) for own in subjects]
    return Edit(
        before.kind,
        (first, second),
        (before.game, after.game),
        after.title,
        (before.margin, after.margin),
        (before.games_played, after.games_played),
        (before.unit, after.unit),
        changes,
        edited_inputs(first, second),
    )


def _read(folder: Path) -> _Study:
    if not (path := folder / FINDINGS_FILE).is_file():
        return _of_cards(read_findings(folder))
    try:
        study = _Findings.model_validate_json(path.read_bytes())
    except ValidationError:
        raise InputError(f"{path} is damaged. Restore it from a copy, or run the study again.") from None
    standings: dict[str, Standing] = {}
    for finding in sorted(study.findings, key=lambda own: _WORST_FIRST.index(own.verdict)):
        if finding.question not in _LEFT_OUT:
            standings.setdefault(
                finding.question, Standing(finding.verdict, finding.headline or finding.sentence)
            )
    return _Study("balance", study.game, study.title, study.margin, standings)


def _of_cards(study: CardStudy) -> _Study:
    standings = {}
    for row in study.cards:
        verdict: Verdict = (
            "unfair" if row.is_a_problem else "undecided" if row.verdict == "undecided" else "fair"
        )
        name = f"{row.name} ({row.decision})" if row.sort == "option" else row.name
        is_meant = verdict == "fair" and row.verdict != "fine"
        text = f"{row.verdict} but handed out" if is_meant else row.verdict
        standings[name] = Standing(verdict, text, row.worth)
    return _Study("cards", study.game, study.title, study.margin, standings, study.games, study.unit)
