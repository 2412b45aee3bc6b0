"""The player that a card study is about: the strongest that is fast enough."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from sim.analysis.estimates import Estimate
from sim.engine.engine import Mode
from sim.engine.learned import FILE, LEARNED
from sim.engine.steering import Target
from sim.engine.variant import Variant
from sim.experiments.setting import Setting
from sim.inputs.files import UserFile
from sim.loading.player_files import read_player
from sim.model.parameters import Values
from sim.studies.cards.listing import Listed
from sim.studies.cards.orders import trying_out
from sim.studies.cards.subjects import SURVEYED, find_subjects
from sim.studies.playing.batch import Batch
from sim.studies.playing.budget import OutOfTimeError
from sim.studies.playing.step import Step
from sim.studies.training.coaching import PLAYERS, can_train, train_and_keep
from sim.studies.training.course import Course, playing_all_seats
from sim.studies.training.matches import FEWEST_MATCH_DEALS, play_matches
from sim.studies.training.own_agents import ENOUGH_AGENTS, fast_agents

LEARNED_FILE = "learned.npz"
# The training's share of the step's budget. The meetings with the game's own agents have the rest.
TRAINING = 0.96
MOST_DEALS = 5_000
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


def own_agents(setting: Setting) -> list[Setting]:
    names = fast_agents(setting.changed({"agents": ["random"]}).variant())
    return [setting.changed({"agents": [name]}) for name in names]


def needs_training(setting: Setting, mode: Mode) -> bool:
    """Where cards are chosen, a game's agents know only those that they were written for."""
    game, variant = setting.game, setting.variant()
    is_wanted = not setting.agents and (bool(game.decisions) or not game.ladder)
    return is_wanted and can_train(variant, mode)


def fewest_games(setting: Setting) -> int:
    """Enough for the steps that no study can leave out. A learned player's meetings are the largest."""
    variant = setting.variant()
    if setting.agents:
        return 10 * variant.games_a_deal
    meetings = 2 * max(ENOUGH_AGENTS, len(own_agents(setting)))
    return meetings * FEWEST_MATCH_DEALS * variant.players * variant.games_a_deal


def _choices_in(variant: Variant, cards: Sequence[Listed], decision: str | None, mode: Mode) -> list[Target]:
    """The targets that are judged by choice, as a few random games show them."""
    events = Batch(0, mode, range(RANDOM_DEALS)).play(variant, SURVEYED).events
    subjects = find_subjects(cards, events, decision)
    return [target for subject in subjects if subject.method == "choice" for target in subject.targets]


def find_expert(
    setting: Setting, cards: Sequence[Listed], decision: str | None, folder: Path, step: Step
) -> Expert:
    """A resumed study finds its learned player in the folder."""
    if setting.agents:
        player = setting.variant().line_up[0]
        # A learned player with other options set could not be rebuilt from its file alone.
        is_just_a_file = player.agent is LEARNED and player.given.keys() <= {FILE}
        return Expert(setting, player.options[FILE] if is_just_a_file else None)
    plain = setting.changed({"agents": ["random"]})
    agents = own_agents(setting)
    if not needs_training(setting, step.compute.mode):
        return Expert(agents[0] if agents else plain)
    path = folder / PLAYERS / LEARNED_FILE
    variant, training = plain.variant(), step.step("training", TRAINING, is_needed=True)
    targets = _choices_in(variant, cards, decision, step.compute.mode)
    restrict = trying_out(targets, variant.players, training.seed)
    train_and_keep(training, {path: Course([variant], LEARNED_FILE, training.seed, restrict=restrict)})
    learned, met = Expert(plain, UserFile.read(path)), list[tuple[Setting, Rival]]()
    each = (1 - TRAINING) * step.budget.size / max(len(agents), 1)
    for agent in agents:
        # An agent that is too slow to meet would be too slow for the study.
        with suppress(OutOfTimeError):
            meeting = step.step_with("meetings", step.budget.part(each))
            met.append((agent, _meet(learned.variant(), agent.variant(), meeting)))
    rivals = tuple(rival for _, rival in met)
    training_record = read_player(UserFile.read(path)).training
    if training_record.follows_advice and training_record.advice and training_record.advice.agent:
        return Expert(setting.changed({"agents": [training_record.advice.agent]}), None, rivals)
    if met:
        agent, hardest = min(met, key=lambda own: own[1].result.high - own[1].even)
        if hardest.result.high < hardest.even:
            return Expert(agent, None, rivals)
    return replace(learned, rivals=rivals)


def _meet(learned: Variant, rival: Variant, step: Step) -> Rival:
    """Where all play together, what counts is how much better it does on the same deals."""
    pairs = [(learned, rival)] if learned.scoring.has_rivals else [(learned, rival), (rival, rival)]
    matches = play_matches(pairs, step, MOST_DEALS)
    yardstick = matches[0].yardstick
    result = yardstick.versus(matches[0].results, lambda: matches[-1].results)
    return Rival(rival.line_up[0].label, result, yardstick.even)
