"""What to train, and what has come of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from sim.engine.variant import Player, Variant
from sim.inputs.files import UserFile
from sim.learning.learner import Learner
from sim.learning.recipes import Recipe
from sim.loading.adaptation import card_checksums, rules_as_text
from sim.loading.networks import cards_in_play
from sim.loading.player_files import PlayerFile, Training, read_player
from sim.loading.players import player_of_file
from sim.studies.training.advisers import Teachers
from sim.studies.training.matches import Match

# Batches shrink so that even a short training, or one against a slow opponent, has about so many.
FEWEST_BATCHES = 500
# Where no rival can exploit a habit, the player's scores are multiplied by this, to end its exploring.
SHARPNESS = 4.0


@dataclass(frozen=True)
class Course:
    """What to train."""

    # One for each number of players. The first is measured, and its line-up is the one to compare with.
    variants: Sequence[Variant]
    name: str
    seed: int
    # Whether the learner plays against the variants' own line-up, and not against itself.
    is_response: bool = False
    start: PlayerFile | None = None
    draws_curve: bool = False
    # Where its games are counted, they come in so many batches at least.
    fewest_batches: int = FEWEST_BATCHES
    # Puts the learner, and the players that it becomes, under orders.
    restrict: Callable[[Player], Player] = lambda player: player
    # In place of those that training would find. A player that it starts from keeps its adviser and recipe.
    teachers: Teachers | None = None
    recipe: Recipe | None = None
    # Whether a player who ends clearly weaker than its adviser is made to play as that does.
    may_follow: bool = True
    # The share of a win that a stalled game costs every seat. Such a player may give up wins to finish.
    stall_cost: float = 0.0

    @property
    def can_be_exploited(self) -> bool:
        """Whether a rival might gain by knowing the player's habits."""
        first = self.variants[0]
        return first.game.resample is not None and first.scoring.has_rivals and not self.is_response


@dataclass
class Trained:
    # The best player so far, and how many games it had played.
    file: UserFile
    kept_games: int = 0
    games: int = 0
    seconds: float = 0.0
    # By the games played, the result against the course's line-up.
    curve: list[tuple[int, Match]] = field(default_factory=list)

    @property
    def training(self) -> Training:
        return read_player(self.file).training

    def after(self, earlier: "Trained") -> "Trained":
        """With the games of a first part of the same training counted in."""
        return replace(
            self,
            kept_games=earlier.games + self.kept_games if self.kept_games else earlier.kept_games,
            games=earlier.games + self.games,
            curve=[*earlier.curve, *((earlier.games + games, match) for games, match in self.curve)],
        )


def playing_all_seats(variant: Variant, file: UserFile) -> Variant:
    return variant.played_by(player_of_file(variant.game, file, variant.values))


def snapshot(course: Course, learner: Learner) -> UserFile:
    first = course.variants[0]
    training = Training(
        game=first.game.name,
        rules_version=first.game.version,
        players=sorted({variant.players for variant in course.variants}),
        rules=rules_as_text(first.values),
        further_rules={
            v.players: rules_as_text(v.values) for v in course.variants if v.players != first.players
        },
        cards=list(dict.fromkeys(card for v in course.variants for card in cards_in_play(v.game, v.values))),
        card_checksums={v.players: card_checksums(v.game, v.values) for v in course.variants},
        against=first.line_up[0].label if course.is_response else None,
        seed=course.seed,
        games=learner.games + (course.start.training.games if course.start else 0),
        sharpness=1.0 if course.can_be_exploited else SHARPNESS,
    )
    return UserFile(course.name, learner.as_file(training).content())
