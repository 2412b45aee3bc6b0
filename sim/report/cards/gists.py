"""The one figure that tells most about a flagged card. Its headline gives it, and its picture draws it."""

from collections.abc import Callable
from dataclasses import dataclass

from sim.analysis.estimates import Estimate
from sim.report import words
from sim.report.cards import sentences
from sim.studies.cards.findings import CardRow, CardStudy

_POINTS = "percentage points of win chance"


@dataclass(frozen=True)
class Gist:
    text: str
    # What the figure measures, the same for any card that has it, and its factor for showing.
    axis: str
    of: Callable[[CardRow], Estimate | None]
    scale: float


def gist_of(study: CardStudy, row: CardRow) -> Gist | None:
    if row.verdict == "dead" and row.unanswered:
        text = f"it goes unanswered {sentences.share(row.unanswered)} of the time"
        return Gist(text, "Unanswered (%)", lambda own: own.unanswered, 100)
    if ratio := _times_the_usual_swing(row):
        text = f"it swings a round {ratio.value:.1f} times as much as is usual"
        return Gist(text, "Swing (times the usual)", _times_the_usual_swing, 1)
    return _of_worth(study, row, row.worth) if row.worth else None


def _of_worth(study: CardStudy, row: CardRow, worth: Estimate) -> Gist:
    def gist(text: str, measure: str, of: Callable[[CardRow], Estimate | None]) -> Gist:
        value = abs((of(row) or worth).value)
        size = f"{words.rough_number(value)} {study.unit}" if study.unit else f"{value * 100:.0f} {_POINTS}"
        axis = f"{measure} ({study.unit or _POINTS})"
        return Gist(text.replace("{}", size), axis, of, sentences.scale_of(study))

    if row.reason == "early":
        return gist(
            "drawn early, it is worth {} more than is usual", "Early worth above the usual", _early_lead
        )
    if loses_most_if_barred(row):
        text = f"a player who may not take it{sentences.or_identical(row)} loses {{}}"
        return gist(text, "Loss if barred", _barred_loss)
    if row.bound_loss and row.reason == "no plan":
        return gist("even the best plan found that must use it loses {}", "Loss if used", _least_loss)
    if row.verdict == "dead":
        return gist("a player who is made to take it loses {}", "Worth", lambda own: own.worth)
    if lead := _lead(row):
        more, for_its_cost = "more" if lead.value > 0 else "less", "" if row.cost is None else " for its cost"
        return gist(f"it is worth {{}} {more} than is usual{for_its_cost}", "Worth above the usual", _lead)
    verb = "gains" if worth.value > 0 else "costs"
    return gist(f"getting it {verb} a player {{}}", "Worth", lambda own: own.worth)


def loses_most_if_barred(row: CardRow) -> bool:
    loss = _barred_loss(row)
    return bool(row.verdict == "strong" and loss and row.worth and loss.value > row.worth.value)


def _barred_loss(row: CardRow) -> Estimate | None:
    return row.adapted_loss or row.barred_loss


def _least_loss(row: CardRow) -> Estimate | None:
    """Of the best plan that is bound to use it, and of a player who is just made to take it."""
    if not (row.bound_loss and row.worth):
        return None
    return min(row.bound_loss, row.worth.scaled(-1), key=lambda loss: loss.value)


def _lead(row: CardRow) -> Estimate | None:
    return row.worth.shifted(-row.typical_worth) if row.worth and row.typical_worth is not None else None


def _early_lead(row: CardRow) -> Estimate | None:
    return row.early_worth.shifted(-(row.typical_early or 0)) if row.early_worth else None


def _times_the_usual_swing(row: CardRow) -> Estimate | None:
    return row.swing.scaled(1 / row.typical_swing) if row.swing and row.typical_swing else None
