"""Finds the choices that cost people most."""

from collections.abc import Sequence

from sim.analysis.estimates import ALPHA, bounded_mean_of_sample
from sim.engine.engine import Mode
from sim.engine.variant import NOBODY, Variant
from sim.model.view_text import option_names
from sim.results.playtests import PlayedGame
from sim.studies.playing.step import Step
from sim.studies.playtests.candidates import Candidates
from sim.studies.playtests.findings import CostlyChoice
from sim.studies.playtests.judging import Judged, positions
from sim.studies.playtests.rating import Rollouts, rate_options
from sim.studies.table import GameTable

SUSPECTS, MOST_TOLD = 10, 5


def costly_choices(
    judged: Sequence[Judged], games: Sequence[PlayedGame], candidates: Candidates, step: Step
) -> list[CostlyChoice]:
    """The worst of many rough figures is too bad, so each suspect is measured again on fresh guesses."""
    by_number, mode = {game.number: game for game in games}, step.compute.mode
    suspects = sorted(judged, key=lambda own: own.payoffs[0] - own.payoffs[1:].max())[:SUSPECTS]
    seconds = step.budget.left * min(step.compute.worker_count, len(suspects)) / len(suspects)

    def confirmed(suspect: Judged) -> CostlyChoice | None:
        game = by_number[suspect.playtest]
        variant, choice = candidates.variants[game.index], game.choices[suspect.step]
        _, simulator, legal = next(own for own in positions(game, variant, mode) if own[0] == suspect.step)
        rollouts = Rollouts(
            candidates.in_all_seats(candidates.rollout_player, variant), mode, step.seed + suspect.step
        )
        rollouts.go_to(simulator.saved())
        # The candidates' own choices stay in, since a first look at many options is hasty.
        kept = {action for answers in suspect.answers for action in answers}
        better = rate_options(rollouts, legal, seconds / 2, kept)[0].action
        payoffs = rollouts.compare([better, choice.action], seconds / 2)
        cost = bounded_mean_of_sample(payoffs[:, 0] - payoffs[:, 1], alpha=ALPHA / SUSPECTS)
        if cost.low <= 0:
            return None
        return CostlyChoice(
            game.number,
            suspect.step,
            choice.seat,
            choice.decision or "",
            choice.option or "",
            _option_words(game, variant, suspect.step, better, mode),
            cost.scaled(variant.scoring.unit.span),
        )

    found = filter(None, step.compute.map(confirmed, suspects))
    return sorted(found, key=lambda own: -own.cost.value)[:MOST_TOLD]


def _option_words(game: PlayedGame, variant: Variant, step: int, action: int, mode: Mode) -> str:
    """As the person was shown them."""
    seat = game.choices[step].seat - 1
    table = GameTable(
        variant.played_by(NOBODY), game.seed, [seat], viewers=[seat], number=game.deal, mode=mode
    )
    for earlier in game.actions[:step]:
        table.repeat(earlier)
    decision = table.view(seat).decision
    assert decision
    return option_names(decision)[action]
