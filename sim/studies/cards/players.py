"""The player that a card study is about: the strongest that is fast enough."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from sim.analysis.estimates import Estimate
from sim.engine.engine import Mode, compiles
from sim.engine.learned import FILE, LEARNED, is_learnable
from sim.engine.linker import uses_hook
from sim.engine.steering import Target
from sim.engine.variant import Variant
from sim.errors import InputError
from sim.experiments.setting import Setting
from sim.inputs.files import UserFile
from sim.loading import registry
from sim.model.parameters import Values
from sim.results.deals import Yardstick
from sim.runs.writing import write_whole
from sim.script.game import Script
from sim.studies.cards.allowance import Allowance
from sim.studies.cards.bench import Bench
from sim.studies.cards.coaching import train, training_games, trying_out
from sim.studies.cards.listing import Listed
from sim.studies.cards.subjects import SURVEYED, find_subjects
from sim.studies.seeds import later_seed
from sim.studies.training.course import FRESH, Course, playing_all_seats
from sim.studies.training.crew import Crew
from sim.studies.training.matches import FEWEST_DEALS, play_match

PLAYERS, LEARNED_FILE = "players", "learned.npz"
# The parts of the step's allowance.
TRAINING, MEETINGS = 0.96, 0.04
MOST_RIVALS, MOST_DEALS = 4, 5_000
# The share of its choices that the weaker player makes at random. Assumed.
SLIPS = 0.25
# So many random deals show which cards a learner should be made to try.
RANDOM_DEALS = 40


@dataclass(frozen=True)
class Rival:
    """An agent that the learned player met, and the learned player's result."""

    agent: str
    result: Estimate
    even: float


@dataclass(frozen=True)
class Expert:
    """The setting names it, unless it is a learned player, who has a `file`."""

    setting: Setting
    file: UserFile | None = None
    rivals: tuple[Rival, ...] = ()

    def variant(self, changes: Values | None = None) -> Variant:
        variant = self.setting.changed(changes or {}).variant()
        return playing_all_seats(variant, self.file) if self.file else variant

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


def fast_agents(setting: Setting) -> list[Setting]:
    """The game's own, the likeliest to be strong first. A search that imagines whole games is too slow."""
    game, found = setting.game, dict[str, Setting]()
    for name in [*game.ladder[::-1], game.default_agent, *game.strategies, *registry.own_agent_names(game)]:
        with suppress(InputError):
            player = (own := setting.changed({"agents": [name]})).variant().line_up[0]
            if not any(
                agent.choose and not agent.games and uses_hook(agent.choose, "apply")
                for agent in player.agents
            ):
                found.setdefault(player.label, own)
    return list(found.values())[:MOST_RIVALS]


def needs_training(setting: Setting, mode: Mode) -> bool:
    """A script's agents know only the cards that they were written for. Other games' ladders are trusted."""
    game, variant = setting.game, setting.variant()
    is_wanted = not setting.agents and (isinstance(game, Script) or not game.ladder)
    return is_wanted and compiles(mode) and is_learnable(game, variant.values)


def fewest_games(setting: Setting) -> int:
    """Enough for the steps that no study can leave out. A learned player's meetings are the largest."""
    variant = setting.variant()
    return variant.games_a_deal * (10 if setting.agents else 2 * MOST_RIVALS * FEWEST_DEALS * variant.players)


def _choices_in(variant: Variant, cards: Sequence[Listed], decision: str | None, crew: Crew) -> list[Target]:
    """The targets that are judged by choice, as a few random games show them."""
    events = Bench(variant, 0, crew.mode).play(range(RANDOM_DEALS), SURVEYED).events
    subjects = find_subjects(cards, events, isinstance(variant.game, Script), decision)
    return [target for subject in subjects if subject.method == "choice" for target in subject.targets]


def find_expert(
    setting: Setting,
    cards: Sequence[Listed],
    decision: str | None,
    folder: Path,
    seed: int,
    crew: Crew,
    allowance: Allowance,
) -> Expert:
    """A resumed study finds its learned player in the folder."""
    if setting.agents:
        player = setting.variant().line_up[0]
        # A learned player with other options set could not be rebuilt from its file alone.
        is_just_a_file = player.agent is LEARNED and player.given.keys() <= {FILE}
        return Expert(setting, player.options[FILE] if is_just_a_file else None)
    agents = fast_agents(setting)
    if not needs_training(setting, crew.mode):
        return Expert(agents[0] if agents else setting.changed({"agents": ["random"]}))
    plain, path = setting.changed({"agents": ["random"]}), folder / PLAYERS / LEARNED_FILE
    if path.exists():
        # Its training is counted again, so that the later steps get the games that they had at first.
        allowance.count(training_games(allowance.part(TRAINING)) or 0)
    else:
        path.parent.mkdir(exist_ok=True)
        variant = plain.variant()
        restrict = trying_out(_choices_in(variant, cards, decision, crew), variant.players, seed)
        course = Course([variant], LEARNED_FILE, seed, restrict=restrict)
        write_whole(path, train([course], crew, allowance.part(TRAINING))[0].content)
    learned = Expert(plain, UserFile.read(path))
    rivals = [_meet(learned.variant(), own.variant(), seed, crew, allowance, len(agents)) for own in agents]
    if rivals:
        hardest = min(range(len(rivals)), key=lambda place: rivals[place].result.high - rivals[place].even)
        if rivals[hardest].result.high < rivals[hardest].even:
            return Expert(agents[hardest], None, tuple(rivals))
    return replace(learned, rivals=tuple(rivals))


def _meet(
    learned: Variant, rival: Variant, seed: int, crew: Crew, allowance: Allowance, meetings: int
) -> Rival:
    size, games = MEETINGS * allowance.size / meetings, Yardstick.of(learned).sides * learned.games_a_deal
    deals = min(max(int(size / games), FEWEST_DEALS), MOST_DEALS) if allowance.counts_games else MOST_DEALS
    match = play_match(
        learned, rival, later_seed(seed, FRESH), crew, deals, math.inf if allowance.counts_games else size
    )
    allowance.count(match.deals * games)
    if not learned.scoring.is_together:
        return Rival(rival.line_up[0].label, match.shown, match.yardstick.even)
    allowance.count(match.deals * games)
    # Where all play together, what counts is how much better it does on the same deals.
    gain = match.gain_over(play_match(rival, rival, later_seed(seed, FRESH), crew, match.deals))
    return Rival(rival.line_up[0].label, gain.scaled(learned.scoring.unit.span), 0.0)
