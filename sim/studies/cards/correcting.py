"""`cards --fix`: changes the worst cards, has new players judge the whole sheet, and goes on from there."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from sim.analysis.estimates import ZERO
from sim.inputs.syntax import parse_value
from sim.studies.cards.findings import CardRow, CardStudy, Correction, Edit, SideEffect
from sim.studies.cards.verdicts import EARLY_MARGINS, FLAGS, is_poor
from sim.studies.playing.budget import OutOfTimeError
from sim.studies.playing.step import Step

# Of the whole budget: the first study's share, and each later one's. One that would get less is not begun.
FIRST_SHARE, LATER_SHARE, LEAST_SHARE = 0.28, 0.24, 0.15
MOST_A_ROUND = 8
# In margins: a card that is no further from the fair line adds nothing to a sheet's faults.
HARMLESS = 0.5
# In margins, and assumed: a card that is neither changed nor flagged counts only if it moves further.
NO_LUCK = 1.0

# Makes a whole study, with new players, of the game with these further settings. Its number counts from 1.
Restudy = Callable[[Mapping[str, object], int, Step], CardStudy]


@dataclass(frozen=True)
class _Sheet:
    """Some changes, by the key of --set that makes each, and the study that judged them."""

    edits: dict[str, Edit]
    study: CardStudy
    number: int = 0


def later_step(whole: Step, name: str) -> Step:
    return whole.step_with(name, whole.budget.part(LATER_SHARE * whole.budget.size))


def correct(first: CardStudy, restudy: Restudy, whole: Step) -> tuple[Correction, dict[str, Edit]]:
    """Also returns the changes that count, by their keys of --set."""
    best, budget, studies = _Sheet({}, first), whole.budget, 0
    wanted, refused = _proposals(first), set[frozenset[tuple[str, float]]]()
    trail = [best]
    while wanted and _as_set(wanted) not in refused and budget.left >= LEAST_SHARE * budget.size:
        edits, studies = _with_edits(best.edits, wanted), studies + 1
        step = later_step(whole, f"corrected {studies}")
        try:
            tried = _Sheet(
                edits, restudy({key: own.new for key, own in edits.items()}, studies, step), studies
            )
        except OutOfTimeError:
            break
        trail.append(tried)
        changed = {own.card for own in edits.values()}
        before, after = _faults(best.study, changed), _faults(tried.study, changed)
        helped = {
            key: own
            for key, own in wanted.items()
            if not after.get(own.card) or after[own.card] < before.get(own.card, 0)
        }
        if len(helped) == len(wanted) and _net_change(before, after, changed | _flagged(trail)) < 0:
            best, helped = tried, {}
        elif len(helped) == len(wanted):
            # Together they did harm elsewhere, so the worse half is tried alone.
            cards = list(dict.fromkeys(own.card for own in wanted.values()))
            helped = {key: own for key, own in wanted.items() if own.card in cards[: len(cards) // 2]}
        if best is tried:
            refused.clear()
        else:
            refused.add(_as_set(wanted))
            helped = helped or _going_further(wanted, tried.study)
        wanted = (helped or _proposals(best.study)) | _halfway_back(trail)
    left = [row.name for row in best.study.cards if row.is_a_problem]
    return Correction(_side_effects(first, best), left, studies, best.number), best.edits


def _as_set(edits: Mapping[str, Edit]) -> frozenset[tuple[str, float]]:
    return frozenset((key, own.new) for key, own in edits.items())


def _key_of(row: CardRow) -> str:
    """A name that was made from a card's columns changes with them."""
    return row.listed_name or row.name


def _proposals(study: CardStudy) -> dict[str, Edit]:
    """The worst first. The dead wait while a chosen card is strong, since that may be crowding them out."""
    rows = [row for row in study.cards if row.fix]
    if any((row.verdict, row.method) == ("strong", "choice") for row in rows):
        rows = [row for row in rows if row.verdict != "dead"]
    faults, found = _faults(study), dict[str, Edit]()
    for row in sorted(rows, key=lambda own: -faults.get(_key_of(own), 0))[:MOST_A_ROUND]:
        assert row.fix is not None
        for key, _, value in (setting.rpartition("=") for setting in row.fix.settings):
            card = key.partition(".")[2].rpartition(".")[0] if row.identical_to else ""
            found[key] = Edit(card or _key_of(row), row.fix.column, row.fix.old, parse_value(value))
    return found


