"""Who plays this game best? For a game with no ladder: a player is trained, and a tournament ranks it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from sim.analysis.estimates import ALPHA
from sim.inputs.files import UserFile
from sim.inputs.syntax import Spec
from sim.loading.player_files import read_player
from sim.results.standings import Standings
from sim.studies.balance.findings import Answer, Finding, describe_players
from sim.studies.balance.lab import Lab
from sim.studies.balance.line_ups import Entrant, entrant_for
from sim.studies.balance.meetings import (
    MeetingMeasure,
    WinsMore,
    describe_meeting,
    play_tournament,
    variants_of_pairs,
)
from sim.studies.balance.question import Answers, Question
from sim.studies.balance.scenarios import at_each_count
from sim.studies.playing.resuming import begun_run

# Each step's share of the time that the question has left. The search gets the rest.
SHARES = {"training": 0.8, "tournament": 0.35}
# A search is the subject only if a study could play about so many of its games in each scenario.
FEWEST_SEARCHED = 2_000
# The part of a study's time that the usual scenarios get, roughly.
SCENARIO_SHARE = 0.07


@dataclass(frozen=True, kw_only=True)
class PlayersFinding(Finding):
    """No claim about the game, so the ledger does not retest it."""

    question = "players"
    # The players of the headlines.
    subject: Entrant
    strongest: Entrant
    learned: Entrant
    # The strongest against random play; None if random play is rated first.
    over_random: MeetingMeasure | None
    # The search against the best of the fast players; None where it was too slow.
    search: MeetingMeasure | None
    training_games: int
    # Whether the designer chose the subject.
    is_given: bool

    @property
    def beats_random(self) -> bool:
        return self.verdict == "fair"

    @property
    def severity(self) -> tuple[int, float]:
        """It says how to read all the others."""
        return (3, 0.0) if self.beats_random else (-2, 0.0)


@dataclass(frozen=True)
class PlayersAnswer(Answer):
    findings: Sequence[PlayersFinding]
    standings: Standings


def ask(lab: Lab, answers: Answers) -> PlayersAnswer:
    counts = at_each_count(lab.setting, {"agents": ["random"]})
    taken = {entrant.label for entrant in lab.line_ups.ladder}
    name = "self_taught.npz" if "learned.npz" in taken else "learned.npz"
    path = lab.train(name, counts, SHARES["training"])
    entrants = [*lab.line_ups.ladder, entrant_for(lab.setting, Spec(path.absolute().as_posix()))]
    run, standings = play_tournament(lab, "players", entrants, SHARES["tournament"], is_needed=True)
    labels = [entrant.label for entrant in entrants]
    ranked = [labels.index(standing.name) for standing in standings.standings]
    best, over_random = entrants[ranked[0]], None
    # Random play is the first entrant.
    if ranked[0] != 0:
        pairs = [(ranked[0], 0)]
        probe = WinsMore(entrants, pairs, lab.margin)
        over_random = probe.claim(run, variants_of_pairs(run, pairs), ALPHA / (len(entrants) - 1)).measure
    challenge = _challenge(lab, best)
    is_search_best = challenge and challenge.estimate.low > 0 and challenge.lone.label not in labels
    strongest = challenge.lone if challenge and is_search_best else best
    beats_random = is_search_best or (over_random is not None and over_random.estimate.low > 0)

    subject = strongest if is_search_best and _affords(lab, strongest, len(counts)) else best
    if is_given := bool(lab.setting.agents):
        subject = entrant_for(lab.setting, lab.setting.agents[0])
    # The skill question takes the first as the weakest.
    ladder = [entrants[0], *(entrants[place] for place in reversed(ranked) if place)]
    if is_search_best:
        ladder.append(strongest)
    lab.line_ups = replace(lab.line_ups, ladder=ladder, challengers=[ladder[-1], entrants[-1]])
    lab.setting = lab.setting.changed(subject.changes)
    meeting = over_random or challenge
    finding = PlayersFinding(
        verdict="fair" if beats_random else "undecided",
        about=describe_meeting(meeting) if meeting else describe_players(best.variant),
        subject=subject,
        strongest=strongest,
        learned=entrants[-1],
        over_random=over_random,
        search=challenge,
        training_games=read_player(UserFile.read(path)).training.games,
        is_given=is_given,
    )
    return PlayersAnswer([finding], standings)


def _challenge(lab: Lab, best: Entrant) -> MeetingMeasure | None:
    if not lab.line_ups.searches:
        return None
    probe, name = WinsMore([lab.line_ups.searches[0], best], [(0, 1)], lab.margin), "players-search"
    run = lab.if_time_allows(name, partial(lab.play, name, probe.variants(lab.setting)))
    return probe.claim(run, range(len(run.counts))).measure if run else None


def _affords(lab: Lab, search: Entrant, counts: int) -> bool:
    """A resumed study keeps the subject that it had, whatever the clock says now."""
    if begun := begun_run(lab.run_folder("seats-usual")):
        return begun.variants[0].agents[0].label == search.label
    if lab.games:
        return lab.games <= FEWEST_SEARCHED
    return (
        FEWEST_SEARCHED * counts * lab.seconds_a_game([search.variant])
        <= SCENARIO_SHARE * lab.study.budget.size
    )


QUESTION = Question("players", ask, weight=50, suits=lambda lab: lab.line_ups.is_unranked)
