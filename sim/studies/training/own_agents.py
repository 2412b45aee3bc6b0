"""The game's own agents, as rivals and as advisers."""

from contextlib import suppress

from sim.engine.linker import uses_hook
from sim.engine.variant import Player, Variant
from sim.errors import InputError, PlayError
from sim.inputs.syntax import parse_spec
from sim.loading import registry
from sim.loading.players import choose_player, names_a_file
from sim.studies.playing.budget import OutOfTimeError
from sim.studies.playing.step import Step
from sim.studies.training.matches import stronger_by

# Beyond so many, an agent is left out if it is only another setting of one that is in.
ENOUGH_AGENTS = 4
MOST_DEALS = 1_000


def is_a_search(player: Player) -> bool:
    """Whether it imagines whole games."""
    return any(own.choose and not own.games and uses_hook(own.choose, "apply") for own in player.agents)


def fast_agents(variant: Variant) -> dict[str, Player]:
    """By their names, the likeliest to be strong first. A search is too slow."""
    game, found = variant.game, dict[str, Player]()
    declared = [*game.ladder[::-1], game.default_agent, *game.strategies, *game.unwanted]
    for name in [*declared, *registry.own_agent_names(game)]:
        try:
            player = choose_player(game, parse_spec(name), variant.values)
        except PlayError:
            raise
        except InputError:
            # It refuses these rules. One with a mistake is not passed over, since it may be the best.
            continue
        settings = [other.label for other in found.values() if other.agent.name == player.agent.name]
        is_needless = player.label in settings or (bool(settings) and len(found) >= ENOUGH_AGENTS)
        if not is_a_search(player) and not is_needless:
            found[str(name)] = player
    return found


def best_consultant(variant: Variant, step: Step, fewest_games_a_second: float) -> str:
    """The name of the strongest agent that can make single choices for another, and is fast enough to.

    Where games are counted no clock may decide, so one that plays moves in its head is taken to be too slow.
    """

    def is_fast_enough(player: Player) -> bool:
        if step.budget.counts_games:
            return not any(agent.choose and uses_hook(agent.choose, "apply") for agent in player.agents)
        games = fewest_games_a_second * step.compute.worker_count
        return step.seconds_for([variant.played_by(player)], games, 1.0) <= 1.0

    players = {
        name: variant.played_by(player)
        for name, player in fast_agents(variant).items()
        if player.agent.choose
        and not player.agent.memory
        and not names_a_file(name)
        and is_fast_enough(player)
    }
    if not players:
        return "random"
    players["random"] = variant.played_by(choose_player(variant.game, parse_spec("random"), variant.values))
    best, *others = players
    for place, other in enumerate(others):
        with suppress(OutOfTimeError):
            meeting = step.step(other, 1 / (len(others) - place))
            if stronger_by(players[other], players[best], meeting, MOST_DEALS).low > 0:
                best = other
    return best
