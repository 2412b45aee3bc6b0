"""The simulated players that people are compared with, and the best of them."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from sim.engine.learned import FILE, LEARNED
from sim.engine.planned import PLANNED
from sim.engine.variant import Player, Variant
from sim.errors import InputError
from sim.inputs.files import PLAYER_SUFFIX
from sim.inputs.syntax import Spec, parse_spec
from sim.loading.players import choose_player, names_a_file
from sim.runs.kept_files import KeptFiles
from sim.runs.writing import write_whole
from sim.studies.league.roster import general_search
from sim.studies.playing.budget import OutOfTimeError
from sim.studies.playing.step import Step
from sim.studies.training.coaching import can_train, train
from sim.studies.training.course import Course
from sim.studies.training.matches import stronger_by
from sim.studies.training.own_agents import MOST_DEALS, fast_agents, is_a_search

RANDOM, LEARNED_FILE = Spec("random"), f"learned{PLAYER_SUFFIX}"
# A shorter training gives nothing that would be worth its compilation.
SHORTEST_TRAINING_SECONDS = 4.0
SEARCH_SIZES = (50, 500)
# A quick player may take so many times as long as a rollout should.
SLOWER = 30


@dataclass(frozen=True)
class Candidates:
    folder: Path
    # The playtests' line-ups, by their indexes in the run. The commonest comes first.
    variants: Mapping[int, Variant]
    # The best of the quick ones comes first. Random play is among them only if it is that.
    quick: list[Spec]
    searches: list[Spec]
    # The best that is quick enough to play very many games.
    rollout_player: Spec = RANDOM

    @property
    def best(self) -> Spec:
        return self.quick[0]

    @property
    def commonest(self) -> Variant:
        return next(iter(self.variants.values()))

    def player(self, spec: Spec, variant: Variant | None = None) -> Player:
        variant = variant or self.commonest
        return choose_player(variant.game, spec, variant.values, self.folder)

    def in_all_seats(self, spec: Spec, variant: Variant) -> Variant:
        return variant.played_by(self.player(spec, variant))


def find_candidates(
    variants: Mapping[int, Variant], folder: Path, step: Step, rollout_seconds: float, search_seconds: float
) -> Candidates:
    """The seconds are the most that a rollout, and a game between searches, should take."""
    found = Candidates(folder, variants, [], [])
    first = found.commonest
    named = [parse_spec(name) for name in fast_agents(first) if not names_a_file(name)]
    seated = [
        Spec(KeptFiles().add_data(player.options[FILE]))
        for variant in variants.values()
        for player in variant.line_up
        if player.agent in (LEARNED, PLANNED)
    ]
    quick = _playable(found, [*named, *seated, RANDOM])
    best = own_best = _strongest(found, quick, step.step("agents", 0.15), SLOWER * rollout_seconds)
    if can_train(first, step.compute.mode) and step.budget.left >= SHORTEST_TRAINING_SECONDS:
        with suppress(OutOfTimeError):
            quick.append(_trained(found, best, step.step("training", 0.85)))
            best = _strongest(found, [best, quick[-1]], step.step("learned"), SLOWER * rollout_seconds)
    # Few rollouts of a good player say more than many random ones.
    fast = (own for own in (best, own_best) if own != RANDOM)
    rollout_player = next(
        (own for own in fast if _takes_less(found.in_all_seats(own, first), rollout_seconds, step)),
        best if own_best == RANDOM else own_best,
    )
    ladder = _playable(found, [parse_spec(name) for name in first.game.ladder if not names_a_file(name)])
    searches = [spec for spec in ladder if is_a_search(found.player(spec, first))]
    return replace(
        found,
        rollout_player=rollout_player,
        quick=[best, *(spec for spec in quick if spec not in (best, RANDOM))],
        searches=[
            spec
            for spec in searches or _playable(found, list(map(general_search, SEARCH_SIZES)))
            if _takes_less(found.in_all_seats(spec, first), search_seconds, step)
        ],
    )


def _playable(found: Candidates, specs: list[Spec]) -> list[Spec]:
    """Without repeats. One with a memory cannot be asked about a single position."""
    playable: dict[str, Spec] = {}
    for spec in specs:
        with suppress(InputError):
            if not any(found.player(spec, variant).agent.memory for variant in found.variants.values()):
                playable[str(spec)] = spec
    return list(playable.values())


def _takes_less(variant: Variant, seconds: float, step: Step) -> bool:
    step.compile([variant])
    return step.compute.timings.of(variant, seconds) < seconds


def _strongest(found: Candidates, specs: list[Spec], step: Step, seconds: float) -> Spec:
    tables = [(spec, found.in_all_seats(spec, found.commonest)) for spec in specs]
    best, *others = [own for own in tables if _takes_less(own[1], seconds, step)] or tables[-1:]
    for place, other in enumerate(others):
        with suppress(OutOfTimeError):
            meeting = step.step(str(other[0]), 1 / (len(others) - place))
            if stronger_by(other[1], best[1], meeting, MOST_DEALS).low > 0:
                best = other
    return best[0]


def _trained(found: Candidates, rival: Spec, step: Step) -> Spec:
    by_count = {own.players: found.in_all_seats(rival, own) for own in found.variants.values()}
    (file,) = train(step, [Course(list(by_count.values()), LEARNED_FILE, step.seed)])
    write_whole(found.folder / LEARNED_FILE, file.content)
    return Spec(LEARNED_FILE)
