"""Tells a turn in a sentence or two: what its player chose, and what came of it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from sim.model.happenings import (
    Acted,
    Chose,
    Counted,
    DiceShown,
    Happening,
    Moved,
    Picked,
    Rolled,
    Shown,
    Told,
    TurnBegun,
    WentOut,
)
from sim.model.view_text import (
    A_CARD,
    counted_names,
    faces_text,
    option_text,
    possessive,
    value_text,
    with_count,
)
from sim.model.views import SUPPLY, Card, PlaceName, Seat, Value, ZoneName
from sim.report import words
from sim.report.table_text import happening_text, told_text

# A decision or an option that begins with one of these is told as what the player does.
_VERBS = {
    *("accept", "activate", "add", "attack", "bank", "bet", "bid", "block", "build", "buy", "call", "cast"),
    *("check", "claim", "close", "collect", "defend", "deploy", "discard", "draft", "draw", "drop", "end"),
    *("explore", "flip", "fold", "gain", "give", "go", "guess", "hire", "hit", "hold", "include", "invade"),
    *("keep", "lay", "lead", "move", "offer", "open", "pass", "pay", "pick", "place", "play", "put", "raise"),
    *("recruit", "remove", "reroll", "reserve", "rest", "return", "reveal", "roll", "sell", "send", "shoot"),
    *("shut", "spend", "stay", "steal", "stop", "swap", "take", "target", "trade", "trash", "use", "visit"),
    *("wait", "walk", "capture", "harvest", "heal", "jump", "march", "reinforce", "retreat", "sail"),
    *("settle", "summon", "travel", "upgrade"),
}  # fmt: skip
# Before a place, these verbs need a further word.
_OF_MOVING = ("move", "go", "walk", "send", "jump", "march", "retreat", "sail", "travel")
_OF_LAYING = ("place", "lay", "put", "build", "deploy", "add", "drop", "recruit", "play", "summon", "settle")
_TO_A_PLACE = dict.fromkeys(_OF_MOVING, "to") | dict.fromkeys(_OF_LAYING, "on")
_MOST_DEEDS, _MOST_EFFECTS, _MOST_NAMED = 10, 4, 5


def story(happenings: Sequence[Happening]) -> list[str]:
    """A paragraph for each turn."""
    return [paragraph for seat, own in _turns(happenings) if (paragraph := _paragraph(seat, own))]


def with_names(text: str, names: Mapping[int, str]) -> str:
    """Calls seats, from 0, by their people's names. A name that two have given would not say which."""
    given = list(names.values())

    def named(mention: re.Match[str]) -> str:
        name = names.get(int(mention[1]) - 1)
        return name if name and given.count(name) == 1 else mention[0]

    return re.sub(r"\b[Ss]eat ([0-9]{1,2})\b", named, text)


def _turns(happenings: Sequence[Happening]) -> Iterator[tuple[int | None, list[Happening]]]:
    """Where a game marks no turns, each run of one seat's choices is one."""
    seat, own, is_marked = None, list[Happening](), False
    for happening in happenings:
        is_marked |= isinstance(happening, TurnBegun)
        begins = isinstance(happening, TurnBegun | Acted) or (
            isinstance(happening, Chose) and not is_marked and happening.seat != seat
        )
        begins |= _is_an_event(happening)
        if begins and (seat is not None or isinstance(happening, TurnBegun) or any(map(_is_an_event, own))):
            yield seat, own
            own = []
        seat = getattr(happening, "seat", None) if begins else seat
        own.append(happening)
    yield seat, own


def _is_an_event(happening: Happening) -> bool:
    """A card that is turned up from a shared deck for all, and not laid out to be taken."""
    if not (isinstance(happening, Moved) and len(happening.seen) == 1):
        return False
    source, target = happening.source, happening.target
    is_shared = source.owner is None and target.owner is None
    return is_shared and bool(
        re.search("deck|event", source.label) and re.search("discard|event", target.label)
    )


