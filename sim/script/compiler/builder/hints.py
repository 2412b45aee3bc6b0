"""What to write instead, for the mistakes that several parts of the language meet."""

from sim.script.compiler.builder.values import Value
from sim.script.compiler.ir.source import Refusal
from sim.script.compiler.ir.types import Kind, Type

_HINTS = {
    (Kind.REAL, Kind.WHOLE): "Divide with //, or use round(…) or int(…).",
    (Kind.PLAYER, Kind.WHOLE): "A player's number is player.seat, and the next player is player.next.",
    (Kind.WHOLE, Kind.PLAYER): "The player in a seat is game.players[seat].",
    (Kind.CARD, Kind.WHOLE): "Name one of its columns, as in card.cost.",
    (Kind.ROW, Kind.CARD): (
        'A row is not on the table. Take a copy from where it lies, as in game.box["Gold"].'
    ),
    (Kind.TEXT, Kind.CARD): 'Take the card from where it lies, as in game.box["Gold"].',
    (Kind.PLACE, Kind.ZONE): (
        'Name a zone that is declared with on="…". Or let a card stand on a place by a counter: with '
        "spot = Counter(None, per_card=True), write card.spot = place."
    ),
    (Kind.PLACE, Kind.WHOLE): "A place has .x, .y and .number.",
    (Kind.GRID, Kind.ZONE): "Say which, as in player.hand or game.market[0].",
    (Kind.GRID, Kind.WHOLE): "Say which, as in player.coins or game.board[x, y].",
}


def hint_for(given: Kind, wanted: Kind) -> str:
    return _HINTS.get((given, wanted), "")


def advice_on_mixing(known: Type, kind: Type) -> str:
    kinds = {known.kind, kind.kind}
    if Kind.DICT in kinds and kinds & {Kind.STATIC, Kind.PICKED}:
        return "Copy the constant one, with dict(…)."
    if kinds == {Kind.RECORD, Kind.TUPLE} and known.subject == kind.subject:
        return "Copy the constant one, with dataclasses.replace(…)."
    return "Give each kind of value a name of its own."


def require_result(value: Value) -> None:
    if value.kind == Kind.NONE and value.type.names:
        method = min(value.type.names)
        advice = "Call it on a line of its own."
        if method in ("draw", "draw_up_to"):
            advice = (
                "For one card, leave out the count: card = hand.draw(deck). To learn whether there is one, "
                "test `if deck:` first."
            )
        raise Refusal(f"This uses the result of {method}(…), which here has none. {advice}")
