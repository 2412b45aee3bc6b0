"""What the strongest player at hand would do at a decision, and how each option fares."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from sim.analysis.estimates import Estimate
from sim.authoring.explain import explaining
from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.engine.variant import Player, Variant
from sim.errors import InputError
from sim.inputs.syntax import Spec, parse_spec
from sim.loading.players import choose_player
from sim.model.scoring import Unit
from sim.runs.compute import Compute
from sim.studies.league.roster import general_search
from sim.studies.playing.budget import Budget
from sim.studies.playing.step import Step
from sim.studies.playtests.rating import Rollouts, rate_options
from sim.studies.training.own_agents import best_consultant, is_a_search

RATING_SECONDS, CHOOSING_SECONDS = 2.0, 2.0
# A player is too slow for the rollouts if a game takes it longer.
ROLLOUT_SECONDS = 0.004
# For a game that has nothing better than random play.
SEARCHES = (general_search(30), general_search(5_000))
# The best of several ratings is partly luck, so it must be this sure to overrule the player.
OVERRULING_ALPHA = 0.01


@dataclass(frozen=True)
class Hint:
    action: int
    # The labels of the player who was asked, and of the one who played the rollouts.
    player: str
    rollout_player: str
    have_slips: bool
    # Whether the rollouts found a clearly better action than that player's own.
    is_overruled: bool
    # By action, in the unit. The one that is surest to be good comes first.
    ratings: dict[int, Estimate]
    unit: Unit


class Hinter:
    """For one variant. Unless a player is `given`, it takes the game's top search, or its best agent."""

    def __init__(self, variant: Variant, mode: Mode, given: Spec | None = None) -> None:
        self._variant, self._mode = variant, mode
        step = Step(0, Budget(CHOOSING_SECONDS), Compute.on_this_thread(mode))
        best = self._player(parse_spec(best_consultant(variant, step.step("agents"), 1 / ROLLOUT_SECONDS)))
        rungs = [best, *([self._player(given)] if given else self._searches(best))]
        if rungs[-1].agent.memory:
            raise InputError(
                f"{rungs[-1].label} has a memory, so it cannot give hints. Name another in --hints."
            )
        timings = step.compute.timings
        quick = [
            own for own in rungs if timings.of(variant.played_by(own), ROLLOUT_SECONDS) < ROLLOUT_SECONDS
        ]
        self._strongest, self._rollout_player = rungs[-1], quick[-1] if quick else best
        # Random or shallow rollouts miss the traps that a deeper search sees.
        is_sound = self._rollout_player is self._strongest or not is_a_search(self._rollout_player)
        self._may_overrule = is_sound and self._rollout_player.agent.choose is not None

    def _player(self, spec: Spec) -> Player:
        return choose_player(self._variant.game, spec, self._variant.values)

    def _searches(self, best: Player) -> list[Player]:
        """From weak to strong."""
        found: list[Player] = []
        for name in self._variant.game.ladder:
            with suppress(InputError):
                found += filter(is_a_search, [self._player(parse_spec(name))])
        return found or ([] if best.agent.choose else [self._player(spec) for spec in SEARCHES])

    def hint(self, saved: np.ndarray, seed: int) -> Hint:
        with explaining(asked := Simulator(self._variant.played_by(self._strongest), seed, self._mode)):
            asked.restore(saved)
            actions, choice = asked.legal_actions(), asked.decide(seed)
        rollouts = Rollouts(self._variant.played_by(self._rollout_player), self._mode, seed)
        rollouts.go_to(saved)
        # The first rollouts may have to compile.
        rollouts.compare([choice], 0)
        ratings = {own.action: own for own in rate_options(rollouts, actions, RATING_SECONDS, [choice])}
        top = next(iter(ratings.values()))
        is_overruled = self._may_overrule and top.gain_over(ratings[choice], OVERRULING_ALPHA).low > 0
        unit = self._variant.scoring.unit
        return Hint(
            top.action if is_overruled else choice,
            self._strongest.label,
            self._rollout_player.label,
            rollouts.have_slips,
            is_overruled,
            {
                own.action: own.estimate.in_unit(unit)
                for own in sorted(ratings.values(), key=lambda own: -own.estimate.low)
            },
            unit,
        )
