"""A league's table: who has met whom, and what that says about each player. It plays no games."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sim.analysis.estimates import ZERO, Estimate
from sim.results.standings import Standings
from sim.studies.league.findings import FAR_BEHIND, RANDOM, Check, CheckName, Kind, Member, is_clear_gain
from sim.studies.league.ranking import gain_in_final, gains_over_mix, rank_finalists

# Besides the league's own learned players, so many reach the final.
MOST_OTHER_FINALISTS = 2


@dataclass
class Table:
    trainings: Sequence[str]
    margin: float
    # The agents, the plans, and the best responses of earlier leagues.
    others: dict[str, Kind] = field(default_factory=dict)
    unadvised: str | None = None
    response: str | None = None
    # What each player gains among copies of the first training. Those that were too slow are missing.
    heats: dict[str, Estimate] = field(default_factory=dict)
    final: Standings | None = None

    @property
    def finalists(self) -> list[str]:
        near = [name for name, gain in self.heats.items() if gain.high > -FAR_BEHIND * self.margin]
        best = sorted(near, key=lambda name: -self.heats[name].value)
        others = [name for name in best if name in self.others][:MOST_OTHER_FINALISTS]
        from_heats = [name for name in best if name in (*others, self.unadvised)]
        return [*self.trainings, *filter(None, [self.response]), *from_heats]

    @property
    def front_runners(self) -> list[str]:
        """The finalists that no other was clearly ahead of in the heats."""
        heats = {name: self.heats.get(name, ZERO) for name in self.finalists}
        best = max(heats.values(), key=lambda gain: gain.value)
        leads = {
            name: Estimate(best.value - own.value, best.low - own.high, best.high - own.low)
            for name, own in heats.items()
        }
        return [name for name, lead in leads.items() if not is_clear_gain(lead, self.margin)]

    @property
    def best_training(self) -> str:
        """By the heats."""
        return max(self.trainings, key=lambda name: self.heats.get(name, ZERO).value)

    def members(self) -> list[Member]:
        """Those who missed the final are measured by way of the first training, whom they have met."""
        first = self.trainings[0]
        heats = self.heats | {first: ZERO}
        if self.final:
            finalists = gains_over_mix(self.final)
            found = {name: own.shifted(finalists[first].value) for name, own in heats.items()} | finalists
            level, beaten_by = rank_finalists(self.final, self.margin)
        else:
            # The first training's own figure has no interval, which is no reason to put it first.
            serious = [name for name, gain in heats.items() if name != RANDOM or gain.low > 0]
            level, beaten_by = [max(serious, key=lambda name: heats[name].value)], {}
            found = {name: gain.shifted(-heats[level[0]].value) for name, gain in heats.items()}
        kinds: list[tuple[str | None, Kind]] = [(name, "training") for name in self.trainings]
        kinds += [*self.others.items(), (self.unadvised, "unadvised"), (self.response, "response")]
        return strongest_first(
            [
                Member(own, kind, found.get(own), own in level, beaten_by.get(own))
                for own, kind in kinds
                if own
            ]
        )

    def weakest_training(self) -> Check:
        checks = [self.lag("trainings", name) for name in self.trainings]
        return max(checks, key=lambda own: (own.outcome == "gains", (own.gain or ZERO).high))

    def lag(self, check: CheckName, name: str | None) -> Check:
        gain = self.gain_over_top(name)
        return Check.of(check, gain and gain.scaled(-1), self.margin, name or "")

    def gain_over_top(self, name: str | None) -> Estimate | None:
        """The top is taken without the best response, which has a check of its own."""
        if name is None:
            return None
        others = [own for own in self.members() if own.name != self.response]
        top = [own.name for own in others if own.is_level] or [others[0].name]
        if not (self.final and {name, top[0]} <= self.final.head_to_head.keys()):
            return self.heats.get(name)
        return gain_in_final(self.final, name, dict.fromkeys([own for own in top if own != name] or top, 1))


def strongest_first(members: Sequence[Member]) -> list[Member]:
    return sorted(members, key=lambda own: (not own.gain, -(own.gain or ZERO).value))