def _paragraph(seat: int | None, happenings: list[Happening]) -> str:
    if acted := [own for own in happenings if isinstance(own, Acted)]:
        return happening_text(acted[0])
    deeds = _with_their_means(list(_deeds(seat, happenings)))
    if len(deeds) > _MOST_DEEDS:
        deeds[_MOST_DEEDS - 1 :] = [
            (deeds[_MOST_DEEDS - 1][0], f"makes {len(deeds) - _MOST_DEEDS + 1} more choices")
        ]
    sentences = [_sentence(own) for own in (deeds, _effects(seat, happenings)[:_MOST_EFFECTS]) if own]
    return " ".join(sentences) or ("" if seat is None else f"Seat {seat + 1} does nothing.")


# A clause is the seat that does something, or None where it has its own subject; and its words.
Clause = tuple[int | None, str]


def _sentence(clauses: Sequence[Clause]) -> str:
    parts = []
    for seat, own in groupby(clauses, lambda clause: clause[0]):
        said = [text for _, text in own]
        joint = ", and " if any(" and " in text for text in said) else " and "
        listed = joint.join(filter(None, [", ".join(said[:-1]), said[-1]]))
        parts += said if seat is None else [f"seat {seat + 1} {listed}"]
    return f"{words.capital('; '.join(parts))}."


def _with_their_means(deeds: list[Clause]) -> list[Clause]:
    """Joins "attacks with Wolf" and "attacks Bear" into one."""
    joined: list[Clause] = []
    for seat, text in deeds:
        start = f"{text.partition(' ')[0]} with "
        if joined and joined[-1][0] == seat and joined[-1][1].startswith(start):
            text += f" with {joined.pop()[1].removeprefix(start)}"
        joined.append((seat, text))
    return joined


def _deeds(actor: int | None, happenings: list[Happening]) -> Iterator[Clause]:
    told = [own for own in happenings if isinstance(own, Told)]
    deeds = [
        own
        for own in happenings
        if isinstance(own, DiceShown | Rolled | Picked | Told)
        or _is_an_event(own)
        or (isinstance(own, Chose) and _is_worth_telling(own, happenings, told))
    ]
    for _, run in groupby(deeds, _run_of):
        alike = list(run)
        match first := alike[0]:
            case Chose():
                yield first.seat, _choices(first, [own.value for own in alike if isinstance(own, Chose)])
            case Rolled():
                yield (
                    actor,
                    f"{'chance rolls' if actor is None else 'rolls'} "
                    f"{faces_text(getattr(own, 'number', None) for own in alike)}",
                )
            case DiceShown(name, owner, faces, is_a_roll) if faces:
                seat, verb = actor if owner is None else owner, "rolls" if is_a_roll else "shows"
                yield seat, f"{f'the {name} show' if seat is None else verb} {faces_text(faces)}"
            case Moved(seen=(name,)):
                yield None, f"{name} is turned up"
            case Picked():
                yield (
                    None,
                    f"chance picks {_few([option_text(getattr(own, 'value', None)) for own in alike])}",
                )
            case Told():
                yield (
                    (None, told_text(first))
                    if actor in (None, first.to)
                    else (actor, told_text(first, "tells"))
                )


def _run_of(deed: Happening) -> object:
    if isinstance(deed, Chose):
        return deed.seat, deed.decision, deed.is_secret
    return type(deed) if isinstance(deed, Rolled | Picked) else id(deed)


def _is_worth_telling(choice: Chose, happenings: list[Happening], told: list[Told]) -> bool:
    """Not a step towards a choice that says the same, as "build" is towards which route to build."""
    if choice.value is None and not choice.is_secret:
        return False
    listeners = [Seat(own.to) for own in told if own.to is not None]
    if choice.value in listeners or any(choice.value in (own.column, *own.values) for own in told):
        return False
    later = happenings[next(n for n, own in enumerate(happenings) if own is choice) + 1 :]
    following = next((own for own in later if isinstance(own, Chose)), None)
    if isinstance(choice.value, str) and following and following.seat == choice.seat:
        names = {choice.value.partition(" ")[0], following.decision.partition(" ")[0]}
        return len(names) > 1 and not (told and _verb_of(choice.value) is None)
    return True


