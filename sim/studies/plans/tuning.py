"""Tunes a whole menu at once, by an evolution strategy.

Every game is played with noise on all of a menu's numbers, and so tells of all of them. It climbs to the
nearest good deck, so it takes bonds to lead it to another.
"""

from collections.abc import Sequence

import numpy as np

from sim.model.plans import Plan
from sim.studies.plans.arena import at_usual_decision
from sim.studies.plans.families import FEWEST_CARDS, MOST_CARDS
from sim.studies.plans.lines import SURVEYED_GAMES, Lines
from sim.studies.plans.menus import UNBOUND, Bonds, Menu, Menus
from sim.studies.playing.budget import Budget

# A step tries so many pairs of opposite changes, each for so many games, and is so bold.
PAIRS_A_STEP, GAMES_A_MENU, BOLDNESS = 150, 8, 3.5
# At full noise. Most such menus never win, so the lead in score must show the way.
LEAD_WEIGHT = 0.3
PRUNING_GAMES = 600
# A seat that takes fewer cards in a game has no deck to build.
FEWEST_GAINED = 6

# Its size at the start of a tuning, and at the end.
Noise = tuple[float, float]


class Tuner:
    def __init__(self, lines: Lines, menus: Menus, seed: int) -> None:
        self.menus, self.arena, self._luck = menus, lines.arena, np.random.default_rng(seed)

    @classmethod
    def of(cls, lines: Lines, known: Plan, seed: int) -> "Tuner | None":
        """None unless the seats gain cards from a short list. The known plan shows how long a game is."""
        arena = lines.arena
        if (gaining := _gaining_decision(lines)) is None:
            return None
        arena.play([(known, None)], [known], SURVEYED_GAMES)
        turns = arena.usual_length / arena.variant.players
        return cls(lines, Menus(arena.vocabulary, lines.survey, gaining, lines.plainest, turns), seed)

    def tuned(
        self, menu: Menu, rivals: Sequence[Plan], noise: Noise, budget: Budget, bonds: Bonds = UNBOUND
    ) -> Menu:
        """It meets itself too, so that it learns more than a trick against these rivals."""
        menus, self.arena.budget = self.menus, budget
        menu = menus.held_to(menu, bonds)
        while budget.left:
            size = float(np.interp(budget.used, (0, 1), noise))
            changes = menus.noise(PAIRS_A_STEP, self._luck)
            changes = size * np.concatenate([changes, -changes])
            entries = [(menus.plan_of(own), None) for own in menu + changes]
            found = self.arena.play(entries, [*rivals, menus.plan_of(menu)], GAMES_A_MENU)
            leads = found.leads / max(found.leads.std(), 1e-9)
            fitness = (found.results + LEAD_WEIGHT * size * leads).mean(axis=1)
            weights = (fitness - fitness.mean()) / max(fitness.std(), 1e-9) / len(fitness)
            menu = menus.held_to(menu + BOLDNESS * np.einsum("m,mrc->rc", weights, changes), bonds)
        return menu

    def pruned(self, menu: Menu, rivals: Sequence[Plan], budget: Budget) -> Menu:
        """Less the cards that it does better without. Noise never gets down to 0 from a high priority."""
        menus, self.arena.budget = self.menus, budget
        names = [rule.name for rule in menus.plan_of(menu).rules_at(menus.gaining) if rule.name]
        tried = {name: Bonds(barred=(name,)) for name in names}
        while tried and budget.left:
            cuts = [menus.held_to(menu, bonds) for bonds in (UNBOUND, *tried.values())]
            found = self.arena.play([(menus.plan_of(own), None) for own in cuts], rivals, PRUNING_GAMES)
            results = found.results.mean(axis=1)
            menu, best = cuts[int(results.argmax())], results.max()
            # Only the others that also seemed to gain are tried again.
            by_name = zip(tried, results[1:], strict=True)
            tried = {name: tried[name] for name, own in by_name if results[0] < own < best}
        return menus.within_reach(menu)


def _gaining_decision(lines: Lines) -> str | None:
    """That at which a seat takes many cards from a short list into its own zones, if there is one."""
    survey, vocabulary = lines.survey, lines.arena.vocabulary
    zones, _, own_zones = vocabulary.countable
    choices = at_usual_decision([own for own in lines.choices.values() if own[0] not in survey.deck_lists])
    gained = [own for own in choices if own in survey.routes and zones[survey.routes[own][1]] in own_zones]
    takings = sum(survey.takings[own] for own in gained)
    if len(gained) < FEWEST_CARDS or takings < FEWEST_GAINED * survey.games:
        return None
    names = {name for decision, name in survey.offered if decision == gained[0][0]}
    return gained[0][0] if len(names) <= MOST_CARDS and names <= vocabulary.cards.keys() else None
