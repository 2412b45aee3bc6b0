"""Who plays this game best? A league finds that out, and its top plays in the rest of the study."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from sim.engine.variant import Player, Variant
from sim.inputs.syntax import parse_spec
from sim.studies.balance.findings import Answer, Finding, describe_players
from sim.studies.balance.lab import WHOLE_LEAGUE, Lab
from sim.studies.balance.line_ups import Entrant, entrant_for, skill_ladder
from sim.studies.balance.question import Answers, Question
from sim.studies.balance.scenarios import at_each_count
from sim.studies.balance.stored_ranking import league_of_stored_ranking
from sim.studies.cards.listing import choose_columns, list_cards
from sim.studies.cards.players import trying_the_cards
from sim.studies.cards.study import has_cards
from sim.studies.league.findings import RANDOM, League, Member
from sim.studies.league.forming import Entry, form_league
from sim.studies.league.roster import Roster
from sim.studies.playing.budget import Budget
from sim.studies.playing.resuming import begun_run
from sim.studies.training.coaching import PLAYERS

# A search is the subject only if a study could play about so many of its games in each scenario.
FEWEST_SEARCHED = 2_000
# The part of a study's time that the usual scenarios get, roughly.
SCENARIO_SHARE = 0.05


@dataclass(frozen=True, kw_only=True)
class PlayersFinding(Finding):
    """No claim about the game, so the ledger does not retest it."""

    question = "players"
    league: League
    # The players of the headlines.
    subject: Entrant
    strongest: Entrant
    # Whether the designer chose the subject.
    is_given: bool

    @property
    def severity(self) -> tuple[int, float]:
        """It says how to read all the others."""
        return (3, 0.0) if self.league.beats_random else (-2, 0.0)


@dataclass(frozen=True)
class PlayersAnswer(Answer):
    findings: Sequence[PlayersFinding]


def ask(lab: Lab, answers: Answers) -> PlayersAnswer:
    agents, searches = (
        {own.player.label: own.changes["agents"][0] for own in entrants}
        for entrants in (lab.line_ups.contenders, lab.line_ups.league_searches)
    )
    roster = Roster(lab.setting, lab.folder / PLAYERS, agents, searches)
    counts = at_each_count(lab.setting, {"agents": [RANDOM]})
    league = league_of_stored_ranking(lab, roster) or _form(lab, roster, counts)

    def entrant(member: Member) -> Entrant:
        return Entrant(roster.changes(member.name), roster.variant(member.name))

    # An agent that is level plays faster than a learned player, and needs no retraining for another rule.
    level = {own.name: own for own in league.top if own.kind == "agent"}
    default = next(
        (name for name, spec in agents.items() if spec == parse_spec(lab.base.game.default_agent)), ""
    )
    champion = level.get(default) or next(iter(level.values()), league.top[0])
    subject, strongest = entrant(champion), entrant(league.stronger_search or champion)
    if is_given := bool(lab.setting.agents):
        subject = entrant_for(lab.setting, lab.setting.agents[0])
    elif league.stronger_search and _affords(lab, strongest, len(counts)):
        subject = strongest
    lab.setting = lab.setting.changed(subject.changes)
    lab.league, lab.roster, lab.champion = league, roster, champion
    ranked = [entrant(member) for member in league.members if member.gain]
    _rearrange_line_ups(lab, ranked, [entrant(league.of_kind("training")[0]), entrant(champion), strongest])
    finding = PlayersFinding(
        verdict="fair" if league.beats_random else "undecided",
        about=describe_players(strongest.variant),
        league=league,
        subject=subject,
        strongest=strongest,
        is_given=is_given,
    )
    return PlayersAnswer([finding])


def _form(lab: Lab, roster: Roster, counts: Sequence[Variant]) -> League:
    games = lab.training_games(WHOLE_LEAGUE)
    step = lab.in_hand.step_with("league", Budget(games, counts_games=True) if games else lab.in_hand.budget)
    return form_league(Entry(roster, counts, lab.margin, lab.size, _orders(lab, counts[0])), step)


def _orders(lab: Lab, at_random: Variant) -> Callable[[Player], Player]:
    """The same players are to judge the cards, so they must try those that they dislike."""
    if not has_cards(lab.base.game):
        return lambda player: player
    cards = list_cards(lab.base, choose_columns(lab.base, None, None))
    return trying_the_cards(at_random, cards, None, lab.in_hand.seed, lab.mode)


def _rearrange_line_ups(lab: Lab, ranked: Sequence[Entrant], joining: Sequence[Entrant]) -> None:
    """`ranked` has the strongest first. The last of those `joining` the ladder is the strongest of all."""
    line_ups, places = lab.line_ups, {own.label: place for place, own in enumerate(ranked)}
    challengers = [joining[-1], *(own for own in ranked if own.player.label != RANDOM)]
    if by_skill := skill_ladder(lab.setting):
        lab.line_ups = replace(line_ups, ladder=by_skill, challengers=challengers)
        return
    # The skill question takes the first as the weakest.
    weakest, *others = {own.label: own for own in (*line_ups.ladder, *joining)}.values()
    if not lab.setting.game.ladder:
        others.sort(key=lambda own: -places.get(own.label, 0))
    lab.line_ups = replace(
        line_ups, ladder=[weakest, *others], challengers=challengers, strongest=joining[-1]
    )


def _affords(lab: Lab, search: Entrant, counts: int) -> bool:
    """A resumed study keeps the subject that it had, whatever the clock says now."""
    if begun := begun_run(lab.run_folder("seats-usual")):
        return begun.variants[0].agents[0].label == search.player.label
    if lab.games:
        return lab.games <= FEWEST_SEARCHED
    return (
        FEWEST_SEARCHED * counts * lab.seconds_a_game([search.variant])
        <= SCENARIO_SHARE * lab.study.budget.size
    )


QUESTION = Question("players", ask, weight=140, suits=lambda lab: bool(lab.line_ups.contenders))
