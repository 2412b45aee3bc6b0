"""Forms a league from start to end: its trainings, its heats and final, and the checks on its top."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from sim.analysis.estimates import Estimate
from sim.engine.variant import Player, Variant
from sim.errors import InputError
from sim.inputs.files import PLAN_SUFFIX
from sim.results.yardsticks import Yardstick
from sim.studies.league.findings import (
    LEAGUE_FILE,
    LEVEL,
    RANDOM,
    Check,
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
    gains,
    play_final,
)
from sim.studies.league.roster import Roster
from sim.studies.league.schooling import School, open_school
from sim.studies.league.table import Table, strongest_first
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
# These are shares of their steps, which have further matches to play.
UNADVISED_TRAINING, FIRST_SEARCH_SHARE = 0.92, 0.3
FIRST_SEARCHED_DEALS, MOST_SEARCHED_DEALS = 50, 500
# Two searches for plans take this share of a league's time. It gets that back, or its trainings would starve.
FOR_THE_SEARCHES = 0.6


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
    if school.method.teachers.rivals and not budget.counts_games:
        step = replace(step, budget=budget.part(budget.left + FOR_THE_SEARCHES * budget.size))
    league = _Season(entry, school, step, Table(school.trainings, entry.margin)).play()
    if own is not budget:
        budget.count(own.games)
    write_league(folder, league)
    return league


@dataclass(frozen=True)
class _Season:
    entry: Entry
    school: School
    whole: Step
    table: Table

    def play(self) -> League:
        entry, school, table = self.entry, self.school, self.table
        games_before = self.whole.budget.games
        school.first_round(self._step("first round", "Training three players"))
        later_and_earlier = school.second_round(self._step("second round", "Training the players further"))
        further_gain = self._gain(later_and_earlier, self._step("more training"))
        further = Check.of("more training", further_gain, entry.margin)
        table.others = self._others()
        # Trainings with different advisers may be far apart, and the best response starts from the best.
        later = school.trainings[1:] if school.method.other_plans else []
        self._hold_heats([*later, *table.others], self._step("heats", "Ranking the players"))
        if needs_unadvised := further.is_passed and self._may_only_have_copied():
            self._train_unadvised()
        has_rivals = entry.variants[0].scoring.has_rivals
        response_rivals = self._train_response() if has_rivals else []
        self._hold_final()

        members, checks = table.members(), [further, table.weakest_training()]
        if needs_unadvised:
            checks.append(table.lag("unadvised", table.unadvised))
        if has_rivals:
            checks.append(
                Check.of("response", table.gain_over_top(table.response), entry.margin, table.response or "")
            )
        first = top_of(members)[0].name
        over_random, rivals = self._meet_the_agents(first)
        for search in filter(None, (self._try_search(name, first) for name in entry.roster.searches)):
            members.append(search)
            checks.append(Check.of("search", search.gain, entry.margin, search.name))
        is_settled = all(check.is_passed for check in checks)
        training_games = school.player(school.trainings[0]).training.games
        before_response = school.player(table.best_training).training.games
        with_response = school.player(table.response).training.games if table.response else 0
        return League(
            game=entry.roster.setting.game.name,
            unit=entry.variants[0].scoring.unit.name,
            margin=entry.margin,
            members=strongest_first(members),
            checks=checks,
            is_settled=is_settled,
            to_settle=None if is_settled else entry.size.times(times_longer(checks, entry.margin)),
            standings=table.final,
            over_random=over_random,
            rivals=rivals,
            training_games=training_games,
            response_rivals=response_rivals,
            response_games=max(with_response - before_response, 0),
            games=school.method.games + self.whole.budget.games - games_before,
        )

    def _step(self, name: str, doing: str = "Checking whether better play would gain") -> Step:
        budget = self.whole.budget
        size = max(SHARES[name] * budget.left, LEAST_SHARES.get(name, 0) * budget.size)
        own = budget.share(SHARES[name], is_needed=True) if name.endswith("round") else budget.part(size)
        return self.whole.step_with(name, own).showing(doing)

    def _pair(self, lone: str, rival: str) -> Pair:
        return self.entry.roster.variant(lone), self.entry.roster.variant(rival)

    def _gain(self, pairs: Sequence[Pair], step: Step, most_deals: int = MOST_DEALS) -> Estimate | None:
        with suppress(OutOfTimeError):
            return gains([pairs], step, self.entry.margin, most_deals)[0]
        return None

    def _others(self) -> dict[str, Kind]:
        """The agents, and those files that fit the game as it is now."""
        roster = self.entry.roster
        found: dict[str, Kind] = dict.fromkeys(roster.agents, "agent")
        for name in [*self.school.write_plans(), *earlier_players(roster.folder)]:
            with suppress(InputError):
                for variant in self.entry.variants:
                    roster.at_count(name, variant.players)
                found[name] = "plan" if name.endswith(PLAN_SUFFIX) else "response"
        return found

    def _hold_heats(self, names: Sequence[str], step: Step) -> None:
        """Each has its own part of the time, so that a slow one costs the others nothing."""
        for place, name in enumerate(names):
            heat = step.step(name, 1 / (len(names) - place))
            if gain := self._gain([self._pair(name, self.school.trainings[0])], heat):
                self.table.heats[name] = gain

    def _may_only_have_copied(self) -> bool:
        """Trainings that are no better than their adviser would agree even if they had learned nothing."""
        has_adviser = self.school.player(self.school.trainings[0]).training.advice is not None
        return has_adviser and any(
            gain.high >= 0 for name, gain in self.table.heats.items() if name in self.table.others
        )

    def _train_unadvised(self) -> None:
        step = self._step("unadvised", "Training a player without advice")
        with suppress(OutOfTimeError):
            self.table.unadvised = self.school.train_unadvised(step.step("training", UNADVISED_TRAINING))
            self._hold_heats([self.table.unadvised], step)

    def _train_response(self) -> list[str]:
        """Returns its rivals."""
        rivals, step = (
            self.table.front_runners,
            self._step("response", "Training a player to beat the others"),
        )
        with suppress(OutOfTimeError):
            self.table.response = self.school.train_response(self.table.best_training, rivals, step)
            return rivals
        return []

    def _hold_final(self) -> None:
        players = {name: self.entry.roster.variant(name) for name in self.table.finalists}
        step = self._step("final", "Ranking the best players")
        with suppress(OutOfTimeError):
            self.table.final = play_final(players, step, self.entry.margin)

    def _meet_the_agents(self, first: str) -> tuple[Estimate | None, list[Rival]]:
        """What the first player gains over random play; and how a learned player does against each agent."""
        table, trainings = self.table, self.school.trainings
        names = [name for name in self.entry.roster.agents if name in table.heats]
        learned = first if first in (*trainings, table.response) else trainings[0]
        meetings = list(dict.fromkeys([(first, RANDOM), *((learned, name) for name in names)]))
        try:
            own = gains([[self._pair(*pair)] for pair in meetings], self._step("agents"), self.entry.margin)
        except OutOfTimeError:
            return (table.heats[RANDOM].scaled(-1) if RANDOM in table.heats else None), []
        found, even = dict(zip(meetings, own, strict=True)), Yardstick.of(self.entry.variants[0]).even
        rivals = [Rival(name, found[learned, name].shifted(even), even) for name in names if name != RANDOM]
        return (None if first == RANDOM else found[first, RANDOM]), rivals

    def _try_search(self, name: str, first: str) -> Member | None:
        """It is slow, so it meets the other finalists only if a few deals leave it a chance."""
        margin, step = self.entry.margin, self._step("search")
        trial = step.step("first", FIRST_SEARCH_SHARE)
        if not (gain := self._gain([self._pair(name, first)], trial, FIRST_SEARCHED_DEALS)):
            return None
        found, rivals = {first: gain}, list(dict.fromkeys([first, *self.table.finalists]))
        if gain.high > LEVEL * margin:
            with suppress(OutOfTimeError):
                pairs = [[self._pair(name, rival)] for rival in rivals]
                found = dict(
                    zip(rivals, gains(pairs, step.step("all"), margin, MOST_SEARCHED_DEALS), strict=True)
                )
        beating = [rival for rival, own in found.items() if is_clear_gain(own.scaled(-1), margin)]
        beaten_by = beating[0] if beating and first not in beating else None
        return Member(name, "search", found[first], beaten_by=beaten_by)
