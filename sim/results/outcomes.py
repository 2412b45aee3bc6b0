"""One pass over a variant's games, for the means and the counts that its summary is made of."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import cast

import numpy as np

from sim.analysis.differences import Comparison
from sim.analysis.estimates import Moments
from sim.analysis.totals import DealSums, Totals
from sim.engine.outcomes import SHARED
from sim.results.blocks import BLOCK_DEALS, BlockReader, DealBlock, by_group
from sim.results.matchups import Matchups
from sim.results.partners import Partnerships
from sim.results.yardsticks import Yardstick
from sim.runs.manifest import ColumnRecord, VariantRecord
from sim.runs.stored import StoredRun

# Each mean that is asked for by name, with the stored columns that it averages.
Averaged = Mapping[str, Sequence[ColumnRecord]]

_CELLS_A_BLOCK = 2_000_000


@dataclass
class Outcomes:
    record: VariantRecord
    games: int = 0
    moments: Moments = field(init=False)
    # For each family of quantities, such as "wins of teams", each one's place among the moments.
    places: dict[str, dict[str, int]] = field(default_factory=dict)
    endings: Counter[str] = field(default_factory=Counter)
    # For seats that play together: how the lost games ended.
    losses: Counter[str] = field(default_factory=Counter)
    # The games in which each team and each role has a seat.
    appearances: Counter[tuple[str, str]] = field(default_factory=Counter)
    # For each seat, the teams that it was in.
    teams_of_seats: dict[int, set[str]] = field(default_factory=dict)
    # Columns that hold something other than numbers in some game.
    unusable: set[str] = field(default_factory=set)
    matchups: Matchups | None = None
    partnerships: Partnerships | None = None
    # With the baseline, on the deals that both have played.
    paired: Comparison | None = None
    paired_games: int = 0
    # Whether every one of those deals went exactly as in the baseline.
    is_as_baseline: bool = True

    def present(self, family: str) -> dict[str, int]:
        """The places of those of a family that were in some game."""
        places = self.places.get(family, {})
        return {name: place for name, place in places.items() if self.moments.fewest_present([place]) > 0}

    def payoffs(self, among: str) -> Moments:
        """`among` is "seats", "teams" or "roles"."""
        return self.moments.part(list(self.present(f"payoffs of {among}").values()))

    def place(self, name: str) -> int:
        return self.places["game"][name]


def read_outcomes(
    run: StoredRun,
    indexes: Sequence[int] | None = None,
    averaged: Averaged | None = None,
    baseline: StoredRun | None = None,
    with_matchups: bool = False,
) -> dict[int, Outcomes]:
    """For each variant that has games. Each is paired with the first variant of any `baseline`."""
    averaged = averaged or {}
    reader = _reader(run, averaged)
    base = (
        _Baseline(reader if baseline is run else _reader(baseline, averaged), averaged) if baseline else None
    )
    most_roles = max(len(record.scoring.roles) for record in run.manifest.variants)
    # Roughly the numbers that are held for each game.
    width = 16 + len(averaged) + 4 * most_roles + (most_roles**2 if with_matchups else 0)
    size = min(BLOCK_DEALS, _CELLS_A_BLOCK // width)
    found = {}
    for index in range(len(run.counts)) if indexes is None else indexes:
        if run.counts[index]:
            found[index] = outcomes = _start(run, index, with_matchups)
            rival = None if baseline is run and index == 0 else base
            _fill(outcomes, reader, reader.blocks(index, size=size), averaged, rival)
    return found


def _reader(run: StoredRun, averaged: Averaged) -> BlockReader:
    known = {column.name for column in run.manifest.columns}
    own = [column.name for columns in averaged.values() for column in columns if column.name in known]
    return BlockReader(run, ["winner", "length", "ending", *own])


def _start(run: StoredRun, index: int, with_matchups: bool) -> Outcomes:
    record = run.manifest.variants[index]
    outcomes, scoring = Outcomes(record), record.scoring
    if with_matchups and scoring.rotates_roles and record.players > 1:
        outcomes.matchups = Matchups(Yardstick.of(record), run.manifest.game.lowest_wins)
    if scoring.sides == "seats" and record.players > 2:
        outcomes.partnerships = Partnerships(record.players)
    return outcomes


class _Baseline:
    """Many small variants meet the same deals of their baseline, so the last that were read are kept."""

    def __init__(self, reader: BlockReader, averaged: Averaged) -> None:
        self._reader, self._averaged = reader, averaged
        self._kept: dict[tuple[int, int], DealSums | None] = {}

    def sums(self, first_deal: int, stop_deal: int) -> DealSums | None:
        if (first_deal, stop_deal) not in self._kept:
            block = self._reader.read(0, first_deal, stop_deal)
            sums = None
            if block:
                unused = Outcomes(cast(VariantRecord, block.record))
                sums = _sums(unused, block, self._reader.texts, self._averaged)
            self._kept = {(first_deal, stop_deal): sums}
        return self._kept[first_deal, stop_deal]


def _fill(
    outcomes: Outcomes,
    reader: BlockReader,
    blocks: Iterator[DealBlock],
    averaged: Averaged,
    baseline: _Baseline | None,
) -> None:
    own, joint, base_size = Totals(), Totals(), 0
    for block in blocks:
        sums = _sums(outcomes, block, reader.texts, averaged)
        own.add(sums)
        _count(outcomes, block, reader.texts)
        if baseline and (before := baseline.sums(int(block.deals[0]), int(block.deals[-1]) + 1)):
            both, base_size = before.beside(sums), len(before.sums)
            joint.add(both)
            outcomes.paired_games += int(both.counts[len(before.counts)].sum())
            outcomes.is_as_baseline &= np.array_equal(both.sums[:base_size], both.sums[base_size:])
    outcomes.moments = own.moments()
    if joint.deals:
        outcomes.paired = Comparison(joint.moments(), base_size)


def _count(outcomes: Outcomes, block: DealBlock, texts: list[str]) -> None:
    def by_name(endings: np.ndarray) -> dict[str, int]:
        return {texts[place]: count for place, count in enumerate(np.bincount(endings).tolist()) if count}

    scoring, endings = block.record.scoring, block.columns["ending"]
    outcomes.games += len(block.numbers)
    outcomes.endings.update(by_name(endings))
    if not scoring.has_rivals:
        outcomes.losses.update(by_name(endings[block.wins[0] == 0]))
    for seat, teams in enumerate(block.sides if scoring.teams else ()):
        names = (scoring.teams[team] for team in np.flatnonzero(np.bincount(teams)))
        outcomes.teams_of_seats.setdefault(seat, set()).update(names)
    if outcomes.matchups:
        outcomes.matchups.add(block)
    if outcomes.partnerships:
        outcomes.partnerships.add(block.wins)


def _sums(outcomes: Outcomes, block: DealBlock, texts: list[str], averaged: Averaged) -> DealSums:
    """The block's quantities. Their places are noted in `outcomes`, and are the same for every block."""
    scoring, columns = block.record.scoring, block.columns
    values: list[np.ndarray] = []
    counts: list[np.ndarray] = [np.ones(len(block.numbers))]
    kinds: list[int] = []

    def note(family: str, name: str, value: np.ndarray, kind: int = 0) -> None:
        outcomes.places.setdefault(family, {})[name] = len(values)
        values.append(value)
        kinds.append(kind)

    def note_kind(has_it: np.ndarray) -> int:
        counts.append(has_it)
        return len(counts) - 1

    # Where the game is played to win, these two are one.
    played_for = f"{scoring.result_measure}s"
    measures = {"wins": block.wins, played_for: block.payoffs}
    for measure, by_seat in measures.items():
        for seat, value in enumerate(by_seat, 1):
            note(f"{measure} of seats", str(seat), value)
    for among, names in (("teams", scoring.teams), ("roles", scoring.roles if scoring.rotates_roles else ())):
        for measure, by_seat in measures.items() if names else ():
            means, present = by_group(by_seat, block.by_seat(among[:-1]), len(names))
            for name, value, plays in zip(names, means, present, strict=True):
                note(f"{measure} of {among}", name, value, note_kind(plays))
                if measure == "wins":
                    outcomes.appearances[among, name] += int(plays.sum())
    for among in ("seats", "teams", "roles"):
        outcomes.places[f"payoffs of {among}"] = outcomes.places.get(f"{played_for} of {among}", {})

    note("game", "ties", columns["winner"] == SHARED)
    note("game", "stalls", columns["ending"] == (texts.index("stalled") if "stalled" in texts else -1))
    note("game", "length", columns["length"])
    if scoring.all_may_lose:
        note("game", "all lose", block.wins.sum(axis=0) == 0)
    if not scoring.has_rivals:
        score, is_lost = block.scores.mean(axis=0), block.wins[0] == 0
        note("game", "score", score)
        note("game", "score when lost", score * is_lost, note_kind(is_lost))
    for name, stored in averaged.items():
        own = [columns[c.name] for c in stored if c.name in columns and (c.seat or 0) <= block.record.players]
        value = np.mean(own, axis=0) if len(own) > 1 else own[0] if own else np.array(np.nan)
        if not np.isfinite(value).all():
            outcomes.unusable.add(name)
            value = np.zeros(len(block.numbers))
        note("columns", name, value)
    sums, games = (block.sum_by_deal(np.array(rows, float)) for rows in (values, counts))
    return DealSums(block.deals, sums, games, np.array(kinds))
