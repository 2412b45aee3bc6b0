"""The two ways of training, each the same for every game. docs/learning.md gives the reasons."""

from dataclasses import dataclass

# A value when training starts, and when it ends.
Ends = tuple[float, float]


@dataclass(frozen=True)
class Recipe:
    # The decisions of one batch, and the policy's learning rate.
    batch_decisions: int
    rates: Ends
    # The last is for a game of one decision a seat. A longer game divides it by the root of their number.
    entropy_weights: Ends
    # How far an outcome is credited back through a seat's decisions: λ.
    trace: float
    # The bonus to the score of the option that is advised, where there are many.
    advice_weight: float
    # The score's part in the reward, once the player is no longer a beginner.
    last_lead_weight: float = 0.0
    # For a player who looks ahead: the judge's learning rate, and what it divides the outcomes' values by.
    judge_rates: Ends = (0.0, 0.0)
    temperatures: Ends = (1.0, 1.0)

    @property
    def looks_ahead(self) -> bool:
        return self.judge_rates[0] > 0


AT_A_GLANCE = Recipe(4_096, rates=(8e-3, 1e-4), entropy_weights=(0.07, 0.04), trace=0.75, advice_weight=4.0)
LOOKING_AHEAD = Recipe(
    768,
    rates=(2e-3, 3e-5),
    entropy_weights=(0.02, 0.02),
    trace=0.5,
    advice_weight=3.5,
    last_lead_weight=0.15,
    judge_rates=(1.5e-3, 5e-5),
    temperatures=(0.02, 0.004),
)