def _going_further(refused: Mapping[str, Edit], study: CardStudy) -> dict[str, Edit]:
    """The changes may have been too small, or have only made way for the next card that is too strong."""
    further = _proposals(study)
    return _with_edits(refused, further) if further else {}


def _halfway_back(trail: Sequence[_Sheet]) -> dict[str, Edit]:
    """For each cell whose card has been both too strong and too poor, the number halfway between."""
    found, last = {}, trail[-1]
    for key, edit in last.edits.items():
        if not (side := _side_of(edit.card, last.study)):
            continue
        others = [
            own.edits[key].new if key in own.edits else edit.old
            for own in trail
            if _side_of(edit.card, own.study) == -side
        ]
        nearest = min(others, key=lambda other: abs(other - edit.new), default=edit.new)
        change = (nearest + edit.new) / 2 - edit.old
        new = edit.old + int(change) if isinstance(edit.new, int) else round(edit.old + change, 6)
        if new not in (nearest, edit.new):
            found[key] = replace(edit, new=type(edit.new)(new))
    return found


def _side_of(card: str, study: CardStudy) -> int:
    """1 if it is too strong, -1 if players do badly with it or never meet it, and otherwise 0."""
    row = next((own for own in study.cards if _key_of(own) == card), None)
    if row is None:
        return 0
    return -1 if is_poor(row.verdict, row.reason) else int(row.verdict == "strong")


def _with_edits(earlier: Mapping[str, Edit], later: Mapping[str, Edit]) -> dict[str, Edit]:
    """A cell that is changed twice keeps its first old number, and drops out if it is back at that."""
    edits = dict(earlier) | {key: replace(own, old=earlier.get(key, own).old) for key, own in later.items()}
    return {key: own for key, own in edits.items() if own.new != own.old}


def _faults(study: CardStudy, changed: Collection[str] = ()) -> dict[str, float]:
    """For each card that is flagged or may be, how far it is from the fair line, in margins."""

    def fault(row: CardRow) -> float:
        # A card that a change has made big is not big by design, and one that it has spoilt needs no skill.
        has_excuse = row.reason in ("big", "poor for this player") and _key_of(row) not in changed
        is_excused = has_excuse or row.reason == "no experiment"
        if row.verdict == "fine" or is_excused or (row.verdict in FLAGS and not row.is_a_problem):
            return 0.0
        if not row.worth or row.verdict == "dead" or "dead" in row.may_be:
            # How much a card loses that nobody takes does not matter.
            return float(not row.is_handed_out and (row.is_a_problem or "dead" in row.may_be))
        usual, usual_loss = row.typical_worth or 0, max(row.typical_loss or 0, 0)
        gaps = [
            row.worth.value - max(usual, 0),
            usual - row.worth.value,
            (row.barred_loss or ZERO).value - usual_loss,
        ]
        if row.early_worth and row.reason == "early":
            gaps.append((row.early_worth.value - max(row.typical_early or 0, 0)) / EARLY_MARGINS)
        return max(max(gaps) / study.margin - HARMLESS, 0)

    return {_key_of(row): fault(row) for row in study.cards if row.sort == "card"}


def _flagged(trail: Sequence[_Sheet]) -> set[str]:
    return {_key_of(row) for own in trail for row in own.study.cards if row.is_a_problem}


def _net_change(before: Mapping[str, float], after: Mapping[str, float], watched: Collection[str]) -> float:
    """In a long list, the luck of all the other cards' figures would add up to more than any change gains."""
    changes = {card: after.get(card, 0) - before.get(card, 0) for card in sorted({*before, *after})}
    return sum(own for card, own in changes.items() if card in watched or abs(own) > NO_LUCK)


def _side_effects(first: CardStudy, last: _Sheet) -> list[SideEffect]:
    """The cards that were not changed, and whose flag has come or gone."""
    changed, before = {own.card for own in last.edits.values()}, {_key_of(row): row for row in first.cards}
    return [
        SideEffect(row.name, was.verdict, row.verdict)
        for row in last.study.cards
        if (was := before.get(_key_of(row)))
        and _key_of(row) not in changed
        and was.verdict != row.verdict
        and (was.is_a_problem or row.is_a_problem)
    ]
