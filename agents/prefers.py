"""A strategy that needs no code: a list of names, from the most wanted."""

from typing import Any

from sim.kit import AgentOption, Decision, Flag, NameList, Player, ScriptAgent, Tabletop


def choose(game: Tabletop, player: Player, decision: Decision, options: Any) -> Any:
    if decision.name in options.at:
        if name := decision.first_of(options.order):
            return name
        if options.declines and decision.is_optional:
            return None
    return decision.ask(options.otherwise)


PREFERS = ScriptAgent(
    name="prefers",
    about="Takes the first of a list of card or option names that is on offer.",
    choose=choose,
    options=[
        NameList("order", [], "The names, from the most wanted, such as [Province,Gold,Silver]."),
        NameList("at", "all", "The decisions at which the list counts, such as [buy]."),
        Flag("declines", True, "Whether it takes nothing, where it may, if none of its names is on offer."),
        AgentOption("otherwise", "default", "The agent that makes its other choices."),
    ],
)
