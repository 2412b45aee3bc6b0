"""What changed between two studies, in words."""

from collections import Counter
from dataclasses import asdict
from typing import Any, get_args

from sim.report import words
from sim.report.page import Block, Callout, Checklist, Heading, Page
from sim.report.titles import spaced
from sim.studies.edits import Change, Edit, Outcome

_TONES = {"broken": "unfair", "still a problem": "unfair", "fixed": "fair", "still fine": "fair"}
_MOST_NAMED = 40


def edit_page(edit: Edit) -> Page:
    counts, noun = (
        Counter(change.outcome for change in edit.changes),
        "card" if edit.kind == "cards" else "question",
    )
    outcomes = [outcome for outcome in get_args(Outcome) if counts[outcome]]
    tallies = ", ".join(f"{counts[outcome]:,} {outcome}" for outcome in outcomes)
    lead: list[Block] = [*_warnings(edit), f"Of {words.counted(len(edit.changes), noun)}: {tallies}."]
    for outcome in outcomes:
        changes = [change for change in edit.changes if change.outcome == outcome]
        lead.append(Heading(words.capital(outcome)))
        if outcome == "unclear":
            lead.append("One of the two studies could not decide these. A longer --budget may.")
        lead.append(Checklist([_line(change, edit) for change in changes[:_MOST_NAMED]]))
        lead += [f"… and {len(changes) - _MOST_NAMED:,} more; --json lists all."] * (
            len(changes) > _MOST_NAMED
        )
    before, after = (folder.as_posix() for folder in edit.folders)
    return Page(f"{words.capital(spaced(edit.games[1]))}: what changed", f"From {before} to {after}.", lead)


def _warnings(edit: Edit) -> list[Block]:
    texts = {
        "games": f"These studies are of {edit.games[0]} and of {edit.games[1]}.",
        "margins": "The studies have different margins, so a verdict may differ where the game does not.",
    }
    return [
        Callout("warning", "undecided", text)
        for name, text in texts.items()
        if len(set(getattr(edit, name))) > 1
    ]


def _line(change: Change, edit: Edit) -> Callout:
    before, after = (standing and standing.text for standing in (change.before, change.after))
    if edit.kind == "cards":
        both = f"was {before}, and is now {after}" if before != after else f"is still {after}"
        text = (
            f"{change.subject} {both if before and after else f'is {after}' if after else f'was {before}'}."
        )
    elif after and before and change.outcome != "still fine":
        text = f"Now: {after} Before: {before}"
    else:
        text = after or f"Before: {before}"
    is_a_new_problem = change.outcome == "new" and change.after and change.after.verdict == "unfair"
    tone = (
        "undecided"
        if change.outcome == "unclear"
        else "unfair"
        if is_a_new_problem
        else _TONES.get(change.outcome, "")
    )
    return Callout(change.outcome, tone, text)


def edit_data(edit: Edit) -> dict[str, Any]:
    changes = [{**asdict(change), "outcome": change.outcome} for change in edit.changes]
    return {"game": edit.games[1], "study": edit.kind, "changes": changes}
