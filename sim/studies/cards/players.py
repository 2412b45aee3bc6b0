"""The players that a card study is about: those at the top of its league, unless one was named."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sim.engine.engine import Mode
from sim.engine.learned import FILE, LEARNED
from sim.engine.variant import Player, Variant
from sim.experiments.setting import Setting
from sim.inputs.files import UserFile
from sim.model.parameters import Values
from sim.studies.cards.inquiry import Inquiry
from sim.studies.cards.listing import Listed
from sim.studies.cards.orders import trying_out
from sim.studies.cards.subjects import find_subjects
from sim.studies.cards.survey import random_events
from sim.studies.cards.witnesses import Witness
from sim.studies.league.findings import RANDOM, League
from sim.studies.league.forming import Entry, form_league
from sim.studies.league.kept import outplayed_lines
from sim.studies.league.roster import Roster, league_agents, league_search
from sim.studies.playing.step import Step
from sim.studies.training.coaching import PLAYERS, can_train
from sim.studies.training.course import playing_all_seats
from sim.studies.training.own_agents import fast_agents

# A league with so many seconds also tries a search, of so many iterations.
SECONDS_FOR_A_SEARCH, SEARCH_ITERATIONS = 30, 50
# The share of its choices that the weaker player makes at random. Assumed.
SLIPS = 0.25


@dataclass(frozen=True)
class Expert:
    """The setting names it, unless it is a learned player, who has a `file`."""

    setting: Setting
    file: UserFile | None = None
    league: League | None = None
    # Those whose games the verdicts are drawn from, with this one first. Empty without a league.
    witnesses: Sequence[Witness] = ()
    # The league's, the best first.
    plans: Sequence[UserFile] = ()

    def variant(self, changes: Values | None = None) -> Variant:
        variant = self.setting.changed(changes or {}).variant()
        return playing_all_seats(variant, self.file) if self.file else variant

    def at_random(self) -> Variant:
        return self.setting.changed({"agents": [RANDOM]}).variant()

    def weaker(self) -> Variant:
        """With the game's lowest skill, where it has skills, and otherwise with slips."""
        skills, variant = self.setting.game.skills, self.variant()
        if skills and skills.ladder and skills.ladder[0] != variant.skills[0].label:
            return self.variant({"skills": [skills.ladder[0]]})
        return with_slips(variant, SLIPS)


def with_slips(variant: Variant, share: float) -> Variant:
    player = variant.line_up[0]
    noise = max(share, player.options["noise"])
    return variant.played_by(replace(player, options=player.options | {"noise": noise}))


def own_agents(setting: Setting) -> list[Setting]:
    names = fast_agents(setting.changed({"agents": ["random"]}).variant())
    return [setting.changed({"agents": [name]}) for name in names]


def needs_training(setting: Setting, mode: Mode) -> bool:
    return not setting.agents and can_train(setting.variant(), mode)


def trying_the_cards(
    variant: Variant, cards: Sequence[Listed], decision: str | None, seed: int, mode: Mode
) -> Callable[[Player], Player]:
    """Orders for a learner to try each card that is judged by choice, as a few random games show them."""
    subjects = find_subjects(cards, random_events(variant, mode), decision)
    targets = [target for subject in subjects if subject.method == "choice" for target in subject.targets]
    return trying_out(targets, variant.players, seed)


def find_expert(inquiry: Inquiry, cards: Sequence[Listed], folder: Path, step: Step) -> Expert:
    setting = inquiry.setting
    if setting.agents:
        return _named(setting)
    plain, budget = setting.changed({"agents": [RANDOM]}), step.budget
    if not needs_training(setting, step.compute.mode):
        return Expert(next(iter(own_agents(setting)), plain))
    # Only the clock can show that a search is too slow.
    has_search = not budget.counts_games and budget.size >= SECONDS_FOR_A_SEARCH
    search = league_search(setting, SEARCH_ITERATIONS) if has_search else {}
    roster, variant = Roster(plain, folder / PLAYERS, league_agents(setting), search), plain.variant()
    restrict = trying_the_cards(variant, cards, inquiry.decision, step.seed, step.compute.mode)
    entry = Entry(roster, [variant], inquiry.margin, inquiry.size, restrict)
    return expert_of(form_league(entry, step), roster)


def expert_of(league: League, roster: Roster) -> Expert:
    """The trainings near the top speak for it. A plan or an agent cannot use a card that is new to it."""
    near = [own for own in league.of_kind("training") if not league.is_far_behind(own)]
    members = list(
        dict.fromkeys([*([own for own in league.top if own.kind == "training"] or league.top), *near])
    )
    # A best response that tops the league alone has the luck of its training too.
    variants = [roster.variant(own.name) for own in members]
    witnesses = [Witness(own, is_training=own.line_up[0].agent is LEARNED) for own in variants]
    if not league.is_settled:
        # With more training, one of these might come out on top.
        behind = outplayed_lines(league, roster.folder)
        witnesses += [Witness(roster.variant(own.name), True, counts=False) for own in behind]
    first = _named(roster.setting.changed(roster.changes(members[0].name)))
    plans = [UserFile.read(roster.folder / own.name) for own in league.of_kind("plan")]
    return replace(first, league=league, witnesses=witnesses, plans=plans)


def _named(setting: Setting) -> Expert:
    player = setting.variant().line_up[0]
    # A learned player with other options set could not be rebuilt from its file alone.
    is_just_a_file = player.agent is LEARNED and player.given.keys() <= {FILE}
    return Expert(setting, player.options[FILE] if is_just_a_file else None)
