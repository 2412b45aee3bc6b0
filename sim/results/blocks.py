"""Reads a run's games as arrays, a block of deals at a time, so that no summary loads a whole run."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from sim.engine.outcomes import payoffs, side_scores, sides_of_seats, teams_of, win_shares
from sim.engine.variant import Variant
from sim.errors import InputError
from sim.runs.arrays import as_numpy
from sim.runs.manifest import PartRecord, VariantRecord
from sim.runs.stored import StoredRun

# A block of this many deals stays in the processor's cache.
BLOCK_DEALS = 16_384
# A baseline and a variant may each lie across two parts.
_PARTS_KEPT = 4


@dataclass(frozen=True)
class DealBlock:
    """Some games of one variant, in order. Text is held as its place in the reader's list for that column."""

    record: VariantRecord | Variant
    numbers: np.ndarray
    columns: dict[str, np.ndarray]

    @classmethod
    def of_rows(cls, variant: Variant, rows: np.ndarray, first: int) -> "DealBlock":
        """For games that are not stored."""
        families = {
            "win": win_shares(variant, rows)[0],
            "score": list(rows["score"].T),
            "team": list(teams_of(variant, rows).T),
        }
        columns = {
            f"{name}_{seat + 1}": own[seat]
            for name, own in families.items()
            for seat in range(variant.players)
        }
        return cls(variant, np.arange(first, first + len(rows)), columns)

    def by_seat(self, family: str) -> np.ndarray:
        """By [seat, game]."""
        return np.array([self.columns[f"{family}_{seat + 1}"] for seat in range(self.record.players)])

    @cached_property
    def wins(self) -> np.ndarray:
        return self.by_seat("win")

    @cached_property
    def sides(self) -> np.ndarray:
        """By [seat, game], the number of the seat's side."""
        if self.record.scoring.teams:
            return self.by_seat("team")
        own = sides_of_seats(self.record.scoring, self.record.players)
        return np.broadcast_to(own[:, None], self.wins.shape)

    @cached_property
    def scores(self) -> np.ndarray:
        """By [seat, game], the score of the seat's side."""
        return side_scores(self.record.scoring, self.by_seat("score").T.astype(float), self.sides.T).T

    @cached_property
    def payoffs(self) -> np.ndarray:
        """By [seat, game], from 0 for the worst to 1 for the best."""
        return payoffs(self.record.scoring, self.wins, lambda: self.scores)

    @cached_property
    def deals(self) -> np.ndarray:
        games_a_deal = self.record.games_a_deal
        return self.numbers if games_a_deal == 1 else self.numbers[self._deal_starts] // games_a_deal

    def sum_by_deal(self, values: np.ndarray) -> np.ndarray:
        """From [quantity, game] to [quantity, deal]."""
        return values if self.record.games_a_deal == 1 else np.add.reduceat(values, self._deal_starts, axis=1)

    def mean_by_deal(self, values: np.ndarray) -> np.ndarray:
        return self.sum_by_deal(values) / self.sum_by_deal(np.ones((1, len(self.numbers))))

    @cached_property
    def _deal_starts(self) -> np.ndarray:
        return np.flatnonzero(np.diff(self.numbers // self.record.games_a_deal, prepend=-1))


def by_group(values: np.ndarray, groups: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """From seats to their teams or roles: each one's mean, and whether it plays, by [group, game]."""
    games = np.arange(values.shape[1])
    sums, seats = np.zeros((2, count, len(games)))
    for own_values, own_groups in zip(values, groups, strict=True):
        sums[own_groups, games] += own_values
        seats[own_groups, games] += 1
    return sums / np.maximum(seats, 1), np.minimum(seats, 1)


class BlockReader:
    """Every block has the columns that its wins, sides and payoffs need, and those in `more`."""

    def __init__(self, run: StoredRun, more: Iterable[str] = ()) -> None:
        self.run, records = run, run.manifest.variants
        scorings = {record.scoring for record in records}
        families: set[str] = {"win", *(s.result_measure for s in scorings)}
        # Matchups of roles, and the summary of a side that plays alone, tell of scores in any game.
        families |= {"score" for s in scorings if s.roles or not s.has_rivals}
        # A game from before teams and roles may have a column of its own with such a name.
        families |= {"team" for s in scorings if s.teams} | {"role" for s in scorings if s.roles}
        own = [column.name for column in run.manifest.columns if column.family in families]
        self._names = list(dict.fromkeys([*own, *more]))
        self._text = [c.name for c in run.manifest.columns if c.type == "string" and c.name in self._names]
        self._texts: dict[str, int] = {}
        self._pieces: dict[int, list[tuple[int, int, int, int]]] = {}
        for number, part in enumerate(run.parts):
            offset = 0
            for index, start, stop in part.segments:
                self._pieces.setdefault(index, []).append((start, stop, number, offset))
                offset += stop - start
        for pieces in self._pieces.values():
            pieces.sort()
        self._decoded = lru_cache(_PARTS_KEPT)(lambda number: self._decode(run.parts[number]))

    @property
    def texts(self) -> list[str]:
        """What the numbers in a column of text stand for, except for teams and roles."""
        return list(self._texts)

    def blocks(self, index: int, deals: int | None = None, size: int = BLOCK_DEALS) -> Iterator[DealBlock]:
        """All of a variant's games, or those of its first `deals`."""
        pieces, games_a_deal = self._pieces.get(index), self.run.manifest.variants[index].games_a_deal
        if deals is None:
            deals = -(-pieces[-1][1] // games_a_deal) if pieces else 0
        for first in range(0, deals, size):
            if block := self.read(index, first, min(first + size, deals)):
                yield block

    def read(self, index: int, first_deal: int, stop_deal: int) -> DealBlock | None:
        """None where a partial run has none of these deals."""
        record, pieces = self.run.manifest.variants[index], self._pieces.get(index, [])
        low, high = first_deal * record.games_a_deal, stop_deal * record.games_a_deal
        numbers, slices = [], []
        for place in range(bisect_right(pieces, low, key=lambda piece: piece[1]), len(pieces)):
            start, stop, part, offset = pieces[place]
            if start >= high:
                break
            begin, end = max(start, low), min(stop, high)
            numbers.append(np.arange(begin, end))
            rows = slice(offset + begin - start, offset + end - start)
            slices.append({name: values[rows] for name, values in self._decoded(part).items()})
        if not slices:
            return None
        columns = {name: np.concatenate([own[name] for own in slices]) for name in self._names}
        for family, names in (("team", record.scoring.teams), ("role", record.scoring.roles)):
            if names:
                places = self._places_among(names)
                for name in (f"{family}_{seat + 1}" for seat in range(record.players)):
                    columns[name] = places[columns[name]]
        return DealBlock(record, np.concatenate(numbers), columns)

    def _places_among(self, names: Sequence[str]) -> np.ndarray:
        return np.array([names.index(text) if text in names else 0 for text in self._texts])

    def _decode(self, part: PartRecord) -> dict[str, np.ndarray]:
        try:
            with pq.ParquetFile(self.run.source_of(part), read_dictionary=self._text) as file:
                table = file.read(self._names, use_threads=False)
            if table.num_rows != part.rows:
                raise ValueError(f"{part.name} has {table.num_rows:,} rows, and not {part.rows:,}")
            return {name: np.concatenate([*map(self._array, table[name].chunks)]) for name in self._names}
        except (pa.ArrowException, KeyError, ValueError, OSError) as error:
            raise InputError(f"The run's games do not match its run.json: {error}") from None

    def _array(self, chunk: pa.Array) -> np.ndarray:
        """A null becomes NaN, or in a column of text any word: no variant reads a column that it lacks."""
        if not isinstance(chunk, pa.DictionaryArray):
            values = _as_numpy(chunk)
            return values.astype(float) if values.dtype == object else values
        places = [self._texts.setdefault(text, len(self._texts)) for text in chunk.dictionary.to_pylist()]
        indexes = _as_numpy(chunk.indices)
        return np.array(places or [0]).take(
            np.nan_to_num(indexes).astype(int) if chunk.null_count else indexes
        )


def _as_numpy(chunk: pa.Array) -> np.ndarray:
    """pyarrow's own way loads pandas, which takes longer than a small summary."""
    is_plain = not chunk.null_count and (pa.types.is_integer(chunk.type) or pa.types.is_floating(chunk.type))
    return as_numpy(chunk) if is_plain and len(chunk) else chunk.to_numpy(zero_copy_only=False)
