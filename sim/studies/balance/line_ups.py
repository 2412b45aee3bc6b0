"""The simulated players that a study uses: the usual ones, a ladder from weak to strong, and strategies."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from sim.engine.engine import Mode
from sim.engine.linker import uses_hook
from sim.engine.variant import Player, Variant
from sim.errors import InputError
from sim.experiments.setting import Setting
from sim.inputs.syntax import Spec, parse_spec
from sim.loading import registry
from sim.model.parameters import Values
from sim.studies.balance.watching import WATCHED_GAMES, names_taken, watch
from sim.studies.league.roster import general_search, league_agents, league_search

SEARCH_BUDGETS = (200, 50, 15)
HABITS = 4
MOST_OWN_STRATEGIES = 6


@dataclass(frozen=True)
class Entrant:
    """A simulated player: a change to the study's setting, and the variant that has it in every seat."""

    changes: Values
    variant: Variant

    @property
    def label(self) -> str:
        return self.variant.first_player

    @property
    def player(self) -> Player:
        return self.variant.line_up[0]

    @property
    def is_a_habit(self) -> bool:
        """Whether it just takes one action or option whenever it can."""
        name, options = self.player.agent.name, self.player.options
        is_single = name == "prefers" and options["order"] != "all" and len(options["order"]) == 1
        return name == "habit" or is_single

    @property
    def looks_ahead(self) -> bool:
        """Whether its strength comes from thinking, where a plain tactic follows a rule of thumb."""
        return any(agent.looks_ahead or uses_hook(agent.choose, "apply") for agent in self.player.agents)


@dataclass(frozen=True)
class LineUps:
    # From weak to strong.
    ladder: list[Entrant]
    strategies: list[Entrant]
    # The ladder's top agent, then the general search. The first that is not itself the best strategy tests
    # whether that can be beaten.
    challengers: list[Entrant]
    # The general searches that the study has added of its own accord.
    searches: list[Entrant]
    # The agents that enter the study's league, and the search that tests its top. Empty if it has none.
    contenders: list[Entrant] = field(default_factory=list)
    league_searches: list[Entrant] = field(default_factory=list)
    # The tactics that the game should not reward, and the default agent that they are tried among.
    unwanted: list[Entrant] = field(default_factory=list)
    default: Entrant | None = None
    # The best player that the league has found, where the ladder is one of agents.
    strongest: Entrant | None = None
    # The labels of those that were left out, and whether one of them may be stronger than all that are left.
    too_slow: list[str] = field(default_factory=list)
    lacks_strongest: bool = False

    @property
    def everyone(self) -> list[Entrant]:
        """Without the search that only challenges a dominant strategy, and so seldom plays."""
        league = [*self.contenders, *self.league_searches]
        return [*self.ladder, *self.strategies, *self.unwanted, *self.challengers[:1], *league]

    def without(self, too_slow: Sequence[str]) -> "LineUps":
        def quick(entrants: list[Entrant]) -> list[Entrant]:
            return [entrant for entrant in entrants if entrant.label not in too_slow]

        return replace(
            self,
            ladder=quick(self.ladder),
            strategies=quick(self.strategies),
            challengers=quick(self.challengers),
            unwanted=quick(self.unwanted),
            searches=quick(self.searches),
            contenders=quick(self.contenders),
            league_searches=quick(self.league_searches),
            too_slow=list(too_slow),
            lacks_strongest=len(quick(self.ladder)) < len(self.ladder),
        )


def choose_line_ups(setting: Setting, mode: Mode, search_budget: int, has_league: bool = False) -> LineUps:
    """`search_budget` is the iterations of the general search."""
    game = setting.game
    own = registry.own_agent_names(game)
    names = game.strategies or [
        "random",
        *own[:MOST_OWN_STRATEGIES],
        *(_habits(setting, mode) if len(own) < 2 else ()),
    ]
    strategies, by_skill = _playable(setting, "agents", names), skill_ladder(setting)
    general = _playable(setting, "agents", searches(search_budget))
    default = next(iter(_playable(setting, "agents", [game.default_agent])), None)
    line_ups = partial(LineUps, unwanted=_playable(setting, "agents", game.unwanted), default=default)
    if has_league:
        agents: list[str | Spec] = ["random", game.default_agent, *own[:3], *setting.agents]
        ladder = by_skill or _playable(setting, "agents", game.ladder or agents)
        contenders = _playable(setting, "agents", [*league_agents(setting).values(), *setting.agents])
        tests = _playable(setting, "agents", list(league_search(setting, search_budget).values()))
        added = [own for own in general[-1:] if own.label in {test.label for test in tests}]
        return line_ups(ladder, strategies, [], added, contenders, tests)
    by_agent = _playable(setting, "agents", game.ladder or ["random", *own[:3], *searches(search_budget)])
    challengers, added = by_agent[-1:], [] if game.ladder else general
    if not any(challenger.looks_ahead for challenger in challengers):
        added = general[-1:]
        challengers += added
    return line_ups(by_skill or by_agent, strategies, challengers, added)


def skill_ladder(setting: Setting) -> list[Entrant]:
    """Empty for a game whose ladder is one of agents."""
    game = setting.game
    # A skill belongs to a seat, so it cannot be given to a team that is settled in play.
    skills = game.skills.ladder if game.skills and not game.team_of else ()
    return _playable(setting, "skills", skills) if len(skills) > 1 else []


def searches(iterations: int) -> list[Spec]:
    flat = [Spec("flat_mc", {"rollouts": 5})] if iterations == SEARCH_BUDGETS[0] else []
    return [*flat, general_search(iterations)]


def _habits(setting: Setting, mode: Mode) -> list[Spec]:
    """Always taking one action, for the actions that random players most often choose to take."""
    if not setting.game.has_fixed_actions:
        return _favourites(setting, mode)
    games = watch(setting.changed({"agents": ["random"]}).variant(), 0, mode, WATCHED_GAMES)
    taken = Counter(action for game in games for count, action in game if count > 1)
    return [Spec("habit", {"action": action}) for action, _ in sorted(taken.most_common(HABITS))]


def _favourites(setting: Setting, mode: Mode) -> list[Spec]:
    """Where an action's number means something else at each decision, habits go by the options' names."""
    variant = setting.changed({"agents": ["random"]}).variant()
    taken = Counter(names_taken(variant, mode, WATCHED_GAMES))
    options = {"declines": False, "otherwise": "random"}
    return [
        Spec("prefers", {"order": [name], "at": [decision], **options})
        for (decision, name), _ in sorted(taken.most_common(HABITS))
    ]


def entrant_for(setting: Setting, spec: str | Spec, key: str = "agents") -> Entrant:
    changes = {key: [parse_spec(spec)]}
    return Entrant(changes, setting.changed(changes).variant())


def _playable(setting: Setting, key: str, specs: Sequence[str | Spec]) -> list[Entrant]:
    """Without repeats, and without agents that refuse these rules. `key` is "agents" or "skills"."""
    kept: dict[str, Entrant] = {}
    for spec in specs:
        with suppress(InputError):
            entrant = entrant_for(setting, spec, key)
            kept.setdefault(entrant.label, entrant)
    return list(kept.values())
