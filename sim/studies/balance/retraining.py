"""Retrains a study's learned players for other rules, which they would otherwise misjudge."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from zlib import crc32

from sim.engine.learned import FILE, LEARNED
from sim.engine.variant import Player, Variant
from sim.inputs.files import UserFile
from sim.loading.adaptation import rules_as_text
from sim.loading.player_files import PlayerFile, read_player
from sim.loading.players import with_file
from sim.studies.balance.lab import RETRAINING, Lab
from sim.studies.playing.step import seed_for
from sim.studies.training.coaching import PLAYERS, size_to_fit, train_and_keep
from sim.studies.training.course import Course

# Their folder, in that of the players.
ADAPTED = "adapted"
# The share of a run's time that goes to retraining its learned players.
RETRAINING_SHARE = 0.5
# Rules are strange to a player if they add this share to the situations that it has met. It then needs that
# share of its whole training again before its games say anything about them. Both are assumed.
STRANGE_SHARE, RELEARNING_SHARE = 0.1, 0.5


def with_retrained_players(lab: Lab, variants: Sequence[Variant], share: float = 1.0) -> list[Variant]:
    """`share` is that of the run which they are to play.

    The unchanged rules get the same further training, so that more practice is not taken for a better rule.
    """
    if not lab.can_train:
        return list(variants)
    wanted: dict[object, tuple[UserFile, Variant]] = {}
    for variant in variants:
        for player in (*variant.line_up, *variant.team_line_up):
            if player.agent is LEARNED and (key := _key(player, variant)) not in lab.retrained:
                wanted.setdefault(key, (player.options[FILE], variant))
    if wanted:
        _retrain(lab, wanted, RETRAINING_SHARE * share)

    def retrained(player: Player, variant: Variant) -> Player:
        if player.agent is not LEARNED:
            return player
        return with_file(player, variant.game, lab.retrained[_key(player, variant)], variant.values)

    return [own.with_each_player(partial(retrained, variant=own)) for own in variants]


def _retrain(lab: Lab, wanted: dict[object, tuple[UserFile, Variant]], share: float) -> None:
    """All have the same seed and as many games, so a rule that changes nothing leaves the same player."""
    step, seed = lab.in_hand.step("retraining", share), seed_for(lab.study.seed, "retraining")
    folder = lab.folder / PLAYERS / ADAPTED
    courses = {
        folder / f"{crc32(repr(key).encode()):08x}" / file.name: Course(
            [variant], file.name, seed, start=read_player(file)
        )
        for key, (file, variant) in wanted.items()
    }
    step, games = step.showing("Retraining a player"), lab.training_games(RETRAINING)
    if not games and not all(path.exists() for path in courses):
        games, batches = size_to_fit(step, list(courses.values()))
        courses = {path: replace(course, fewest_batches=batches) for path, course in courses.items()}
    train_and_keep(step, courses, games)
    for key, path in zip(wanted, courses, strict=True):
        lab.retrained[key] = replace(UserFile.read(path), is_given=True)


def is_still_a_beginner(before: Variant, retrained: Variant) -> bool:
    """Whether its rules put a learned player into many new situations, which it has had no time to learn.

    In those it falls back on its adviser's habits, and the change in its games would be blamed on the rules.
    """
    players = zip(*((*own.line_up, *own.team_line_up) for own in (before, retrained)), strict=True)
    files = {old.options[FILE].sha256: (old, new) for old, new in players if old.agent is LEARNED}
    return any(
        _has_much_to_learn(*(read_player(own.options[FILE]) for own in pair)) for pair in files.values()
    )


def _has_much_to_learn(before: PlayerFile, after: PlayerFile) -> bool:
    is_strange = len(after.policy.weights) > (1 + STRANGE_SHARE) * len(before.policy.weights)
    return is_strange and after.training.games < (1 + RELEARNING_SHARE) * before.training.games


def under_rules_of(rules: Variant, players: Variant) -> Variant:
    """The first variant, played by the learned player of the second as it stands."""
    player = players.line_up[0]
    return rules.played_by(with_file(player, rules.game, player.options[FILE], rules.values))


def _key(player: Player, variant: Variant) -> object:
    return player.options[FILE].sha256, variant.players, tuple(rules_as_text(variant.values).items())
