"""Forms a league from start to end: its trainings, its heats and final, and the checks on its top."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from sim.analysis.estimates import ZERO, Estimate
from sim.engine.variant import Player, Variant
from sim.errors import InputError
from sim.inputs.files import PLAN_SUFFIX
from sim.results.standings import Standings
from sim.results.yardsticks import Yardstick
from sim.studies.league.findings import (
    FAR_BEHIND,
    LEAGUE_FILE,
    LEVEL,
    RANDOM,
    Check,
    CheckName,
    Kind,
    League,
    Member,
    Rival,
    StudySize,
    is_clear_gain,
    read_league,
    times_longer,
    top_of,
    write_league,
)
from sim.studies.league.kept import earlier_players
from sim.studies.league.ranking import (
    MOST_DEALS,
    Pair,
    gain_in_final,
    gains,
    gains_over_mix,
    play_final,
    rank_finalists,
)
from sim.studies.league.roster import Roster
from sim.studies.league.schooling import School, open_school
from sim.studies.playing.budget import Budget, OutOfTimeError
from sim.studies.playing.step import Step

# Each step's share of what the steps before it have left.
SHARES = {
    "first round": 0.38,
    "second round": 0.47,
    "more training": 0.09,
    "heats": 0.08,
    "unadvised": 0.3,
    "response": 0.33,
    "final": 0.75,
    "agents": 0.3,
    "search": 1.0,
}
# Of the whole, so that the last steps are not starved where the earlier ones overrun.
LEAST_SHARES = {"final": 0.1, "more training": 0.025, "agents": 0.01, "search": 0.025}
# Besides the league's own learned players, so many reach the final.
MOST_OTHER_FINALISTS = 2
FIRST_SEARCHED_DEALS, MOST_SEARCHED_DEALS = 50, 500


@dataclass(frozen=True)
class Entry:
    """What a study asks of its league."""

    roster: Roster
    # One for each number of players, the study's own first.
    variants: Sequence[Variant]
    margin: float
    # That of the whole study.
    size: StudySize
    # Puts the players under orders while they train.
    restrict: Callable[[Player], Player] = lambda player: player


def form_league(entry: Entry, step: Step) -> League:
    """A resumed study finds it in the roster's folder. Raises OutOfTimeError if nobody can be trained."""
    folder, budget = entry.roster.folder, step.budget
    if (folder / LEAGUE_FILE).exists():
        league = read_league(folder)
        budget.charge_for_stored(league.games)
        return league
    # A counted step may take its fewest games from the whole study, of which a league must leave enough.
    own = Budget(budget.size, counts_games=True) if budget.counts_games else budget
    step = replace(step, budget=own)
    school = open_school(entry.roster, entry.variants, entry.restrict, step.showing("Choosing how to train"))
    league = _Season(entry, school, step).play()
    if own is not budget:
        budget.count(own.games)
    write_league(folder, league)
    return league