def _verb_of(name: str) -> str | None:
    """The name with its first word as what a player does."""
    verb, space, rest = name.replace("_", " ").partition(" ")
    if (verb := verb.lower()) not in _VERBS:
        return None
    return verb + ("es" if verb.endswith(("s", "sh", "ch", "o")) else "s") + space + rest


def _choices(choice: Chose, values: list[Value]) -> str:
    decision, verb, value = choice.decision, _verb_of(choice.decision), values[0]
    if choice.is_secret:
        return f"{verb or f'chooses {decision}'} in secret"
    if isinstance(value, bool):
        return (
            (verb or f"says yes to {decision}")
            if value
            else f"{'does not' if verb else 'says no to'} {decision}"
        )
    if (not verb or decision == "bet") and isinstance(value, str) and _verb_of(value):
        return _few([_verb_of(str(own)) or f"chooses {own}" for own in values])
    named = _few([_named(own) for own in values])
    if not verb:
        # The decision's name may be a noun, a question or a verb that is not listed, and this suits all.
        return f"chooses {named} ({decision})"
    if decision.lower() in _OF_MOVING and len(values) == 1 and isinstance(value, tuple) and len(value) == 2:
        start = "from " * isinstance(value[0], PlaceName)
        return f"{verb} {start}{_named(value[0])} to {_named(value[1])}"
    is_a_place = isinstance(value[0] if isinstance(value, tuple) and value else value, PlaceName)
    return " ".join(filter(None, [verb, _TO_A_PLACE.get(decision.lower()) if is_a_place else "", named]))


def _named(value: Value) -> str:
    if isinstance(value, tuple) and value and all(isinstance(own, PlaceName | Card) for own in value):
        return words.listed(list(map(_named, value)))
    return value.name if isinstance(value, Card) and value.name else option_text(value)


def _few(names: Sequence[str], noun: str = "") -> str:
    counted = [
        f"{count} cards" if name == A_CARD and count > 1 else with_count(name, count)
        for name, count in counted_names(names, is_ordered=False)
    ]
    if len(counted) <= _MOST_NAMED:
        return words.listed(counted)
    return words.counted(len(names), noun) if noun else words.few_of(counted)


def _effects(actor: int | None, happenings: list[Happening]) -> list[Clause]:
    """Those that matter most come first."""
    chosen = [own.value for own in happenings if isinstance(own, Chose)]
    chosen += [part for own in chosen if isinstance(own, tuple) for part in own]
    counts = sorted(_net_counts(actor, happenings, chosen), key=lambda own: not own.place)
    scores = [own for own in counts if own.counter == "score"]
    moves = [own for own in happenings if isinstance(own, Moved) and not _is_an_event(own)]
    moved = {name for own in moves for name in own.seen}
    exits = [own for own in happenings if isinstance(own, WentOut)]
    return [
        *((own.seat, "is out" if own.is_out else "is back in") for own in exits),
        *map(_score, scores),
        *_moves(actor, moves, _chosen_cards(happenings), comes_first=not (exits or scores)),
        *(_count(own) for own in counts if own not in scores and not (own.card and own.card.name in moved)),
        *(
            (own.to, f"looks at {_named(own.card)}")
            if own.to is not None
            else (None, f"{_named(own.card)} is revealed")
            for own in happenings
            if isinstance(own, Shown)
        ),
    ]


def _net_counts(actor: int | None, happenings: list[Happening], chosen: list[Value]) -> list[Counted]:
    """From first to last. The picture shows flags best, and what a player puts on a chosen place."""
    changes: dict[object, Counted] = {}
    for own in (own for own in happenings if isinstance(own, Counted)):
        key = own.counter, own.owner, own.card, own.place
        first = changes.get(key, own).values[0]
        changes[key] = Counted(own.counter, (first, own.values[-1]), own.owner, own.card, own.place)
    return [
        own
        for own in changes.values()
        if own.values[0] != own.values[1] and not (own.card and isinstance(own.values[1], bool))
        if not (own.place and own.place in chosen and own.owner in (None, actor))
        and (type(own.values[1]) in (int, float) or own.values[1] not in chosen)
    ]


