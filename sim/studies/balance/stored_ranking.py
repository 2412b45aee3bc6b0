"""Reads a study that was stored before there were leagues. It trained one player, and held a tournament."""

from dataclasses import replace

from sim.inputs.files import PLAYER_SUFFIX, UserFile
from sim.loading.player_files import read_player
from sim.results.standings import read_standings
from sim.runs.manifest import MANIFEST
from sim.runs.stored import StoredRun, open_run
from sim.studies.balance.lab import Lab
from sim.studies.balance.meetings import WinsMore
from sim.studies.league.findings import RANDOM, Check, League, Member
from sim.studies.league.ranking import gains_over_mix
from sim.studies.league.roster import Roster

TOURNAMENT, CHALLENGE = "players", "players-search"


def league_of_stored_ranking(lab: Lab, roster: Roster) -> League | None:
    """Its tournament's winner alone is the top, which nothing has shown to be settled."""
    if not (run := _opened(lab, TOURNAMENT)):
        return None
    schedule = run.manifest.study.tournament
    if not (schedule and (standings := read_standings(run, schedule))):
        return None
    skill = f" ({lab.base.skills[0].label})" if lab.base.skills else ""
    standings = standings.renamed({name: name.removesuffix(skill) for name in standings.head_to_head})
    gains, best = gains_over_mix(standings), standings.standings[0].name
    members = [
        Member(name, "agent" if name in roster.agents else "training", gains[name], name == best)
        for name in (own.name for own in standings.standings)
        if name in roster.agents or name.endswith(PLAYER_SUFFIX)
    ]
    checks = [Check("trainings", "unclear"), Check("more training", "unclear")]
    if (challenge := _opened(lab, CHALLENGE)) and roster.searches:
        (name,), entrants = roster.searches, lab.line_ups.league_searches * 2
        gain = WinsMore(entrants, [(0, 1)], lab.margin).claim(challenge, range(len(challenge.counts))).measure
        members.append(Member(name, "search", gain.estimate))
        checks.append(Check("search", "gains" if gain.estimate.low > 0 else "unclear", gain.estimate, name))
    league = League(
        game=lab.base.game.name,
        unit=lab.base.scoring.unit.name,
        margin=lab.margin,
        members=members,
        checks=checks,
        is_settled=False,
        standings=standings,
        over_random=None
        if best == RANDOM
        else standings.head_to_head[best][RANDOM].shifted(-standings.yardstick.even),
    )
    file = UserFile.read(roster.folder / league.of_kind("training")[0].name)
    return replace(league, training_games=read_player(file).training.games)


def _opened(lab: Lab, name: str) -> StoredRun | None:
    if (lab.run_folder(name) / MANIFEST).exists():
        lab.runs[name] = open_run(lab.run_folder(name))
    return lab.runs.get(name)
