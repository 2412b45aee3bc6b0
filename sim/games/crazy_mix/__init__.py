"""Crazy Mix: a race to decode a symbol and point at it. docs/games/crazy-mix.md says how we read it."""

from sim.games.crazy_mix import play
from sim.games.crazy_mix.audit import audit
from sim.games.crazy_mix.drawing import draw_state
from sim.games.crazy_mix.layout import MAX_PLAYERS
from sim.games.crazy_mix.narration import describe_action, describe_state
from sim.games.crazy_mix.rules import PARAMETERS, TABLES, fixes, prepare
from sim.games.crazy_mix.skills import SKILLS
from sim.games.crazy_mix.state import COLUMNS, STATE, Ending
from sim.kit import Averages, Distribution, Game, NotedCard, Players, Values


def _decoders(values: Values) -> dict[int, NotedCard]:
    """The player model reads every order of the sides equally fast, so decoders differ only in their pay."""
    return {
        payout: NotedCard(f"decoder that pays {payout}", "decoder", cells={"pays": payout}, copies=copies)
        for payout, copies in enumerate(values["payouts"], 1)
        if copies
    }


GAME = Game(
    name="crazy_mix",
    title="Crazy Mix",
    about="A race to decode a symbol from four cards and point at it.",
    players=Players(2, MAX_PLAYERS, default=4, provenance="assumed"),
    parameters=PARAMETERS,
    skills=SKILLS,
    state=STATE,
    tables=TABLES,
    prepare=prepare,
    setup=play.setup,
    legal_mask=play.legal_mask,
    apply=play.apply,
    resample=play.resample,
    observe=play.observe,
    inputs=3,
    see_state=play.see_state,
    endings=Ending,
    max_length=lambda values: values["max_rounds"],
    length_unit="rounds",
    counts_length=True,
    score_unit="cards",
    columns=COLUMNS,
    noted_cards=_decoders,
    charts=(
        Distribution("spread", "The gap between the most and the fewest cards won", "cards"),
        Averages(("bonus_chances", "bonuses_won"), "Bonus cards on offer and won", "cards"),
        Distribution("void_rounds", "Void rounds in a game", "rounds"),
        Distribution("wrong_points", "Wrong points in a game", "points"),
        Distribution("seconds", "Playing time", "minutes", scale=1 / 60),
    ),
    default_agent="careful",
    ladder=("blind", "random", "careful"),
    strategies=("careful", "hasty", "bonus_hunter", "blind", "blind:up_to=0", "adaptive"),
    fixes=fixes,
    audit=audit,
    describe_action=describe_action,
    describe_state=describe_state,
    draw_state=draw_state,
    real_time=True,
)
