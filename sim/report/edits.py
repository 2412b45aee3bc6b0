"""What changed between two studies, in words."""

import re
from collections import Counter
from dataclasses import asdict
from typing import Any, get_args

from sim.report import words
from sim.report.cards.sentences import signed
from sim.report.page import Block, Callout, Checklist, Heading, Page, left_out
from sim.report.titles import game_title
from sim.studies.edited_inputs import EditedInput
from sim.studies.edits import ChangedFigure, Edit, Outcome

_TONES = {
    "broken": "unfair",
    "still a problem": "unfair",
    "unclear": "undecided",
    "fixed": "fair",
    "still fine": "fair",
}
_MOST_NAMED = 40
_MOST_EDITS = 8
_LONGEST_VALUE = 60
# Studies differ too much in size if one has more than so many times the other's games.
_UNLIKE_SIZES = 2


def edit_page(edit: Edit) -> Page:
    counts, noun = (
        Counter(change.outcome for change in edit.changes),
        "card" if edit.kind == "cards" else "question",
    )
    outcomes = [outcome for outcome in get_args(Outcome) if counts[outcome]]
    tallies = ", ".join(f"{counts[outcome]:,} {outcome}" for outcome in outcomes)
    lead = [*_warnings(edit), *_edited(edit.inputs)]
    lead += [f"Of {words.counted(len(edit.changes), noun)}: {tallies}.", *_moved(edit)]
    for outcome in outcomes:
        changes = [change for change in edit.changes if change.outcome == outcome]
        changes.sort(key=lambda change: -change.clear_move)
        lead.append(Heading(words.capital(outcome)))
        if outcome == "unclear":
            lead.append(_why_unclear(edit))
        lead.append(Checklist([_line(change, edit) for change in changes[:_MOST_NAMED]]))
        lead += left_out(len(changes) - _MOST_NAMED)
    before, after = (folder.as_posix() for folder in edit.folders)
    return Page(f"{game_title(edit.games[1], edit.title)}: what changed", f"From {before} to {after}.", lead)


def _why_unclear(edit: Edit) -> str:
    if edit.is_game_unedited:
        return "The game was not edited, so nothing was fixed or broken. These are not settled."
    return (
        "One of the studies could not decide these, or their figures differ by no more than luck or another "
        "player could explain. A longer --budget may tell."
    )


def _warnings(edit: Edit) -> list[Block]:
    texts = {
        "games": f"These studies are of {edit.games[0]} and of {edit.games[1]}.",
        "margins": "The studies have different margins, so a verdict may differ where the game does not.",
        "players": "The studies had different players, so no difference can be put down to an edit.",
    }
    warnings = [text for name, text in texts.items() if len(set(getattr(edit, name))) > 1]
    if max(edit.games_played) > _UNLIKE_SIZES * min(edit.games_played):
        before, after = edit.games_played
        warnings.append(
            f"The studies played {before:,} and {after:,} games. The smaller one decides fewer cards, and "
            "may have a weaker player. Give both the same --budget."
        )
    return [Callout("warning", "undecided", text) for text in warnings]


def _edited(inputs: list[EditedInput] | None) -> list[Block]:
    if inputs is None:
        return []
    if not inputs:
        return ["Both studies record the same rules, files and players."]
    sentences = [_edited_text(edited) for edited in inputs[:_MOST_EDITS]]
    sentences += left_out(len(inputs) - _MOST_EDITS)
    return [Callout("edited", "", " ".join(sentences))]


def _edited_text(edited: EditedInput) -> str:
    subject = edited.subject
    if edited.kind == "file":
        is_renamed = edited.before != edited.after
        return f"{edited.after} differs from {edited.before}." if is_renamed else f"{subject} was edited."
    if edited.kind == "card":
        return f"{subject} was {'added' if edited.after else 'removed'}."
    missing = "blank" if edited.kind == "cell" else "not set"
    before, after = (missing if text is None else _quoted(text) for text in (edited.before, edited.after))
    name = f"{subject}’s “{edited.column}”" if edited.kind == "cell" else f"“{subject}”"
    return f"{name} was {before}, and is now {after}."


def _quoted(value: str) -> str:
    """A number needs no quotation marks, and a card's whole text would bury the other edits."""
    if re.fullmatch(r"[-+−]?[\d.,]+", value):
        return value
    text = " ".join(value.split())
    return f"“{text[:_LONGEST_VALUE]}{'…' if text[_LONGEST_VALUE:] else ''}”"


def _moved(edit: Edit) -> list[Block]:
    """An edit may move a card's worth a long way, though no verdict is yet sure."""
    if not any(_worths(change, edit) for change in edit.changes):
        return []
    if not (moved := [change for change in edit.changes if change.clear_move]):
        return ["No card’s worth has clearly moved."]
    moved.sort(key=lambda change: -change.clear_move)
    named = words.few_of([f"{change.subject} ({_worths(change, edit)})" for change in moved])
    unit = edit.units[1] or "percentage points of win chance"
    detail = f"Worth is in {unit}."
    return [Callout("moved", "notable", f"Worth has clearly moved for {named}.", detail)]


def _worths(change: ChangedFigure, edit: Edit) -> str:
    """Such as "from −10.1 to −4.1". Empty unless both studies measured it, in the same unit."""
    before, after = (standing and standing.worth for standing in (change.before, change.after))
    if not (before and after) or len(set(edit.units)) > 1:
        return ""
    return f"from {signed(before.value, edit.units[0])} to {signed(after.value, edit.units[0])}"


def _line(change: ChangedFigure, edit: Edit) -> Callout:
    is_a_new_problem = change.outcome == "new" and change.after and change.after.verdict == "unfair"
    tone = "unfair" if is_a_new_problem else _TONES.get(change.outcome, "")
    text = _card_text(change) if edit.kind == "cards" else _question_text(change)
    # Where another figure shows the change, a worth that has not moved would only confuse.
    if (worths := _worths(change, edit)) and (change.clear_move or not change.is_shown):
        text += f" Its worth went {worths}{'' if change.clear_move else ', which may be luck'}."
    return Callout(change.outcome, tone, text)


def _card_text(change: ChangedFigure) -> str:
    name, before, after = change.subject, change.before, change.after
    if before and after:
        if before.text == after.text:
            return f"{name} is still {after.text}."
        if change.is_shown:
            return f"{name} was {before.text}, and is now {after.text}."
        return f"{name} is {before.text} in the first study, and {after.text} in the second."
    return f"{name} is {after.text}." if after else f"{name} was {before and before.text}."


def _question_text(change: ChangedFigure) -> str:
    before, after = change.before, change.after
    if before and after and before.text != after.text and change.outcome != "still fine":
        if change.is_shown:
            return f"Now: {after.text} Before: {before.text}"
        return f"Second study: {after.text} First study: {before.text}"
    return after.text if after else f"Before: {before and before.text}"


def edit_data(edit: Edit) -> dict[str, Any]:
    changes = [{**asdict(change), "outcome": change.outcome} for change in edit.changes]
    edits = None if edit.inputs is None else [asdict(edited) for edited in edit.inputs]
    return {"game": edit.games[1], "study": edit.kind, "changes": changes, "edits": edits}
