"""`cards --fix`: changes the worst cards, has new players judge the whole sheet, and goes on from there."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from sim.analysis.estimates import ZERO
from sim.inputs.syntax import parse_value
from sim.studies.cards.findings import CardRow, CardStudy, Correction, Edit, SideEffect
from sim.studies.cards.fixes import Fix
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
# A key of --set, and its value.
_Cell = tuple[str, float]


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
    search, budget = _Search(first), whole.budget
    while search.has_more_to_try and budget.left >= LEAST_SHARE * budget.size:
        edits, number = _with_edits(search.best.edits, search.wanted), len(search.trail)
        settings = {key: own.new for key, own in edits.items()}
        try:
            study = restudy(settings, number, later_step(whole, f"corrected {number}"))
        except OutOfTimeError:
            break
        search.take_in(_Sheet(edits, study, number))
    best = search.best
    left = [row.name for row in best.study.cards if row.is_a_problem]
    changed, studies = {own.card for own in best.edits.values()}, len(search.trail) - 1
    still_open = [row.name for row in best.study.cards if row.may_be and _key_of(row) in changed]
    return Correction(_side_effects(first, best), left, studies, best.number, still_open), best.edits


class _Search:
    """The sheets that have been judged, the best of them, and the changes to that which are tried next."""

    def __init__(self, first: CardStudy) -> None:
        self.best = _Sheet({}, first)
        self.trail = [self.best]
        # Whole sets of changes that did not improve the best sheet, and single changes that killed a card.
        self._refused, self._fatal = set[frozenset[_Cell]](), set[_Cell]()
        self.wanted = self._proposals(first)

    @property
    def has_more_to_try(self) -> bool:
        return bool(self.wanted) and _as_set(self.wanted) not in self._refused

    def take_in(self, tried: _Sheet) -> None:
        self.trail.append(tried)
        changed = {own.card for own in tried.edits.values()}
        before, after = _faults(self.best.study, changed), _faults(tried.study, changed)
        killed = _dead_in(tried.study) - _dead_in(self.best.study)
        fatal = {key: own for key, own in self.wanted.items() if own.card in killed}
        self._fatal |= _as_set(fatal)
        helped = {
            key: own
            for key, own in self.wanted.items()
            if key not in fatal and (not after.get(own.card) or after[own.card] < before.get(own.card, 0))
        }
        if helped == self.wanted and _net_change(before, after, changed | _flagged(self.trail)) < 0:
            self.best, following = tried, {}
            self._refused.clear()
        else:
            self._refused.add(_as_set(self.wanted))
            following = self._after_a_refusal(tried, helped, {own.card for own in fatal.values()})
        following, halfway = following or self._proposals(self.best.study), _halfway_back(self.trail)
        going_back = {own.card for own in halfway.values()}
        self.wanted = {key: own for key, own in following.items() if own.card not in going_back} | halfway

    def _after_a_refusal(self, tried: _Sheet, helped: dict[str, Edit], killed: set[str]) -> dict[str, Edit]:
        if killed:
            others = self._proposals(self.best.study)
            return helped | {key: own for key, own in others.items() if own.card in killed}
        if helped == self.wanted:
            # Together they did harm elsewhere, so the worse half is tried alone.
            cards = list(dict.fromkeys(own.card for own in helped.values()))
            helped = {key: own for key, own in helped.items() if own.card in cards[: len(cards) // 2]}
        if helped or not (further := self._proposals(tried.study)):
            return helped
        # The changes may have been too small, or have only made way for the next card that is too strong.
        return _with_edits(self.wanted, further)

    def _proposals(self, study: CardStudy) -> dict[str, Edit]:
        """The worst first. The dead wait while a chosen card is strong, which may be crowding them out."""
        rows = [row for row in study.cards if row.fix or row.second_fix]
        if any((row.verdict, row.method) == ("strong", "choice") for row in rows):
            rows = [row for row in rows if row.verdict != "dead"]
        faults, found = _faults(study), dict[str, Edit]()
        for row in sorted(rows, key=lambda own: -faults.get(_key_of(own), 0))[:MOST_A_ROUND]:
            ways = (_edits_of(row, fix) for fix in (row.fix, row.second_fix) if fix)
            found |= next((own for own in ways if not _as_set(own) & self._fatal), {})
        return found


def _edits_of(row: CardRow, fix: Fix) -> dict[str, Edit]:
    found = {}
    for key, _, value in (setting.rpartition("=") for setting in fix.settings):
        card = key.partition(".")[2].rpartition(".")[0] if row.identical_to else ""
        found[key] = Edit(card or _key_of(row), fix.column, fix.old, parse_value(value))
    return found


def _as_set(edits: Mapping[str, Edit]) -> frozenset[_Cell]:
    return frozenset((key, own.new) for key, own in edits.items())


def _dead_in(study: CardStudy) -> set[str]:
    """A change that leaves its card dead has only cut it from the game, however strong it was."""
    return {_key_of(row) for row in study.cards if row.verdict == "dead"}


def _key_of(row: CardRow) -> str:
    """A name that was made from a card's columns changes with them."""
    return row.listed_name or row.name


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
