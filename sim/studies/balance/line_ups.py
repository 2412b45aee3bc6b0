"""The simulated players that a study uses: the usual ones, a ladder from weak to strong, and strategies."""

from collections import Counter
from dataclasses import dataclass

from sim.analysis.estimates import Estimate, mean_from_sums
from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.engine.variant import Variant
from sim.errors import InputError
from sim.experiments.experiment import Setting
from sim.loading import registry
from sim.model.parameters import Values
from sim.runs.planning import seconds_a_game
from sim.studies.balance.probes import label_of

SEARCH_BUDGETS = (200, 50, 15)
# A search is afforded if this many of its games at each player count fit a tenth of the study's time.
SEARCHED_GAMES = 50
HABITS = 4
MOST_OWN_STRATEGIES = 6
WATCHED_GAMES = 200
WATCHED_DECISIONS = 8_000


@dataclass(frozen=True)
class Cast:
    """Each player is a change to the study's setting."""

    ladder: list[Values]
    strategies: list[Values]
    # The strongest agent, which tests whether the best strategy can be beaten.
    challenger: Values | None

    @property
    def everyone(self) -> list[Values]:
        return [*self.ladder, *self.strategies, *([self.challenger] if self.challenger else [])]


def choose_cast(setting: Setting, mode: Mode, seconds: float | None) -> Cast:
    """`seconds` is the study's budget, or None where the clock must decide nothing."""
    game = setting.game
    own = [name for name, a in registry.agents_for(game).items() if a.games or registry.source_of(a)]
    agents = list(game.ladder or ["random", *own[:3], *_searches(setting, mode, seconds)])
    ladder: list[Values] = [{"agents": [agent]} for agent in agents]
    if game.skills and len(game.skills.ladder) > 1:
        ladder = [{"skills": [skill]} for skill in game.skills.ladder]
    strategies = list(game.strategies) or [
        "random",
        *own[:MOST_OWN_STRATEGIES],
        *(_habits(setting, mode) if len(own) < 2 else ()),
    ]
    strongest = _playable(setting, [{"agents": [agent]} for agent in agents])
    return Cast(
        ladder=_playable(setting, ladder),
        strategies=_playable(setting, [{"agents": [agent]} for agent in strategies]),
        challenger=strongest[-1] if strongest else None,
    )


def choices_a_decision(variant: Variant, seed: int, mode: Mode, games: int) -> Estimate | None:
    """The number of legal actions at a decision, averaged within each game and then over games."""
    watched = _watch(variant, seed, mode, games)
    means = [sum(count for count, _ in game) / len(game) for game in watched if game]
    if len(means) < 2:
        return None
    return mean_from_sums(sum(means), sum(mean**2 for mean in means), len(means))


def _searches(setting: Setting, mode: Mode, seconds: float | None) -> list[str]:
    """The general agents, as strong as the time allows. In a long game they cost far more than the rest."""
    most, *_, least = SEARCH_BUDGETS
    iterations = most
    if seconds is not None:
        players = setting.game.players
        table = setting.changed({"agents": [f"ismcts:iterations={least}"]}).variant()
        each = seconds_a_game(table, mode) / least * SEARCHED_GAMES * (players.high - players.low + 1)
        iterations = next((budget for budget in SEARCH_BUDGETS if budget * each <= seconds / 10), least)
    return [*(["flat_mc:rollouts=5"] if iterations == most else []), f"ismcts:iterations={iterations}"]


def _habits(setting: Setting, mode: Mode) -> list[str]:
    """Always taking one action, for the actions that random players most often choose to take."""
    games = _watch(setting.changed({"agents": ["random"]}).variant(), 0, mode, WATCHED_GAMES)
    taken = Counter(action for game in games for count, action in game if count > 1)
    return [f"habit:action={action}" for action, _ in sorted(taken.most_common(HABITS))]


def _watch(variant: Variant, seed: int, mode: Mode, games: int) -> list[list[tuple[int, int]]]:
    """For each decision of each game: how many actions were legal, and the one taken."""
    table = Simulator(variant, seed, mode)
    watched: list[list[tuple[int, int]]] = []
    while len(watched) < games and (len(watched) < 2 or sum(map(len, watched)) < WATCHED_DECISIONS):
        table.begin(len(watched))
        decisions: list[tuple[int, int]] = []
        while not table.state.ending:
            decisions.append((len(table.legal_actions()), table.decide()))
            table.advance(decisions[-1][1])
        watched.append(decisions)
    return watched


def _playable(setting: Setting, players: list[Values]) -> list[Values]:
    """Without repeats, and without agents that refuse these rules."""
    kept: dict[str, Values] = {}
    for changes in players:
        try:
            kept.setdefault(label_of(setting.changed(changes).variant()), changes)
        except InputError:
            continue
    return list(kept.values())