@dataclass
class _Season:
    entry: Entry
    school: School
    whole: Step
    kinds: dict[str, Kind] = field(default_factory=dict)
    # What each player gains among copies of the first training. Those that were too slow are missing.
    heats: dict[str, Estimate] = field(default_factory=dict)

    def play(self) -> League:
        school, roster, margin = self.school, self.entry.roster, self.entry.margin
        school.first_round(self._step("first round", "Training three players"))
        later_and_earlier = school.second_round(self._step("second round", "Training the players further"))
        further = Check.of(
            "more training", self._gain(later_and_earlier, self._step("more training")), margin
        )
        self.kinds = dict.fromkeys(school.trainings, "training")
        self._hold_heats(self._others(), self._step("heats", "Ranking the players"))
        if needs_unadvised := further.is_passed and self._may_only_have_copied():
            self._train_unadvised()
        response_rivals = self._train_response()
        standings = self._hold_final()
        members = self._members(standings)
        first = top_of(members)[0].name
        checks = [further, *self._checks_from_the_final(standings, members, needs_unadvised)]
        over_random, rivals = self._meet_the_agents(first)
        for name in roster.searches:
            if search := self._try_search(name, first):
                members.append(search)
                checks.append(Check.of("search", search.gain, margin, name))
        is_settled = all(check.is_passed for check in checks)
        games = {name: school.player(name).training.games for name in self._learned()}
        training_games = games[school.trainings[0]]
        return League(
            game=roster.setting.game.name,
            unit=self.entry.variants[0].scoring.unit.name,
            margin=margin,
            members=sorted(members, key=lambda own: (not own.gain, -(own.gain or ZERO).value)),
            checks=checks,
            is_settled=is_settled,
            to_settle=None if is_settled else self.entry.size.times(times_longer(checks, margin)),
            standings=standings,
            over_random=over_random,
            rivals=rivals,
            training_games=training_games,
            response_rivals=response_rivals,
            response_games=max(games[self._response] - training_games, 0) if self._response else 0,
            games=self.whole.budget.games,
        )

    def _step(self, name: str, doing: str = "Checking whether better play would gain") -> Step:
        budget = self.whole.budget
        size = max(SHARES[name] * budget.left, LEAST_SHARES.get(name, 0) * budget.size)
        own = budget.share(SHARES[name], is_needed=True) if name.endswith("round") else budget.part(size)
        return self.whole.step_with(name, own).showing(doing)

    def _gain(self, pairs: Sequence[Pair], step: Step, most_deals: int = MOST_DEALS) -> Estimate | None:
        with suppress(OutOfTimeError):
            return gains([pairs], step, self.entry.margin, most_deals)[0]
        return None

    def _try_search(self, name: str, first: str) -> Member | None:
        """It is slow, so it meets the other finalists only if a few deals leave it a chance."""
        roster, margin, step = self.entry.roster, self.entry.margin, self._step("search")
        pairs = {
            rival: (roster.variant(name), roster.variant(rival)) for rival in [first, *self._finalists()]
        }
        if not (gain := self._gain([pairs[first]], step.step("first", 0.3), FIRST_SEARCHED_DEALS)):
            return None
        found = {first: gain}
        if gain.high > LEVEL * margin:
            with suppress(OutOfTimeError):
                own = gains(
                    [[pair] for pair in pairs.values()], step.step("all"), margin, MOST_SEARCHED_DEALS
                )
                found = dict(zip(pairs, own, strict=True))
        beaten_by = next(
            (rival for rival, own in found.items() if is_clear_gain(own.scaled(-1), margin)), None
        )
        return Member(name, "search", found[first], beaten_by=beaten_by if beaten_by != first else None)

    def _named(self, kind: Kind) -> list[str]:
        return [name for name, own in self.kinds.items() if own == kind]

    @property
    def _has_rivals(self) -> bool:
        return self.entry.variants[0].scoring.has_rivals

    @property
    def _response(self) -> str | None:
        """This league's own. Those of earlier leagues have had a heat."""
        return next((name for name in self._named("response") if name not in self._earlier), None)

    @property
    def _earlier(self) -> list[str]:
        return earlier_players(self.entry.roster.folder)

    def _learned(self) -> list[str]:
        return [*self.school.trainings, *filter(None, [self._response])]

    def _others(self) -> dict[str, Kind]:
        """The agents, and those files that fit the game as it is now."""
        roster = self.entry.roster
        found: dict[str, Kind] = dict.fromkeys(roster.agents, "agent")
        for name in [*self.school.write_plans(), *self._earlier]:
            with suppress(InputError):
                for variant in self.entry.variants:
                    roster.setting.changed({**roster.changes(name), "players": variant.players}).variant()
                found[name] = "plan" if name.endswith(PLAN_SUFFIX) else "response"
        return found

    def _hold_heats(self, players: Mapping[str, Kind], step: Step) -> None:
        """Each has its own part of the time, so that a slow one costs the others nothing."""
        roster = self.entry.roster
        self.kinds |= players
        for place, name in enumerate(players):
            pair = roster.variant(name), roster.variant(self.school.trainings[0])
            if gain := self._gain([pair], step.step(name, 1 / (len(players) - place))):
                self.heats[name] = gain

    def _may_only_have_copied(self) -> bool:
        """Trainings that are no better than their adviser would agree even if they had learned nothing."""
        has_adviser = self.school.player(self.school.trainings[0]).training.advice is not None
        return has_adviser and any(gain.high >= 0 for gain in self.heats.values())

    def _train_unadvised(self) -> None:
        step = self._step("unadvised", "Training a player without advice")
        with suppress(OutOfTimeError):
            name = self.school.train_unadvised(step.step("training", 0.92))
            self._hold_heats({name: "unadvised"}, step)

    def _finalists(self) -> list[str]:
        near = [name for name, gain in self.heats.items() if gain.high > -FAR_BEHIND * self.entry.margin]
        best = sorted(near, key=lambda name: -self.heats[name].value)
        others = [name for name in best if self.kinds[name] != "unadvised"][:MOST_OTHER_FINALISTS]
        return [*self._learned(), *(name for name in best if name in (*others, *self._named("unadvised")))]

    def _train_response(self) -> list[str]:
        """Returns its rivals, who are the finalists that no other is clearly ahead of."""
        if not self._has_rivals:
            return []
        heats = {name: self.heats.get(name, ZERO) for name in self._finalists()}
        best = max(heats.values(), key=lambda gain: gain.value)
        leads = {
            name: Estimate(best.value - own.value, best.low - own.high, best.high - own.low)
            for name, own in heats.items()
        }
        rivals = [name for name, lead in leads.items() if not is_clear_gain(lead, self.entry.margin)]
        try:
            step = self._step("response", "Training a player to beat the others")
            self.kinds[self.school.train_response(rivals, step)] = "response"
        except OutOfTimeError:
            return []
        return rivals

    def _hold_final(self) -> Standings | None:
        players = {name: self.entry.roster.variant(name) for name in self._finalists()}
        with suppress(OutOfTimeError):
            return play_final(players, self._step("final", "Ranking the best players"), self.entry.margin)
        return None

    def _members(self, standings: Standings | None) -> list[Member]:
        """Those who missed the final are measured by way of the first training, whom they have met."""
        first = self.school.trainings[0]
        heats = self.heats | {first: ZERO}
        if standings:
            finalists = gains_over_mix(standings)
            found = {name: own.shifted(finalists[first].value) for name, own in heats.items()} | finalists
            level, beaten_by = rank_finalists(standings, self.entry.margin)
        else:
            level, beaten_by = [max(heats, key=lambda name: heats[name].low)], {}
            found = {name: gain.shifted(-heats[level[0]].value) for name, gain in heats.items()}
        members = [
            Member(name, kind, found.get(name), name in level, beaten_by.get(name))
            for name, kind in self.kinds.items()
        ]
        return sorted(members, key=lambda own: (not own.gain, -(own.gain or ZERO).value))

    def _checks_from_the_final(
        self, standings: Standings | None, members: Sequence[Member], needs_unadvised: bool
    ) -> list[Check]:
        """Each is set against the top, without the best response, which has a check of its own."""
        margin, response = self.entry.margin, self._response
        others = [own for own in members if own.name != response]
        top = [own.name for own in others if own.is_level] or [others[0].name]

        def gain(name: str) -> Estimate | None:
            if not (standings and name in standings.head_to_head and top[0] in standings.head_to_head):
                return self.heats.get(name)
            return gain_in_final(
                standings, name, dict.fromkeys([own for own in top if own != name] or top, 1)
            )

        def lag(check: CheckName, name: str) -> Check:
            own = gain(name)
            return Check.of(check, own and own.scaled(-1), margin, name)

        trainings = [lag("trainings", name) for name in self.school.trainings]
        checks = [max(trainings, key=lambda own: (own.outcome == "gains", (own.gain or ZERO).high))]
        if needs_unadvised:
            checks.append(lag("unadvised", next(iter(self._named("unadvised")), "")))
        if self._has_rivals:
            checks.append(Check.of("response", gain(response or ""), margin, response or ""))
        return checks

    def _meet_the_agents(self, first: str) -> tuple[Estimate | None, list[Rival]]:
        """What the first player gains over random play; and how a learned player does against each agent."""
        roster, names = self.entry.roster, [name for name in self.entry.roster.agents if name in self.heats]
        learned = first if first in self._learned() else self.school.trainings[0]
        pairs = list(dict.fromkeys([(first, RANDOM), *((learned, name) for name in names)]))
        try:
            groups = [[(roster.variant(lone), roster.variant(rival))] for lone, rival in pairs]
            found = dict(zip(pairs, gains(groups, self._step("agents"), self.entry.margin), strict=True))
        except OutOfTimeError:
            return (self.heats[RANDOM].scaled(-1) if RANDOM in self.heats else None), []
        even = Yardstick.of(self.entry.variants[0]).even
        rivals = [Rival(name, found[learned, name].shifted(even), even) for name in names if name != RANDOM]
        return (None if first == RANDOM else found[first, RANDOM]), rivals
