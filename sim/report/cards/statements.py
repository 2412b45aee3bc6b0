"""A card's verdict, and its fix, as statements."""

from typing import Any

from sim.analysis.estimates import Estimate
from sim.report import words
from sim.report.cards.gists import gist_of, loses_most_if_barred
from sim.report.cards.prices import title_of
from sim.report.cards.sentences import (
    ONLY_MODELLED,
    TONES,
    amount,
    cost,
    effect,
    guesses,
    or_identical,
    remark,
    share,
    signed,
)
from sim.report.statement import Statement
from sim.studies.cards.findings import CardRow, CardStudy, as_data
from sim.studies.cards.fixes import Fix
from sim.studies.cards.verdicts import FLAGS

_VERDICTS = {"strong": "too strong", "weak": "too weak", "undecided": "not yet decided"}


def card_statement(study: CardStudy, row: CardRow) -> Statement:
    """Only a flagged card has a gist, which is the one figure that tells most about it."""
    verdict = _VERDICTS.get(row.verdict, row.verdict)
    subject = _turned_up_name(row) if row.method == "turn-up" else f"The {row.sort} “{row.name}”"
    gists = [gist.text] if row.verdict in FLAGS and (gist := gist_of(study, row)) else []
    if row.swing or row.unanswered:
        evidence = _of_turning_up(study, row)
    elif row.worth:
        evidence = _of_worth(study, row, row.worth)
    elif row.verdict == "dead":
        gists = ["it is never on offer"]
        evidence = "It was never on offer, so it may cost more than anyone can pay."
    else:
        evidence = f"It was not measured. {remark(row)}."
    return Statement(
        "undecided" if row.is_modelled else TONES[row.verdict],
        f"{subject} is {verdict}",
        evidence,
        rests_on=guesses(row),
        gists=gists,
        nameless_claim=f"One {row.sort} is {verdict}",
        aside=f"The same goes for {words.few_of(row.identical_to)}." if row.identical_to else "",
        badge=row.verdict,
    )


def _turned_up_name(row: CardRow) -> str:
    """Such a card's name may be a single letter, so its kind is told too."""
    if not row.kind or row.kind in row.name:
        return words.capital(row.name)
    return f"The {'card' if row.kind == row.sheet else row.kind} “{row.name}”"


def _of_turning_up(study: CardStudy, row: CardRow) -> str:
    parts = []
    if row.swing:
        swing = f"swings its round by {words.amount(row.swing, study.score_unit)}"
        if row.typical_swing is not None:
            swing += f", where the others’ usual swing is {row.typical_swing:.2g}"
        parts.append(swing)
    if row.unanswered and row.unanswered.value >= 0.005:
        parts.append(f"goes unanswered {share(row.unanswered)} of the time")
    evidence = f"It {', and '.join(parts) or 'is nearly always answered'}."
    if row.decides and row.verdict == "strong":
        evidence += f" In {share(row.decides)} of its rounds, that changes who is ahead at the end."
    if row.is_modelled:
        evidence += f" {ONLY_MODELLED}"
    return evidence


def _of_worth(study: CardStudy, row: CardRow, worth: Estimate) -> str:
    twins = or_identical(row)
    if row.method == "deal":
        subject = f"a card of the sort “{row.name}”" if row.sort == "group" else row.name
        deed = f"Being dealt {subject}, and not another card,"
    else:
        taking = f"Choosing “{row.name}”" if row.sort == "option" else f"Taking {row.name}{twins}"
        deed = f"{taking} at the first chance, rather than never,"
    parts = [f"{deed} {effect(study, worth)}."]
    if (usual := row.typical_worth) is not None:
        for_its_cost = "" if row.cost is None else " for its cost"
        parts.append(f"The usual figure{for_its_cost} is {signed(usual, study.unit)}.")
    if row.early_worth and row.reason == "early":
        parts.append(
            f"In the first rounds it {effect(study, row.early_worth)}, where the usual figure is "
            f"{signed(row.typical_early or 0, study.unit)}."
        )
    if row.bound_loss and row.reason == "no plan":
        parts.append(f"The best plan that was found for it loses {amount(study, row.bound_loss)}.")
    if row.taken and row.method != "deal":
        parts.append(
            f"Of the players who could take it, {share(row.taken) if row.taken.value else 'none'} did."
        )
    if row.plans_gain:
        parts.append(f"But a strong plan would lose {amount(study, row.plans_gain)} without it.")
    if loss := row.adapted_loss:
        parts.append(f"A player who has learned to do without it{twins} still loses {amount(study, loss)}.")
    elif row.barred_loss and loses_most_if_barred(row):
        parts.append(f"A player who is barred from it{twins} loses {amount(study, row.barred_loss)}.")
    if row.swap_gain:
        parts.append(
            f"Taking it once, in place of an ordinary card beside it, {effect(study, row.swap_gain)}."
        )
    if crowding := row.crowding:
        parts.append(
            f"It is {'only' if crowding.is_crowded_out else 'not just'} crowded out: in a game without "
            f"{words.few_of(crowding.without)}, {share(crowding.taken)} of the players take it, and taking "
            f"it at the first chance {effect(study, crowding.worth)}."
        )
    if row.fair_cost:
        parts.append(f"Its fair cost is {cost(row.fair_cost)}.")
    if row.reason == "never better":
        parts.append("It did not help in any game, even with players who tried things at random.")
    return " ".join(parts)


def fix_statement(study: CardStudy, row: CardRow, fix: Fix) -> Statement:
    parts = []
    if fix.verdict == "fine":
        parts.append("The same players then find it fine, on fresh deals.")
    elif row.fair_cost:
        parts.append(f"Its fair cost is {cost(row.fair_cost)}.")
    if row.worth and fix.worth:
        was, now = (signed(own.value, study.unit) for own in (row.worth, fix.worth))
        parts.append(f"Its worth goes from {was} to {now}.")
    if fix.same_as:
        parts.append(f"But that makes it the same card as {fix.same_as}, so you may prefer to cut it.")
    parts.append("New players may judge otherwise, and --fix asks them.")
    verb = "Raise" if fix.new > fix.old else "Lower"
    claim = f"{verb} the {title_of(study, fix.column)} of “{row.name}” from {fix.old:g} to {fix.new:g}"
    return Statement(None, claim, " ".join(parts), badge="what to change")


def cards_data(study: CardStudy) -> dict[str, Any]:
    """The data of cards.json, which docs/cards.md describes."""
    data = as_data(study)
    for own, row in zip(data["cards"], study.cards, strict=True):
        statement = card_statement(study, row)
        own |= {"headline": statement.short, "sentence": statement.long}
    return data
