"""Always the same action. Balance studies try this strategy where a game declares none of its own."""

from sim.kit import Agent, Me, Rng, Rules, State, Whole, below, legal_actions


def choose(state: State, rules: Rules, me: Me, rng: Rng) -> int:
    count = legal_actions(state, rules, me.actions)
    for index in range(count):
        if me.actions[index] == me.action:
            return me.action
    return me.actions[below(rng, count)]


HABIT = Agent(
    name="habit",
    about="Takes one action whenever it is legal, and otherwise a random one.",
    choose=choose,
    options=[Whole("action", 0, "The action's number.", low=-(2**62), high=2**62)],
    trusted=True,
)
