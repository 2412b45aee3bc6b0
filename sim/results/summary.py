"""Who wins and how games end, for each variant of one run or of several, against the first."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sim.analysis.differences import (
    MEASURES,
    Difference,
    Outcomes,
    no_difference,
    paired_difference,
    unpaired_difference,
)
from sim.analysis.estimates import ALPHA, Estimate, Moments, Verdict, judge, mean_from_sums, share
from sim.analysis.seats import seat_gap
from sim.errors import InputError
from sim.experiments.margin import DEFAULT_MARGIN
from sim.results import queries
from sim.runs.manifest import Manifest, VariantRecord
from sim.runs.stored import StoredRun

# Where more games than this stall, level seats show nothing, since a stalled game is often a tie.
MOST_GAMES_STALL = 0.5


@dataclass(frozen=True)
class Seat:
    seat: int
    agent: str
    skill: str | None
    win_share: Estimate


@dataclass(frozen=True)
class VariantSummary:
    name: str
    players: int
    games: int
    # False when seats hold different agents or skills: the gap is then not the seats' doing alone.
    same_players: bool
    seats: list[Seat]
    gap: Estimate
    verdict: Verdict
    length: Estimate
    ties: Estimate
    stalls: Estimate
    endings: dict[str, Estimate]
    # By gap, from 1 for the fairest. Variants in which most games stall come last.
    rank: int = 1
    versus_baseline: Difference | None = None

    @property
    def mostly_stalls(self) -> bool:
        return self.stalls.value > MOST_GAMES_STALL

    @property
    def best(self) -> Seat:
        return max(self.seats, key=lambda seat: seat.win_share.value)

    @property
    def worst(self) -> Seat:
        return min(reversed(self.seats), key=lambda seat: seat.win_share.value)


def summarise(
    run: StoredRun, margin: float = DEFAULT_MARGIN, compare: bool = True, alpha: float = ALPHA
) -> list[VariantSummary]:
    """Variants that have no games yet are left out."""
    return summarise_runs([run], [""], margin, compare, alpha)


def summarise_runs(
    runs: Sequence[StoredRun],
    prefixes: Sequence[str],
    margin: float,
    compare: bool = True,
    alpha: float = ALPHA,
) -> list[VariantSummary]:
    """The first run's first variant is the baseline. Gaps and differences allow for their number."""
    for run in runs:
        if run.manifest.game.name != runs[0].manifest.game.name:
            raise InputError(
                f"{run.folder} holds another game than {runs[0].folder}. Compare runs of one game."
            )
    outcomes = [read_outcomes(run) for run in runs]
    count = sum(map(len, outcomes))
    summaries = []
    for position, (run, prefix, found) in enumerate(zip(runs, prefixes, outcomes, strict=True)):
        others = [index for index in found if (position, index) != (0, 0)]
        differences = {}
        if compare and others and 0 in outcomes[0]:
            differences = _differences(
                runs[0], outcomes[0][0], run, found, others, alpha / (MEASURES * (count - 1))
            )
        endings = queries.endings(run, list(found))
        for index, variant_outcomes in found.items():
            summary = _summary(
                run.manifest.variants[index], variant_outcomes, endings[index], margin, alpha / count
            )
            summaries.append(
                replace(summary, name=prefix + summary.name, versus_baseline=differences.get(index))
            )
    order = np.lexsort(([s.gap.value for s in summaries], [s.mostly_stalls for s in summaries]))
    ranks = np.argsort(order) + 1
    return [replace(summary, rank=int(rank)) for summary, rank in zip(summaries, ranks, strict=True)]


def judge_seats(gap: Estimate, margin: float, outcomes: Outcomes) -> Verdict:
    verdict = judge(gap, margin)
    return "undecided" if verdict == "fair" and outcomes.stalled > MOST_GAMES_STALL else verdict


def read_outcomes(run: StoredRun, indexes: Sequence[int] | None = None) -> dict[int, Outcomes]:
    seats = len(run.family("win"))
    tallies = queries.tally(run, _outcome_keys("", seats), indexes, ["length", "length::DOUBLE * length"])
    outcomes = {}
    for index, rows in tallies.items():
        columns = [*range(run.manifest.variants[index].players), seats, seats + 1]
        outcomes[index] = Outcomes(
            Moments.of(rows[:, columns], rows[:, -1]), rows[:, -3].sum(), rows[:, -2].sum()
        )
    return outcomes


def same_deals(first: Manifest, second: Manifest) -> bool:
    def dealer(manifest: Manifest) -> tuple[object, ...]:
        game = manifest.game
        return manifest.seed, game.name, game.rules_version, [file.sha256 for file in game.code]

    return dealer(first) == dealer(second)


def _outcome_keys(alias: str, seats: int) -> list[str]:
    wins = [f"{alias}win_{seat}" for seat in range(1, seats + 1)]
    return [*wins, f"{alias}winner = 0", f"{alias}ending = 'stalled'"]


def _summary(
    record: VariantRecord, outcomes: Outcomes, endings: dict[str, int], margin: float, gap_alpha: float
) -> VariantSummary:
    games, players = outcomes.moments.count, record.players
    skills: list[str | None] = [skill.label for skill in record.skills]
    skills = skills or [None] * players
    gap = seat_gap(outcomes.wins, gap_alpha)
    people = [
        (agent.model_dump(exclude={"label"}), record.skills and record.skills[seat].traits)
        for seat, agent in enumerate(record.agents)
    ]
    return VariantSummary(
        name=record.name,
        players=players,
        games=games,
        same_players=all(person == people[0] for person in people),
        seats=[
            Seat(s + 1, record.agents[s].label, skills[s], outcomes.wins.share(s)) for s in range(players)
        ],
        gap=gap,
        verdict=judge_seats(gap, margin, outcomes),
        length=mean_from_sums(
            outcomes.length_sum, outcomes.length_squares, games, (0, record.max_length), is_whole=True
        ),
        ties=share(outcomes.tied, games),
        stalls=share(outcomes.stalled, games),
        endings={name: share(count / games, games) for name, count in endings.items()},
    )


def _differences(
    base: StoredRun,
    base_outcomes: Outcomes,
    run: StoredRun,
    found: dict[int, Outcomes],
    others: list[int],
    alpha: float,
) -> dict[int, Difference]:
    baseline, seats = base.manifest.variants[0], len(run.family("win"))
    joined = {}
    if same_deals(base.manifest, run.manifest):
        keys = _outcome_keys("a.", baseline.players) + _outcome_keys("b.", seats)
        sums = ["b.length - a.length", "(b.length - a.length)::DOUBLE * (b.length - a.length)"]
        joined = queries.paired_tally(base, 0, run, others, keys, sums)
    differences = {}
    for index in others:
        record = run.manifest.variants[index]
        longest = max(record.max_length, baseline.max_length)
        if index not in joined:
            differences[index] = unpaired_difference(base_outcomes, found[index], longest, alpha)
            continue
        rows, start = joined[index], baseline.players + 2
        columns = [*range(start + record.players), start + seats, start + seats + 1]
        joint = Moments.of(rows[:, columns], rows[:, -1])
        lengths = (rows[:, -3].sum(), rows[:, -2].sum())
        if (
            record.plays_like(baseline)
            and np.array_equal(rows[:, :start], rows[:, columns[start:]])
            and not lengths[1]
        ):
            differences[index] = no_difference(joint.count)
        else:
            differences[index] = paired_difference(joint, baseline.players, lengths, longest, alpha)
    return differences
