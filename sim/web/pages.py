"""What a visitor's page is sent. All that it learns of the game comes from one seat's screen."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from sim.model.happenings import Chose, Happening, TurnBegun
from sim.model.view_text import position_text
from sim.report import words
from sim.report.board_picture import seat_colour
from sim.report.elements import Packer
from sim.report.menus import Menu
from sim.report.story import story, with_names
from sim.report.table_picture import picture_of
from sim.report.table_text import happening_text, outcome_text
from sim.report.titles import game_title
from sim.studies.playtests.hints import Hint
from sim.studies.playtests.rating import SLIPS
from sim.studies.seating import hides_nothing
from sim.web.host import Host
from sim.web.links import Visitor
from sim.web.offers import STRENGTHS
from sim.web.screens import Moment, Screen

Json = dict[str, Any]
# A page that has fallen further behind is shown only the latest moments.
_MOST_MOMENTS = 16


def table_json(host: Host, visitor: Visitor) -> Json:
    """What is not a matter of any seat's view."""
    game, seats = host.game, host.seats_of(visitor)
    sitting, declared, screens = game.sitting, game.variant.game, game.screens
    data: Json = {
        "title": game_title(declared.name, declared.title),
        "game": sitting.playtest.identifier,
        "seats": [
            {"label": player.label, "name": sitting.playtest.names.get(seat), "colour": seat_colour(seat)}
            for seat, player in enumerate(game.variant.line_up)
        ],
        "mine": seats,
        "next": next((seat for seat in seats if screens[seat].view.decision), None),
        "has_secrets": not (hides_nothing(declared) or sitting.playtest.open_cards),
        "is_alone": host.is_alone(visitor),
        "doing": host.doing,
        "mistake": host.mistake_for(visitor),
        "stored_as": sitting.stored_as,
    }
    if visitor.seat is None:
        noises = list(STRENGTHS.values())
        data["host"] = {
            "folder": host.folder.as_posix(),
            "links": [
                {"seat": seat, "token": host.links.token(seat), "is_claimed": seat not in seats}
                for seat in game.people
            ],
            "counts": list(range(declared.players.low, declared.players.high + 1)),
            "agents": list(game.offered),
            "strengths": list(STRENGTHS),
            "seats": [
                {"agent": own.agent, "strength": noises.index(own.noise) if own.noise in noises else 0}
                for own in sitting.seats
            ],
        }
    return data


def screen_json(screen: Screen, since: int | None, names: Mapping[int, str]) -> Json:
    """With pictures of the moments from number `since` on."""
    packer, view, moments = Packer(), screen.view, screen.moments
    first = len(moments) if since is None else max(since, len(moments) - _MOST_MOMENTS)
    menu = Menu(view) if view.decision else None
    earlier, sealed = screen.last_choice.view, screen.sealed_action
    so_far = " ".join(story(screen.happenings)) if _has_begun(screen.happenings) else ""
    data: Json = {
        "seat": screen.seat,
        "game": screen.game,
        "turn": screen.turn,
        "has_chosen": screen.choices > 0,
        "sealed": "" if sealed is None else Menu(earlier).words_for(sealed),
        "turn_of": screen.turn_of,
        "story": [with_names(_told(own, number), names) for number, own in enumerate(moments)],
        "news_from": screen.last_choice.moments,
        "so_far": with_names(so_far, names),
        "fresh": [[number, _drawn(screen, number, packer)] for number in range(first, len(moments))],
        "picture": [packer.number_of(own) for own in picture_of(view, earlier, menu.picks if menu else None)],
        "position": position_text(view, screen.seat),
        "card_order": [face.name for face in view.faces],
        "outcome": view.outcome and outcome_text(view.outcome),
        "menu": menu and menu.as_json(_own_doings(screen), packer),
        "hint": screen.hint and menu and _hint_json(screen, menu),
    }
    return data | {"elements": packer.packed}


def moment_json(screen: Screen, number: int, names: Mapping[int, str]) -> Json:
    packer, moment = Packer(), screen.moments[number]
    return {
        "picture": _drawn(screen, number, packer),
        "position": position_text(moment.view, screen.seat),
        "in_full": with_names("\n".join(map(happening_text, moment.happenings)), names),
        "elements": packer.packed,
    }


def _drawn(screen: Screen, number: int, packer: Packer) -> list[int]:
    before, moment = screen.moments[max(number - 1, 0)], screen.moments[number]
    return [packer.number_of(own) for own in picture_of(moment.view, before.view)]


@lru_cache(maxsize=4096)
def _told(moment: Moment, number: int) -> str:
    return " ".join(story(moment.happenings)) if number else "The set-up."


def _has_begun(turn: Sequence[Happening]) -> bool:
    return any(not isinstance(own, TurnBegun) for own in turn)


def _own_doings(screen: Screen) -> list[Happening]:
    """What has happened since another seat chose or a turn began. The latest comes first."""
    latest = [
        *(own for moment in screen.moments[-_MOST_MOMENTS:] for own in moment.happenings),
        *screen.happenings,
    ]
    chosen: list[Happening] = []
    for own in reversed(latest):
        if isinstance(own, TurnBegun) or (isinstance(own, Chose) and own.seat != screen.seat):
            break
        chosen.append(own)
    return chosen


def _hint_json(screen: Screen, menu: Menu) -> Json:
    hint = screen.hint
    assert hint
    ratings = {menu.shown_action(action): own for action, own in reversed(hint.ratings.items())}
    best, name = menu.shown_action(hint.action), menu.words_for(hint.action)
    advice = (
        f"Best found: {name}. It does clearly better than what {hint.player} would choose."
        if hint.is_overruled
        else f"{hint.player} would choose: {name}."
    )
    order = dict.fromkeys(map(menu.shown_action, hint.ratings))
    return {
        "action": best,
        "advice": advice,
        "heading": hint.unit.name or "share of the wins",
        "method": _hint_method(hint),
        "ratings": [[action, words.level(ratings[action], hint.unit)] for action in order],
    }


def _hint_method(hint: Hint) -> str:
    slips = f" They made {SLIPS:.0%} of their choices at random, so that the games differ." * hint.have_slips
    text = (
        f"Each option was played out many times by {hint.rollout_player} players, from what you can see."
        f"{slips} Ranges in brackets cover the luck of those games."
    )
    if max(own.value for own in hint.ratings.values()) == hint.ratings[hint.action].value:
        return text
    if hint.player == hint.rollout_player:
        return f"{text} Another option is rated higher, but not clearly."
    return f"{text} Those players are weaker than {hint.player}, so they may do better with another option."
