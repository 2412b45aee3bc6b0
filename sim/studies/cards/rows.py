"""Turns the results of the trials into a row for each card, the worst first."""

import itertools
from collections.abc import Iterator, Mapping
from typing import Any

from sim.analysis.estimates import ZERO
from sim.model.texts import text_of
from sim.studies.cards.findings import CardRow
from sim.studies.cards.listing import Listed
from sim.studies.cards.trials import TrialResults
from sim.studies.cards.verdicts import FLAGS, Judge, Judgement, excess

MOST_NAMED = 8
_RANKS = (*FLAGS, "of interest", "undecided", "fine", "not judged")


def worst_first(trials: TrialResults, judge: Judge) -> list[int]:
    def badness(place: int) -> tuple[int, bool, bool, float]:
        found, own = trials.judgements[place], trials.figures[place]
        subject, worth = judge.subjects[place], own.worth or ZERO
        is_poor = found.verdict in ("dead", "weak")
        is_harmless = is_poor and subject.is_handed_out
        is_a_summary = subject.is_a_group and found.verdict not in FLAGS
        rank = _RANKS.index("of interest" if is_harmless or is_a_summary else found.verdict)
        rank = rank if subject.method else _RANKS.index("not judged")
        above = excess(worth, found.typical).value
        if own.barred_loss:
            above = max(above, excess(own.barred_loss, found.typical_loss).value)
        # In a long list named options get few games, and would come first by luck alone.
        is_an_open_option = found.verdict == "undecided" and not subject.cards
        return rank, not subject.is_a_group, is_an_open_option, worth.value if is_poor else -above

    return sorted(trials.judgements, key=badness)


def flagged(trials: TrialResults, judge: Judge) -> list[int]:
    return [place for place in worst_first(trials, judge) if trials.judgements[place].verdict in FLAGS]


def rows_of(
    place: int, trials: TrialResults, judge: Judge, cards: Mapping[int, Listed], **more: Any
) -> Iterator[CardRow]:
    """One for each of the subject's names."""
    subject, found, tally = judge.subjects[place], trials.judgements[place], trials.tally
    profile, figures = judge.profiles[place], trials.figures[place]
    measure, typical = (
        ("swing", "typical_swing") if subject.method == "turn-up" else ("worth", "typical_worth")
    )
    others = [judge.subjects[own].name for own in (found.line.places if found.line else ()) if own != place]
    # A game that never notes the playing of a card has no share to show.
    is_any_taken = tally["round"].denominators[[own.method == subject.method for own in judge.subjects]].any()
    shared: dict[str, Any] = {
        "verdict": found.verdict,
        "reason": found.reason,
        "may_be": list(found.may_be),
        "sort": "group" if subject.is_a_group else "card" if subject.cards else "option",
        "method": subject.method,
        "decision": text_of(subject.decisions[0]) if subject.decisions else None,
        "is_handed_out": subject.is_handed_out,
        "met": tally["met"].share(place),
        "taken": tally["taken"].share(place) if subject.method == "choice" or is_any_taken else None,
        "round": tally["round"].value(place),
        measure: figures.worth if figures.is_random else None,
        typical: found.typical and found.typical.value,
        "early_worth": figures.early_worth if figures.is_random else None,
        "typical_early": found.typical_early and found.typical_early.value,
        "barred_loss": figures.barred_loss,
        "typical_loss": found.typical_loss and found.typical_loss.value,
        "swap_gain": figures.swap_gain,
        "is_tried_with_identical": subject.cards_in_a_trial > 1,
        "unanswered": tally["unanswered"].share(place),
        "decides": tally["decides"].share(place),
        "value_for_price": profile.value_for_price,
        "compared_with": others[:MOST_NAMED],
        "peers": len(others),
    }
    if subject.is_a_place:
        shared.update(sort="place", may_be=[])
        yield CardRow(name=text_of(subject.targets[0].names[0]), **shared)
        return
    if subject.is_a_group or not subject.cards:
        yield CardRow(name=subject.name, kind=subject.kind, **shared, **more)
        return
    for card in (cards[number] for number in subject.cards):
        twins = list(itertools.islice((name for name in subject.names if name != card.name), MOST_NAMED))
        own: dict[str, Any] = {
            "kind": card.kind,
            "sheet": card.sheet,
            "cost": card.cost,
            "sheet_row": card.sheet_row,
            "identical_to": twins,
            "listed_name": card.listed_name,
        }
        yield CardRow(name=card.name, **own, **shared, **more)


def holds(judgement: Judgement, weaker: Judgement) -> bool | None:
    """Weak and dead count as one: either way, the card is not worth having."""
    verdicts = {"weak" if own.verdict == "dead" else own.verdict for own in (judgement, weaker)}
    return None if "undecided" in verdicts else len(verdicts) == 1
