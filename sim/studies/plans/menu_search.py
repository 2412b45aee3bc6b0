"""Tunes several lines of menus, each from its own opening, against each other."""

from collections.abc import Sequence
from contextlib import suppress

from sim.model.plans import Plan
from sim.studies.plans.lines import SURVEYED_GAMES
from sim.studies.plans.menus import Bonds, Menu
from sim.studies.plans.sketches import is_limited
from sim.studies.plans.tuning import Tuner
from sim.studies.playing.budget import Budget, OutOfTimeError

# Of what is left by then: the share of the plain menu, and that of the openings.
PLAIN_SHARE, OPENINGS_SHARE = 0.03, 0.28
OPENING_NOISE = 1.0, 0.6
# The noise of each later round, and the lines that go on in it.
ROUNDS = (((0.7, 0.6), 4), ((0.7, 0.55), 3), ((0.65, 0.5), 3), ((0.6, 0.35), 3))
MEETING_GAMES = 1_200


def best_menus(tuner: Tuner, first: Plan, budget: Budget) -> dict[Plan, float]:
    """The first plan, a plain one and that of each line, the best first, with their results among all.

    A line meets all of those. One that met only the best would learn a trick against that.
    """
    plan_of = tuner.menus.plan_of
    plain = tuner.tuned(tuner.menus.plain(), [first], OPENING_NOISE, budget.share(PLAIN_SHARE))
    known = [first, plan_of(plain)]
    results = _results(tuner, known)
    with suppress(OutOfTimeError):
        openings, part = _openings(tuner, *known), budget.share(OPENINGS_SHARE)
        lines = [
            tuner.tuned(menu, known, OPENING_NOISE, part.share(1 / (len(openings) - done)), bonds)
            for done, (menu, bonds) in enumerate(openings)
        ]
        for number, (noise, count) in enumerate(ROUNDS):
            lines, part = lines[:count], budget.share(1 / (len(ROUNDS) - number))
            for place, menu in enumerate(lines):
                own, rivals = part.share(1 / (len(lines) - place)), [*known, *map(plan_of, lines)]
                del rivals[len(known) + place]
                lines[place] = tuner.tuned(tuner.pruned(menu, rivals, own), rivals, noise, own.share(1.0))
            results = _results(tuner, [*known, *map(plan_of, lines)])
            lines.sort(key=lambda menu: -results[plan_of(menu)])
    return results


def _results(tuner: Tuner, plans: Sequence[Plan]) -> dict[Plan, float]:
    found = tuner.arena.play([(plan, None) for plan in plans], plans, MEETING_GAMES)
    results = zip(plans, found.results.mean(axis=1).tolist(), strict=True)
    return dict(sorted(results, key=lambda own: -own[1]))


def _openings(tuner: Tuner, first: Plan, plain: Plan) -> list[tuple[Menu, Bonds]]:
    """Each does without what these plans take in bulk, and tries cards that may need others around them."""
    menus = tuner.menus
    staple, bulk = (
        max(menus.cards, key=lambda name: usage.takings[menus.gaining, name])
        for usage in tuner.arena.watch([plain, first], [first], SURVEYED_GAMES)
    )
    limited = {rule.name for rule in first.rules_at(menus.gaining) if is_limited(rule)} & {*menus.cards}
    bonds = [
        Bonds(tuple(sorted(taken - barred)), tuple(sorted(barred)))
        for taken, barred in (
            (limited, {staple}),
            (menus.with_texts, {staple}),
            (limited | menus.with_texts, {staple, bulk}),
            ({*menus.playable}, {staple}),
        )
    ]
    return [(menus.opening(first, own.taken), own) for own in dict.fromkeys(bonds)]
