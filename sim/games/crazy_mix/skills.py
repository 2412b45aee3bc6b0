"""How fast and how accurate Crazy Mix's players are. Every figure is assumed."""

from sim.games.people import TIMING_TRAITS
from sim.kit import Real, Skills


def _seconds(name: str, default: float, about: str, unit: str, readings: tuple[float, ...]) -> Real:
    return Real(name, default, about, unit=unit, readings=readings, low=0.001, high=60.0)


def _chance(name: str, default: float, about: str, readings: tuple[float, ...]) -> Real:
    return Real(name, default, about, unit="chance", readings=readings, low=0.0, high=1.0)


SKILLS = Skills(
    traits=(
        *TIMING_TRAITS,
        _seconds("careful_time", 0.75, "The mean time to decode one trait with care.", "s", (0.6, 1.0)),
        _chance("careful_slip", 0.06, "How often a trait decoded with care is wrong.", (0.02, 0.1)),
        _seconds("hasty_time", 0.55, "The mean time to decode one trait in haste.", "s", (0.45, 0.65)),
        _chance("hasty_slip", 0.15, "How often a trait decoded in haste is wrong.", (0.1, 0.25)),
        _seconds("scan_time", 0.1, "The mean time to look at one symbol.", "s a symbol", (0.025, 0.25)),
        _chance("pick_slip", 0.02, "How often the finger lands on the symbol next door.", (0.0, 0.05)),
        _chance(
            "bonus_notice",
            0.5,
            "How often a player who went for the target first then thinks of the bonus card.",
            (0.2, 0.9),
        ),
    ),
    named={
        "child": {
            "speed": 0.7,
            "hand_speed": 0.85,
            "careful_slip": 0.1,
            "hasty_slip": 0.22,
            "pick_slip": 0.04,
            "bonus_notice": 0.3,
        },
        "average": {},
        "expert": {
            "speed": 1.3,
            "hand_speed": 1.15,
            "careful_slip": 0.03,
            "hasty_slip": 0.08,
            "pick_slip": 0.01,
            "bonus_notice": 0.85,
        },
        "flawless": {"careful_slip": 0.0, "hasty_slip": 0.0, "pick_slip": 0.0, "bonus_notice": 1.0},
    },
    ladder=("child", "average", "expert"),
    about={
        "child": "Slower, slips more often, and seldom thinks of the bonus card.",
        "average": "An adult who knows the rules.",
        "expert": "A practised player: faster, with half the slips.",
        "flawless": "Average speed; never errs, and always goes for the bonus card. For exact checks.",
    },
)
