"""The experiment for a long list of cards that are chosen: in each game, lots push a few and bar a few.

A game then tells of several cards at once, where playing it again tells of one.
"""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from sim.engine.steering import Target, lots_for, order_for, steered
from sim.engine.variant import Variant
from sim.kernel import steering
from sim.kernel.events import Event, Form
from sim.kernel.steering import NO_LOT, Steer
from sim.studies.cards import dealing
from sim.studies.cards.events import of_kind
from sim.studies.cards.survey import Survey
from sim.studies.cards.tallies import BatchCases, Tally, Targets
from sim.studies.playing.batch import Batch

# Among fewer cards, the few orders of one game would change how all the others play.
FEWEST_CARDS = 24
# In a game, a seat is to meet about so many cards that it is pushed to take, and as many that are barred.
PUSHED_A_SEAT, LARGEST_CHANCE = 2.0, 0.15
# A case counts for this part of one that is played twice, since it has none of its luck cancelled.
PAIRED_WEIGHT = 0.4
# Games take their lots from so many, each from a random place on.
_LOTS = 1 << 16


@dataclass(frozen=True)
class Lottery:
    targets: Targets
    # By target, whether it is in the draw; and the chance of each that it is pushed, and that it is barred.
    is_drawn: np.ndarray
    chance: float
    decisions: tuple[int, ...]

    @classmethod
    def of(cls, targets: Targets | None, tried: Collection[int], surveyed: Survey) -> "Lottery | None":
        """For those of the tried subjects that are cards, and are chosen at the usual decisions."""
        if targets is None:
            return None
        subject_of = targets.members.indices
        is_open = np.isin(subject_of, list(tried)) & [own.form == Form.CARD for own in targets.all]
        usual = Counter(
            own.decisions for own, counts in zip(targets.all, is_open, strict=True) if counts
        ).most_common(1)
        if not usual or usual[0][1] < FEWEST_CARDS:
            return None
        is_drawn = is_open & [own.decisions == usual[0][0] for own in targets.all]
        met = sum(surveyed.tally["met"].value(subject) or 0 for subject in subject_of[is_drawn])
        return cls(targets, is_drawn, min(PUSHED_A_SEAT / max(met, 1e-9), LARGEST_CHANCE), usual[0][0])

    def play(
        self, variant: Variant, batch: Batch, surveyed: Survey, tally: Tally, dealt: Targets | None
    ) -> None:
        """The same games tell of the cards that are `dealt`, which would otherwise get few."""
        luck, count = np.random.default_rng([batch.seed, batch.deals.start]), len(self.targets.all)
        chances = [1 - 2 * self.chance, self.chance, self.chance]
        lots = luck.choice(
            [Steer.FREE, Steer.TAKE_AT_ONCE, Steer.NEVER_TAKE], _LOTS + count * variant.players, p=chances
        )
        orders = np.tile(
            order_for(-1, (Steer.BY_LOT, Target(Form.CARD, (0,), self.decisions))),
            (len(batch.deals) * variant.games_a_deal, 1),
        )
        orders[:, steering.FIRST_LOT] = luck.integers(_LOTS, size=len(orders))
        slots = np.full(max(variant.game.card_set(variant.values).cards) + 1, NO_LOT)
        for place in np.flatnonzero(self.is_drawn).tolist():
            slots[list(self.targets.all[place].names)] = place
        player = steered(variant.line_up[0], orders, lots_for(lots, slots, count))
        played = batch.play(variant.played_by(player), [Event.OFFERED, *[Event.DEALT] * bool(dealt)])
        if dealt:
            packets = dealing.packets_of(played, dealt, batch.seed)
            dealing.read_worth(BatchCases(played, dealt, tally), packets, surveyed)
        sheet = BatchCases(played, self.targets, tally)
        offered = of_kind(played.events, Event.OFFERED)
        offers, targets = sheet.first_meetings(offered[offered["seat"] >= 0])
        offers, targets = offers[self.is_drawn[targets]], targets[self.is_drawn[targets]]
        games, seats = offers["game"], offers["seat"]
        drawn = lots[
            orders[games % len(orders), steering.FIRST_LOT] + seats.astype(np.int64) * count + targets
        ]
        gains = sheet.payoffs(offers) - surveyed.usual_payoffs[seats]
        # The lot is drawn before the offer and is as likely to push as to bar, so the two groups are alike.
        sides = (drawn == Steer.TAKE_AT_ONCE).astype(int) - (drawn == Steer.NEVER_TAKE)
        sheet.add("worth", games, targets, sides * gains * 2 * PAIRED_WEIGHT, abs(sides) * PAIRED_WEIGHT)
        weights = (drawn == Steer.FREE) / chances[0] - (drawn == Steer.NEVER_TAKE) / self.chance
        sheet.add("barred loss", games, targets, weights * gains * self.chance, self.chance)
