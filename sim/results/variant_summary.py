"""Who wins in one variant, and how its games end. docs/api.md lists the fields, which are JSON keys."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from sim.analysis.estimates import ALPHA, ZERO, Estimate, Verdict, judge, judge_within, share, worst_verdict
from sim.analysis.gaps import widest_gap
from sim.analysis.stalls import allowing_for, are_too_many
from sim.experiments.aims import GAPS, Aims, TargetRange
from sim.model.scoring import Scoring
from sim.results.changes import Difference
from sim.results.outcomes import Averaged, Outcomes
from sim.runs.manifest import ColumnRecord, VariantRecord

# The share of games that may end level. Assumed: see docs/methods.md.
TIE_LIMIT = 0.15


@dataclass(frozen=True)
class SeatSummary:
    seat: int
    agent: str
    skill: str | None
    # Both are its side's. There is a score only in a game played for points.
    win_share: Estimate
    score: Estimate | None = None
    # Where they are the same in every game.
    team: str | None = None
    role: str | None = None

    @property
    def result(self) -> Estimate:
        return self.score or self.win_share


@dataclass(frozen=True)
class Group:
    """A team or a role, over the games in which it has a seat."""

    name: str
    games: int
    win_share: Estimate
    score: Estimate | None

    @property
    def result(self) -> Estimate:
        return self.score or self.win_share


@dataclass(frozen=True)
class Gap:
    estimate: Estimate
    verdict: Verdict
    # A team's or a role's name, or a seat's number.
    best: str
    worst: str


@dataclass(frozen=True)
class Together:
    """The result of seats that play against the game."""

    win_rate: Estimate
    score: Estimate
    # Against the target, if there is one.
    verdict: Verdict | None
    # Each ending's share of the lost games, and their mean score.
    losses: dict[str, Estimate]
    score_when_lost: Estimate | None


@dataclass(frozen=True)
class VariantSummary:
    name: str
    players: int
    games: int
    # False when seats hold different agents or skills: the gap is then not the seats' doing alone.
    same_players: bool
    seats: list[SeatSummary]
    # Between the sides: the teams if there are any, and else the seats. 0 where all play together.
    gap: Estimate
    # The worst of those on the gaps, and on the target.
    verdict: Verdict
    length: Estimate
    ties: Estimate
    stalls: Estimate
    endings: dict[str, Estimate]
    scoring: Scoring = field(default_factory=Scoring)
    # For whichever of "seats", "teams" and "roles" can differ.
    gaps: dict[str, Gap] = field(default_factory=dict)
    teams: list[Group] = field(default_factory=list)
    roles: list[Group] = field(default_factory=list)
    matchups: dict[str, dict[str, Estimate]] = field(default_factory=dict)
    together: Together | None = None
    all_lose: Estimate | None = None
    # Groups of seats that always win together, though the game declares no teams.
    undeclared_teams: list[list[int]] = field(default_factory=list)
    columns: dict[str, Estimate] = field(default_factory=dict)
    broken_limits: list[str] = field(default_factory=list)
    # From 1 for the nearest to the goal. Variants that break a limit, or in which too many games stall,
    # come last.
    rank: int = 1
    versus_baseline: Difference | None = None

    @property
    def stalls_too_often(self) -> bool:
        return are_too_many(self.stalls)

    def is_barred_by_stalls(self, aims: Aims) -> bool:
        """Whether its stalls keep it from being called the best variant."""
        return self.stalls_too_often and not aims.names("stalls")

    @property
    def drawn(self) -> float:
        """The share of games whose win is shared, or that all lose. Stalls have a limit of their own."""
        return max(self.ties.value + (self.all_lose.value if self.all_lose else 0.0) - self.stalls.value, 0.0)

    def is_levelled_by_draws(self, base: "VariantSummary", aims: Aims) -> bool:
        """Whether the goal is a small gap, and it has too many draws, and more than the baseline."""
        if not (aims.goal and aims.goal.is_fairness and self.scoring.minds_ties) or aims.names("ties"):
            return False
        before = base.ties.high + (base.all_lose.high if base.all_lose else 0.0)
        return self.drawn > max(TIE_LIMIT, before)

    def is_left_open_by_stalls(self, verdict: Verdict | None) -> bool:
        """For one of its own verdicts."""
        return self.stalls_too_often and verdict == "undecided"

    @property
    def sides(self) -> str:
        """What `gap` is among."""
        return "teams" if self.scoring.teams else "seats"

    @property
    def result(self) -> Estimate:
        """For seats that play together: what the game is played for."""
        result = self.measure(self.scoring.result_measure)
        assert self.together and result
        return result

    def results(self, among: str) -> dict[str, Estimate]:
        """By the names that a Gap uses."""
        if among == "seats":
            return {str(seat.seat): seat.result for seat in self.seats}
        return {group.name: group.result for group in (self.teams if among == "teams" else self.roles)}

    def gap_named(self, name: str) -> Gap | None:
        # Where teams sit in fixed seats, the gap between the seats is the teams'.
        is_sides = name == "gap" or (name == "seats" and name not in self.gaps)
        return self.gaps.get(self.sides if is_sides else name)

    def verdict_on(self, name: str) -> Verdict | None:
        """The verdict on a measure, where it is judged."""
        if name in GAPS:
            return gap.verdict if (gap := self.gap_named(name)) else None
        is_result = name == self.scoring.result_measure
        return self.together.verdict if self.together and is_result else None

    def measure(self, name: str) -> Estimate | None:
        """What a goal or a limit names; None where this variant has no such thing."""
        if name == "win":
            return self.together.win_rate if self.together else (self.teams or self.seats)[0].win_share
        if name in GAPS:
            return gap.estimate if (gap := self.gap_named(name)) else None
        if name == "score" and self.together:
            return self.together.score
        return getattr(self, name) if name in ("length", "ties", "stalls") else self.columns.get(name)


def summarise_variant(outcomes: Outcomes, aims: Aims, averaged: Averaged, alpha: float) -> VariantSummary:
    """`aims.margin` must be set. `alpha` is for the estimates that are judged."""
    record, moments, games = outcomes.record, outcomes.moments, outcomes.games
    scoring, kinds = record.scoring, gap_kinds(outcomes)
    gaps = {among: gap_among(outcomes, among, aims.margin_for(scoring), alpha) for among in kinds}
    together = None if scoring.has_rivals else _together(outcomes, aims, alpha)
    verdicts = [gap.verdict for gap in gaps.values()]
    if together:
        verdicts.append(together.verdict or "undecided")
    people = [
        (agent.model_dump(exclude={"label"}), record.skills and record.skills[seat].traits)
        for seat, agent in enumerate(record.agents)
    ]
    by_team = [agent.model_dump(exclude={"label"}) for agent in record.team_agents]
    sides = gaps.get("teams" if scoring.teams else "seats")
    return VariantSummary(
        name=record.name,
        players=record.players,
        games=games,
        same_players=all(own == listed[0] for listed in (people, by_team) for own in listed),
        seats=[_seat(outcomes, seat) for seat in range(record.players)],
        gap=sides.estimate if sides else ZERO,
        verdict=worst_verdict(verdicts),
        length=moments.average(outcomes.place("length"), (0, record.max_length), is_whole=True),
        ties=ending_share(outcomes, "ties"),
        stalls=ending_share(outcomes, "stalls"),
        endings=_shares(outcomes.endings, record),
        scoring=scoring,
        gaps=gaps,
        teams=_groups(outcomes, "teams"),
        roles=_groups(outcomes, "roles"),
        matchups=outcomes.matchups.table() if outcomes.matchups else {},
        together=together,
        all_lose=ending_share(outcomes, "all lose") if scoring.all_may_lose else None,
        undeclared_teams=undeclared_teams(outcomes),
        columns={
            name: _column_mean(outcomes, place, averaged[name])
            for name, place in outcomes.places.get("columns", {}).items()
            if name not in outcomes.unusable
        },
    )


def gap_kinds(outcomes: Outcomes) -> list[str]:
    scoring, players = outcomes.record.scoring, outcomes.record.players
    are_teams_dealt = any(len(teams) > 1 for teams in outcomes.teams_of_seats.values())
    applies = {
        "teams": scoring.sides == "teams",
        "seats": scoring.sides == "seats" or are_teams_dealt,
        # Roles that all play every game together all have the same result.
        "roles": scoring.rotates_roles and (scoring.has_rivals or players != len(scoring.roles)),
    }
    return [among for among in applies if applies[among] and len(outcomes.present(f"wins of {among}")) > 1]


def gap_among(outcomes: Outcomes, among: str, margin: float, alpha: float) -> Gap:
    payoffs, names = outcomes.payoffs(among), list(outcomes.present(f"payoffs of {among}"))
    span, stalls = outcomes.record.scoring.unit.span, ending_share(outcomes, "stalls")
    estimate = widest_gap(payoffs, alpha).scaled(span)
    # A game that changes hands moves both ends of the gap.
    verdict = judge(allowing_for(stalls, estimate, 2 * span), margin)
    # A few games may not have reached every role.
    lacks_some = among == "roles" and len(names) < len(outcomes.record.scoring.roles)
    if undeclared_teams(outcomes) or (verdict == "fair" and (are_too_many(stalls) or lacks_some)):
        verdict = "undecided"
    # Of equals, the last is called the worst and the first the best, so that the two always differ.
    worst = len(names) - 1 - int(payoffs.mean[::-1].argmin())
    return Gap(estimate, verdict, names[int(payoffs.mean.argmax())], names[worst])


def undeclared_teams(outcomes: Outcomes) -> list[list[int]]:
    return outcomes.partnerships.found() if outcomes.partnerships else []


def ending_share(outcomes: Outcomes, name: str, alpha: float = ALPHA) -> Estimate:
    moments, place = outcomes.moments, outcomes.place(name)
    if outcomes.record.games_a_deal > 1:
        return moments.share(place, alpha)
    return share(moments.mean[place], moments.count, alpha=alpha)


def result_together(outcomes: Outcomes, alpha: float) -> Estimate:
    """The win rate or, in a game played for points, the mean score."""
    return outcomes.payoffs("seats").share(0, alpha).in_unit(outcomes.record.scoring.unit)


def verdict_together(outcomes: Outcomes, target: TargetRange, alpha: float) -> Verdict:
    stalls, span = ending_share(outcomes, "stalls"), outcomes.record.scoring.unit.span
    verdict = judge_within(allowing_for(stalls, result_together(outcomes, alpha), span), *target)
    return "undecided" if verdict == "fair" and are_too_many(stalls) else verdict


def _together(outcomes: Outcomes, aims: Aims, alpha: float) -> Together:
    moments = outcomes.moments
    measures = {
        "win": moments.share(outcomes.places["wins of seats"]["1"]),
        "score": moments.average(outcomes.place("score")),
    }
    # The one that is played for is judged, so its interval allows for the number of variants.
    measures[outcomes.record.scoring.result_measure] = result_together(outcomes, alpha)
    return Together(
        win_rate=measures["win"],
        score=measures["score"],
        verdict=verdict_together(outcomes, aims.target, alpha) if aims.target else None,
        losses=_shares(outcomes.losses, outcomes.record),
        score_when_lost=moments.average(outcomes.place("score when lost")) if outcomes.losses else None,
    )


def _shares(counts: Counter[str], record: VariantRecord) -> dict[str, Estimate]:
    """The commonest first. The games of one deal count as one in the intervals."""
    games, ordered = counts.total(), sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return {name: share(count / games, games / record.games_a_deal) for name, count in ordered}


def _results(outcomes: Outcomes, among: str, name: str) -> tuple[Estimate, Estimate | None]:
    """The win share, and the score where the game is played for it."""
    unit = outcomes.record.scoring.unit
    wins, payoff = (outcomes.places[f"{family} of {among}"][name] for family in ("wins", "payoffs"))
    score = None if unit.is_share else outcomes.moments.share(payoff).in_unit(unit)
    return outcomes.moments.share(wins), score


def _seat(outcomes: Outcomes, seat: int) -> SeatSummary:
    record, teams = outcomes.record, sorted(outcomes.teams_of_seats.get(seat, ()))
    scoring = record.scoring
    agents = [record.team_agents[scoring.teams.index(team)] for team in teams if record.team_agents]
    return SeatSummary(
        seat + 1,
        " or ".join(dict.fromkeys(agent.label for agent in agents or [record.agents[seat]])),
        record.skills[seat].label if record.skills else None,
        *_results(outcomes, "seats", str(seat + 1)),
        team=teams[0] if len(teams) == 1 else None,
        role=scoring.roles[seat] if scoring.roles and not scoring.rotates_roles else None,
    )


def _groups(outcomes: Outcomes, among: str) -> list[Group]:
    return [
        Group(name, outcomes.appearances[among, name], *_results(outcomes, among, name))
        for name in outcomes.present(f"wins of {among}")
    ]


def _column_mean(outcomes: Outcomes, place: int, stored: Sequence[ColumnRecord]) -> Estimate:
    if stored[0].type == "bool" or stored[0].family == "win":
        return outcomes.moments.share(place)
    return outcomes.moments.average(place, is_whole=stored[0].type != "double")
