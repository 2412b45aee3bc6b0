"""The player that a card study is about: the strongest that is fast enough, and its further training."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from sim.analysis.estimates import Estimate, bounded_mean
from sim.engine.engine import Mode, compiles
from sim.engine.learned import FILE, LEARNED, is_learnable
from sim.engine.linker import uses_hook
from sim.engine.steering import Target, order_for, steered
from sim.engine.variant import Player, Variant
from sim.errors import InputError
from sim.experiments.setting import Setting
from sim.inputs.files import UserFile
from sim.loading import registry
from sim.model.parameters import Values
from sim.results.deals import Yardstick
from sim.runs.progress import Progress
from sim.runs.writing import write_whole
from sim.script.game import Script
from sim.script.runtime.steering import Steer
from sim.studies.cards.allowance import Allowance
from sim.studies.cards.bench import Bench
from sim.studies.cards.listing import Listed
from sim.studies.cards.subjects import SURVEYED, find_subjects
from sim.studies.seeds import later_seed
from sim.studies.training.course import FRESH, Course, playing_all_seats, teach_all, trainings_at_once
from sim.studies.training.crew import Crew
from sim.studies.training.matches import FEWEST_DEALS, play_match

PLAYERS, LEARNED_FILE = "players", "learned.npz"
# The parts of the step's allowance.
TRAINING, MEETINGS = 0.96, 0.04
MOST_RIVALS, MOST_DEALS = 4, 5_000
# The share of its choices that the weaker player makes at random. Assumed.
SLIPS = 0.25
# The shares of its training games in which a seat is made to take no target, one and two.
TRIED_OUT = (0.4, 0.4, 0.2)
ORDERS, RANDOM_DEALS = 4_099, 40
SHORTEST_TRAINING, FEWEST_TRAINING_GAMES = 0.3, 200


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


def trying_out(targets: Sequence[Target], players: int, seed: int) -> Callable[[Player], Player]:
    """Makes one seat take some of the targets, in a share of the games that a player trains on.

    Left alone, it would never learn to use a card that it does not like, which would then seem too weak.
    """
    if not targets:
        return lambda player: player
    luck = np.random.default_rng(seed)

    def order() -> np.ndarray:
        count = int(luck.choice(len(TRIED_OUT), p=TRIED_OUT))
        wanted = [(Steer.TAKE_AT_ONCE, targets[place]) for place in luck.integers(len(targets), size=count)]
        return order_for(1 << int(luck.integers(players)), *wanted)

    return partial(steered, orders=np.array([order() for _ in range(ORDERS)]))


def _choices_in(variant: Variant, cards: Sequence[Listed], decision: str | None, crew: Crew) -> list[Target]:
    """As a few random games show them."""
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
        return Expert(
            setting,
            player.options[FILE] if player.agent is LEARNED and not player.given.keys() - {FILE} else None,
        )
    agents = fast_agents(setting)
    if not needs_training(setting, crew.mode):
        return Expert(agents[0] if agents else setting.changed({"agents": ["random"]}))
    plain, path = setting.changed({"agents": ["random"]}), folder / PLAYERS / LEARNED_FILE
    if path.exists():
        allowance.count(_training_games(allowance.part(TRAINING)) or 0)
    else:
        path.parent.mkdir(exist_ok=True)
        variant = plain.variant()
        restrict = trying_out(_choices_in(variant, cards, decision, crew), variant.players, seed)
        course = Course([variant], LEARNED_FILE, seed, restrict=restrict)
        write_whole(path, train([course], crew, allowance.part(TRAINING))[0].content)
    learned = Expert(plain, UserFile.read(path))
    rivals = [_meet(learned.variant(), own.variant(), seed, crew, allowance, len(agents)) for own in agents]
    weakest = min(
        range(len(rivals)), key=lambda place: rivals[place].result.high - rivals[place].even, default=None
    )
    if weakest is not None and rivals[weakest].result.high < rivals[weakest].even:
        return Expert(agents[weakest], None, tuple(rivals))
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
    # Where all play together, what counts is how much better it does on the same deals.
    gains = match.results - play_match(rival, rival, later_seed(seed, FRESH), crew, match.deals).results
    gain = bounded_mean(gains.mean(), gains.var(ddof=1), len(gains), 1.0)
    return Rival(rival.line_up[0].label, gain.scaled(learned.scoring.unit.span), 0.0)


def _training_games(allowance: Allowance, courses: int = 1) -> int | None:
    return max(int(allowance.size / courses), FEWEST_TRAINING_GAMES) if allowance.counts_games else None


def train(courses: Sequence[Course], crew: Crew, allowance: Allowance) -> list[UserFile]:
    """They share the whole of the allowance."""
    turns = math.ceil(len(courses) / trainings_at_once(crew, len(courses)))
    seconds = max(allowance.size / turns, SHORTEST_TRAINING)
    sized = [replace(own, seconds=seconds, games=_training_games(allowance, len(courses))) for own in courses]
    taught = list(teach_all(sized, replace(crew, progress=Progress())))
    allowance.count(sum(games for _, games in taught))
    return [file for file, _ in taught]
