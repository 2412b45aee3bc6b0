"""A card's verdict and its fix in at most 25 words, with no interval."""

from sim.report import words
from sim.report.cards import sentences
from sim.report.titles import fitting, spaced
from sim.studies.cards.findings import CardRow, CardStudy
from sim.studies.cards.fixes import Fix

_VERDICTS = {"strong": "too strong", "weak": "too weak", "undecided": "not yet decided"}


def headline(study: CardStudy, row: CardRow, ending: str = "") -> str:
    """`ending` is a further sentence, which is kept before the card's own figure is."""
    verdict = _VERDICTS.get(row.verdict, row.verdict)
    claim = f"{_subject(row)} is {verdict}"
    wordings = [f"{claim}: {reason}." for reason in filter(None, [_reason(study, row)])]
    wordings += [f"{claim}.", f"One {row.sort} is {verdict}."]
    return fitting(*(f"{wording} {ending}".strip() for wording in wordings))


def fix_headline(row: CardRow, fix: Fix) -> str:
    verb = "Raise" if fix.new > fix.old else "Lower"
    return f"{verb} the {spaced(fix.column)} of “{spaced(row.name)}” from {fix.old:g} to {fix.new:g}."


def _subject(row: CardRow) -> str:
    if row.method == "turn-up":
        return spaced(sentences.turned_up_name(row))
    return f"The {row.sort} “{spaced(row.name)}”"


def _reason(study: CardStudy, row: CardRow) -> str:
    """The one figure that tells most about a flagged card."""
    if row.verdict == "dead":
        if row.unanswered:
            return f"it goes unanswered {sentences.share(row.unanswered)} of the time"
        if not row.worth:
            return "it is never on offer"
        return f"a player who is made to take it loses {_size(study, row.worth.value)}"
    if row.verdict not in ("strong", "weak"):
        return ""
    if row.swing and row.typical_swing:
        return f"it swings a round {row.swing.value / row.typical_swing:.1f} times as much as is usual"
    loss = row.adapted_loss or row.barred_loss
    if row.verdict == "strong" and loss and row.worth and loss.value > row.worth.value:
        return f"a player who may not take it loses {_size(study, loss.value)}"
    if not row.worth:
        return ""
    worth, usual = row.worth.value, row.typical_worth
    if usual is None:
        return f"getting it {'gains' if worth > 0 else 'costs'} a player {_size(study, worth)}"
    return (
        f"it is worth {_size(study, worth - usual)} {'more' if worth > usual else 'less'} than others like it"
    )


def _size(study: CardStudy, value: float) -> str:
    if study.unit:
        return f"{words.rough_number(abs(value))} {study.unit}"
    return f"{abs(value) * 100:.0f} percentage points of win chance"