def _rises(count: Counted) -> bool:
    before, after = count.values
    return isinstance(before, int | float) and isinstance(after, int | float) and after > before


def _score(count: Counted) -> Clause:
    whose = possessive(count.owner, "the ")
    return None, f"{whose}score {'rises' if _rises(count) else 'falls'} to {value_text(count.values[1])}"


def _count(count: Counted) -> Clause:
    value, holder = count.values[1], _named(count.card or count.place) if count.card or count.place else ""
    name, where = _in_words(count.counter), f" on {holder}" if count.place else ""
    if type(value) not in (int, float) or "[" in count.counter:
        whose = f"{holder}’s " if count.card else possessive(count.owner, "the ")
        on = "on " * isinstance(value, PlaceName)
        now = "gone" if value in (None, "") else f"now {on}{value_text(value)}"
        return None, f"{whose}{name}{where} is {now}"
    amount = f"{value_text(value)} {_singular(name) if value == 1 else name}"
    if count.owner is not None:
        return count.owner, f"now has {amount}{where}"
    return None, f"{holder or 'the table'} now has {amount}"


def _in_words(label: str) -> str:
    """A script's name, such as piles[red] or ticket_deck."""
    return re.sub(r"(\w+)\[(\D[^\]]*)]", r"\2 \1", label).replace("_", " ")


def _singular(name: str) -> str:
    return re.sub(r"(?<![siu])s$", "", re.sub(r"(?<=[^aeiou]{2})ies$", "y", name))


def _chosen_cards(happenings: list[Happening]) -> dict[str | None, str]:
    """The decision at which each was chosen, by the card's name."""
    return {
        part.name: own.decision
        for own in happenings
        if isinstance(own, Chose)
        for part in (own.value if isinstance(own.value, tuple) else [own.value])
        if isinstance(part, Card)
    }


def _moves(
    actor: int | None, moves: list[Moved], chosen: dict[str | None, str], comes_first: bool
) -> Iterator[Clause]:
    """By where the cards end up. A refill goes untold, as does a move that its choice has told."""
    arrivals: dict[tuple[ZoneName, str], list[str]] = {}
    for place, moved in enumerate(moves):
        source, target = moved.source, moved.target
        is_drawn = target.owner is not None and ("deck" in source.label or "bag" in source.label)
        way = "creates" if source == SUPPLY else "draws" if is_drawn else ""
        is_a_refill = source.owner is None and target.owner is None and actor is not None
        is_kept = target.owner is not None and target.owner == actor and not way
        for name in [*moved.seen, *[A_CARD] * moved.unseen]:
            moves_on = any(own.source == target and name in own.seen for own in moves[place + 1 :])
            # The gap that a chosen card left may be filled by its like.
            fills_a_gap = is_a_refill and any(own.source == target for own in moves[:place])
            is_chosen = name in chosen and not fills_a_gap
            goes_untold = is_kept or target.label.startswith(chosen[name]) if is_chosen else is_a_refill
            if not (moves_on or goes_untold):
                whose = possessive(source.owner) if target == SUPPLY else ""
                arrivals.setdefault((target, way if target.owner is not None else ""), []).append(
                    whose + name
                )
    for place, ((target, way), names) in enumerate(arrivals.items()):
        cards, ending = _few(names, "card"), "" if len(names) > 1 else "es"
        if way:
            yield target.owner, f"{'gets' if way == 'creates' else way} {cards}"
        elif target == SUPPLY:
            yield None, f"{cards} {'leave' if len(names) > 1 else 'leaves'} the game"
        else:
            zone = "the " * (target.owner is None) + value_text(
                replace(target, label=_in_words(target.label))
            )
            # After another clause, "it" would seem to mean that clause's subject.
            is_just_named = comes_first and place == 0 and names == list(chosen)
            yield None, f"{'it' if is_just_named else cards} go{ending} to {zone}"
