"""Gives more games to the findings that are undecided, and reckons what would settle the rest."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from sim.studies.balance.claims import Claim, Measure
from sim.studies.balance.findings import Finding
from sim.studies.balance.lab import MOST_GAMES, Lab
from sim.studies.playing.budget import OutOfTimeError
from sim.studies.playing.step import to_two_figures

# So many times the bare need are played, since the estimate will move.
SPARE = 2.0
# An estimate that is nearer to its limit than this part of its interval says little of the true distance.
NEAREST = 0.25
# A second look with less growth than this would hardly narrow an interval.
LEAST_GROWTH = 1.5


@dataclass(frozen=True)
class Need:
    """What would probably settle a finding, if its estimate holds."""

    games: int
    # For the further games of its whole run. None in a study that leaves the clock out.
    seconds: float | None
    # Whether the estimate is so near its limit that it could take any number more.
    is_least: bool


def look_again(lab: Lab, findings: Sequence[Finding]) -> bool:
    """Play on the runs of undecided findings, the cheapest first. Returns whether any grew."""
    wanted: dict[str, int] = {}
    for _, name, claim in _open_claims(lab, findings):
        wanted[name] = min(max(wanted.get(name, 0), _games_needed(claim)), MOST_GAMES)
    costs, has_grown = {name: _seconds_a_game(lab, name) for name in wanted}, False
    for place, name in enumerate(sorted(wanted, key=lambda name: wanted[name] * costs[name])):
        played, share = lab.runs[name].manifest.games, 1 / (len(wanted) - place)
        affordable = played + share * lab.in_hand.budget.left / costs[name]
        if min(wanted[name], affordable) >= LEAST_GROWTH * played:
            with suppress(OutOfTimeError):
                lab.extend(name, to_two_figures(wanted[name]), share)
                has_grown = True
    return has_grown


def needs(lab: Lab, findings: Sequence[Finding]) -> dict[int, Need]:
    """What would settle each finding that is short of games, by the finding's place."""
    found: dict[int, Need] = {}
    for place, name, claim in _open_claims(lab, findings):
        games, measure = to_two_figures(_games_needed(claim)), claim.measure
        more = games - lab.runs[name].manifest.games
        is_least = abs(measure.estimate.value - measure.limit) < NEAREST * _reach(measure)
        found.setdefault(
            place, Need(games, None if lab.games else more * _seconds_a_game(lab, name), is_least)
        )
    return found


def _open_claims(lab: Lab, findings: Sequence[Finding]) -> Iterator[tuple[int, str, Claim[Measure]]]:
    for place, finding in enumerate(findings):
        for claim in filter(None, [finding.claim, *finding.side_claims.values()]):
            if finding.verdict == "undecided" and claim.run and claim.measure.is_short_of_games:
                yield place, claim.run.folder.name, claim


def _reach(measure: Measure) -> float:
    """From the estimate to the end of its interval that lies beyond the limit."""
    estimate = measure.estimate
    return estimate.high - estimate.value if estimate.value < measure.limit else estimate.value - estimate.low


def _games_needed(claim: Claim[Measure]) -> int:
    """An interval narrows with the square root of the games."""
    assert claim.run is not None
    reach = _reach(claim.measure)
    distance = max(abs(claim.measure.estimate.value - claim.measure.limit), NEAREST * reach, 1e-12)
    return math.ceil(claim.run.manifest.games * SPARE * max(reach / distance, 1.0) ** 2)


def _seconds_a_game(lab: Lab, name: str) -> float:
    return lab.seconds_a_game(lab.experiments[name].variants)
