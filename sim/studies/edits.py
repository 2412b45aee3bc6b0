"""Which findings an edit of a game has fixed, broken or left, from a study before it and one after."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, TypeAdapter

from sim.analysis.estimates import Estimate, Verdict
from sim.errors import InputError
from sim.inputs.files import PLAYER_SUFFIX
from sim.runs.manifest import CARDS_FILE, FINDINGS_FILE, MANIFEST
from sim.runs.stored_json import read_stored
from sim.studies.cards.face_value import BARGAIN
from sim.studies.cards.findings import CardRow, CardStudy, read_findings
from sim.studies.cards.verdicts import beyond
from sim.studies.edited_inputs import EditedInput, edited_inputs
from sim.studies.league.findings import League

Outcome = Literal["broken", "fixed", "still a problem", "unclear", "new", "gone", "still fine"]
_WORST_FIRST = ("unfair", "undecided", "fair")
# Advice, and the ranking of the simulated players, are no findings about the game.
_LEFT_OUT = ("change", "deterrent", "players")
# Where an interval is for one self-taught player, it does not cover the luck of that training. Such figures
# must also differ by so many margins: for a card, and for a balance question. Assumed: see docs/cards.md.
CARD_SPREAD, QUESTION_SPREAD = 3, 1
# Two leagues may put different players first. Each stands for the best play, as this one did before leagues.
_BEST_PLAY = "learned.npz"
# The margin of a share, in a game whose own margin is in points.
_MARGIN_OF_A_SHARE = 0.05


@dataclass(frozen=True)
class Assessment:
    """What one study says about a question or a card."""

    verdict: Verdict
    text: str
    # For a card that is chosen or dealt.
    worth: Estimate | None = None


@dataclass(frozen=True)
class ChangedFigure:
    subject: str
    before: Assessment | None
    after: Assessment | None
    # Whether the game was edited, and a figure that a verdict rests on has moved by more than luck.
    is_shown: bool = False
    # How far a card's worth has moved; 0 where that may be luck.
    clear_move: float = 0.0

    @property
    def outcome(self) -> Outcome:
        if not (self.before and self.after):
            return "new" if self.after else "gone"
        outcomes: dict[tuple[str, str], Outcome] = {
            ("fair", "unfair"): "broken" if self.is_shown else "unclear",
            ("unfair", "fair"): "fixed" if self.is_shown else "unclear",
            ("unfair", "unfair"): "still a problem",
            ("fair", "fair"): "still fine",
        }
        return outcomes.get((self.before.verdict, self.after.verdict), "unclear")


@dataclass(frozen=True)
class _Figure:
    """One that a verdict rests on."""

    estimate: Estimate
    is_a_problem: bool
    # How far it may differ between two trainings of its player.
    spread: float = 0.0
    is_worth: bool = False

    @classmethod
    def of_fact(cls, holds: bool, is_a_problem: bool) -> "_Figure":
        return cls(Estimate(holds, holds, holds), is_a_problem)

    def clear_distance(self, other: "_Figure") -> float:
        gain, spread = beyond(other.estimate, self.estimate), max(self.spread, other.spread)
        return abs(gain.value) if gain.low > spread or gain.high < -spread else 0.0


# Two studies' figures can be compared only if they have the same key, which says who and what was measured.
_Figures = dict[tuple[object, ...], _Figure]


@dataclass(frozen=True)
class _Study:
    kind: Literal["balance", "cards"]
    game: str
    title: str
    margin: float
    assessments: dict[str, Assessment]
    figures: dict[str, _Figures]
    # These are known only of a card study. The unit is that of worth, or None for shares of the win.
    games_played: int = 0
    unit: str | None = None
    player: str = ""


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
    # Who played in each card study.
    players: tuple[str, str]
    changes: list[ChangedFigure]
    # None where the studies do not record it.
    inputs: list[EditedInput] | None

    @property
    def is_game_unedited(self) -> bool:
        return _is_game_unedited(self.inputs)


class _Finding(BaseModel):
    question: str
    verdict: Verdict
    headline: str
    # Not every question has these.
    about: str = ""
    estimate: Estimate | None = None
    unit: str | None = None
    cards: list[CardRow] = []
    by_player: dict[str, Estimate] = {}


class _Findings(BaseModel):
    game: str
    title: str
    margin: float
    findings: list[_Finding]
    league: League | None = None


def is_a_study(folder: str | Path) -> bool:
    """A finished one, of balance or of cards."""
    has_findings = any(Path(folder, name).is_file() for name in (FINDINGS_FILE, CARDS_FILE))
    return has_findings and not Path(folder, MANIFEST).is_file()


def compare_studies(first: Path, second: Path) -> Edit:
    """The games may differ in name, since an edit is often made in a copy."""
    before, after = _read(first), _read(second)
    if before.kind != after.kind:
        raise InputError("One of these is a balance study and the other a card study. Compare two of a kind.")
    subjects = dict.fromkeys([*after.assessments, *before.assessments])
    inputs = edited_inputs(first, second)
    changes = [_change(subject, before, after, _is_game_unedited(inputs)) for subject in subjects]
    return Edit(
        before.kind,
        (first, second),
        (before.game, after.game),
        after.title,
        (before.margin, after.margin),
        (before.games_played, after.games_played),
        (before.unit, after.unit),
        (before.player, after.player),
        changes,
        inputs,
    )


def _is_game_unedited(inputs: list[EditedInput] | None) -> bool:
    """Other players make no other game."""
    return inputs is not None and all(
        own.subject == "--agents" or own.subject.endswith(PLAYER_SUFFIX) for own in inputs
    )


def _change(subject: str, before: _Study, after: _Study, is_game_unedited: bool) -> ChangedFigure:
    assessments = before.assessments.get(subject), after.assessments.get(subject)
    if is_game_unedited:
        return ChangedFigure(subject, *assessments)
    old, new = before.figures.get(subject, {}), after.figures.get(subject, {})
    moves = [(old[key], new[key], old[key].clear_distance(new[key])) for key in old if key in new]
    # A problem has not been shown to come or go because some other figure has moved.
    has_a_problem = any(own.is_a_problem for own in (*old.values(), *new.values()))
    is_shown = any(
        move for was, now, move in moves if was.is_a_problem or now.is_a_problem or not has_a_problem
    )
    return ChangedFigure(
        subject, *assessments, is_shown, max((move for was, _, move in moves if was.is_worth), default=0.0)
    )


def _read(folder: Path) -> _Study:
    if not (path := folder / FINDINGS_FILE).is_file():
        return _of_cards(read_findings(folder))
    advice = "Restore it from a copy, or run the study again."
    study = read_stored(path, TypeAdapter(_Findings), advice, has_checksum=False)
    assessments: dict[str, Assessment] = {}
    figures: dict[str, _Figures] = {}
    for finding in sorted(study.findings, key=lambda own: _WORST_FIRST.index(own.verdict)):
        if finding.question not in _LEFT_OUT:
            assessments.setdefault(finding.question, Assessment(finding.verdict, finding.headline))
            figures[finding.question] = _figures_of_finding(finding, study) | figures.get(
                finding.question, {}
            )
    return _Study("balance", study.game, study.title, study.margin, assessments, figures)


def _figures_of_finding(finding: _Finding, study: _Findings) -> _Figures:
    is_a_problem = finding.verdict == "unfair"
    if finding.question == "components":
        return {(): _Figure.of_fact(is_a_problem, is_a_problem)}
    about = finding.about
    for member in study.league.top if study.league else ():
        about = about.replace(f" {member.name} ", f" {_BEST_PLAY} ")
    if finding.estimate is None:
        is_one_training = PLAYER_SUFFIX in finding.about and not (study.league and _BEST_PLAY in about)
        return {
            (row.name, *key): replace(figure, is_worth=False)
            for row in finding.cards
            for key, figure in _figures_of_card(row, about, study.margin * is_one_training).items()
        }
    has_own_unit = any(own.unit for own in study.findings)
    margin = _MARGIN_OF_A_SHARE if has_own_unit and not finding.unit else study.margin
    spread = QUESTION_SPREAD * margin * (PLAYER_SUFFIX in finding.about and not finding.by_player)
    # The strategy question is about whichever strategy does best, which an edit may well change.
    who = "" if finding.question == "strategy" else about
    return {(who, finding.unit): _Figure(finding.estimate, is_a_problem, spread)}


def _figures_of_card(row: CardRow, player: str, margin: float) -> _Figures:
    """`margin` is 0 where the figures need no allowance for the luck of a training."""
    spread = CARD_SPREAD * margin
    figures = {
        name: _Figure(estimate, row.is_a_problem, spread, is_worth=name == "worth")
        for name in ("worth", "early_worth", "barred_loss", "swing", "unanswered")
        if (estimate := getattr(row, name))
    }
    figures["is never on offer"] = _Figure.of_fact(row.reason == "never met", row.is_a_problem)
    # The card that a game is built around decides it at any size, so only its numbers can show a change.
    if row.value_for_price and (row.verdict == "strong" or row.reason in ("big", "staple", "dearer")):
        figures["is a bargain"] = _Figure.of_fact(row.value_for_price > BARGAIN, row.is_a_problem)
    return {(player, row.method, row.decision, name): figure for name, figure in figures.items()}


def _of_cards(study: CardStudy) -> _Study:
    assessments, figures = {}, {}
    player = _BEST_PLAY if study.league else study.player
    is_one_training = PLAYER_SUFFIX in study.player and not study.league
    for row in study.cards:
        name = f"{row.name} ({row.decision})" if row.sort == "option" else row.listed_name or row.name
        is_meant = row.fairness == "fair" and row.verdict != "fine"
        text = f"{row.verdict} but handed out" if is_meant else row.verdict
        assessments[name] = Assessment(row.fairness, text, row.worth)
        figures[name] = _figures_of_card(row, player, study.margin * is_one_training)
    return _Study(
        "cards",
        study.game,
        study.title,
        study.margin,
        assessments,
        figures,
        study.games,
        study.unit,
        player,
    )
