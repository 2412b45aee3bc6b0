"""What each measure is called, and in which unit it is shown."""

from dataclasses import dataclass

from sim.analysis.estimates import Estimate
from sim.experiments.aims import GAPS, Aims, TargetRange
from sim.model.scoring import SHARE, Scoring, Unit
from sim.report import words
from sim.report.wording import wording_of
from sim.results.measures import is_a_share
from sim.results.yardsticks import Yardstick
from sim.runs.manifest import Manifest


@dataclass(frozen=True)
class Term:
    name: str
    unit: Unit
    # A gap between two shares is counted in points, and a share itself in per cent.
    is_gap: bool = False
    # A lead, which may be negative, is counted like a gap and shows its sign.
    is_signed: bool = False

    @property
    def scale(self) -> float:
        return words.scale_of(self.unit)

    @property
    def subject(self) -> str:
        """For a sentence."""
        names = {"length": "mean length", "ties": "share of ties", "stalls": "share of stalls"}
        return f"the gap of the {self.name}" if self.is_gap else f"the {names.get(self.name, self.name)}"

    @property
    def axis(self) -> str:
        return self._titled("points" if self.is_gap or self.is_signed else "%")

    @property
    def change_axis(self) -> str:
        return self._titled("points")

    def value(self, estimate: Estimate) -> str:
        if self.is_signed:
            return self.change(estimate)
        return (words.distance if self.is_gap else words.level)(estimate, self.unit)

    def plain(self, value: float) -> str:
        return (words.plain_distance if self.is_gap else words.plain_level)(value, self.unit).strip()

    def change(self, estimate: Estimate) -> str:
        return words.distance(estimate, self.unit, signed=True)

    def cell(self, estimate: Estimate | None, signed: bool = False) -> str:
        return words.figure(estimate, self.scale, signed=signed or self.is_signed) if estimate else ""

    def _titled(self, of_shares: str) -> str:
        unit = of_shares if self.unit.is_share else self.unit.name
        return words.capital(self.name) + (f" ({unit})" if unit else "")


def gap_term(among: str, unit: Unit) -> Term:
    return Term(f"best {among[:-1]} less worst", unit, is_gap=True)


def target_marks(target: TargetRange | None) -> list[tuple[float, str]]:
    return list(zip(target, ("Target, from", "Target, to"), strict=True)) if target else []


def result_term(scoring: Scoring) -> Term:
    """What a seat, a team or a role gets."""
    return Term(wording_of(scoring).result, scoring.unit)


def own_result_term(yardstick: Yardstick) -> Term:
    """What one contestant gets, among any others."""
    wording = wording_of(yardstick.scoring)
    return Term(wording.own_result, yardstick.unit, is_signed=wording.is_own_result_signed)


def even_marks(yardstick: Yardstick) -> list[tuple[float, str]]:
    """For a chart of contestants' own results."""
    label = wording_of(yardstick.scoring).even_mark
    return [(yardstick.even, label)] if label else []


@dataclass(frozen=True)
class Terms:
    """For one run, or for the first of several. `aims` has its margin, and its goal if there is any."""

    manifest: Manifest
    aims: Aims

    @property
    def scoring(self) -> Scoring:
        return self.manifest.variants[0].scoring

    @property
    def sides(self) -> str:
        return "teams" if any(record.scoring.teams for record in self.manifest.variants) else "seats"

    @property
    def margin(self) -> float:
        return self.aims.margin_for(self.scoring)

    @property
    def shown_measure(self) -> str:
        """The goal's, or where there is none the result of seats that play together."""
        return self.aims.goal.measure if self.aims.goal else self.scoring.result_measure

    def marks(self) -> list[tuple[float, str]]:
        """The lines to draw across a chart of the shown measure."""
        goal, target = self.aims.goal, self.aims.target
        if target and self.shown_measure == self.scoring.result_measure:
            return target_marks(target)
        if goal and not isinstance(goal.aim, str):
            return [(goal.aim, "Goal")]
        return [(self.margin, "Margin")] if self.shown_measure in GAPS else []

    def among(self, measure: str) -> str:
        """For a gap."""
        return self.sides if measure == "gap" else measure

    def of(self, measure: str) -> Term:
        game, scoring = self.manifest.game, self.scoring
        if measure in GAPS:
            return gap_term(self.among(measure), scoring.unit)
        win = result_term(scoring.by_wins).name
        if scoring.has_rivals:
            win += f" of {scoring.teams[0] if scoring.teams else 'seat 1'}"
        known = {
            "win": Term(win, SHARE),
            "length": Term("length", Unit(game.length_unit)),
            "ties": Term("ties", SHARE),
            "stalls": Term("stalls", SHARE),
            "score": Term("mean score", Unit(game.score_unit)),
        }
        is_share = is_a_share(measure, scoring, self.manifest.columns)
        return known.get(measure) or _Column(measure, SHARE if is_share else Unit(""))


class _Column(Term):
    """A column keeps its own spelling, since users type it."""

    @property
    def subject(self) -> str:
        return f"the mean of {self.name}"

    def _titled(self, of_shares: str) -> str:
        return self.name + (f" ({of_shares})" if self.unit.is_share else "")
