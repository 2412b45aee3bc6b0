"""For cards that are turned up for all: how far they move the scores, and how often nobody answers."""

import numpy as np

from sim.engine.outcomes import side_scores, teams_of
from sim.kernel.events import COUNTER_SCALE, Event, OwnEvent
from sim.results.yardsticks import Yardstick
from sim.studies.cards.events import of_kind
from sim.studies.cards.tallies import BatchCases

EVENTS = (Event.TURNED_UP, Event.TAKEN, Event.UNANSWERED, OwnEvent.COUNTER)


def read_swings(sheet: BatchCases) -> None:
    variant, played = sheet.variant, sheet.played
    turned_up, targets = sheet.targets.meant(of_kind(played.events, Event.TURNED_UP))
    _, firsts = np.unique(
        (turned_up["game"] - played.first) * len(sheet.targets.all) + targets, return_index=True
    )
    sheet.add_meetings(targets[firsts], 1)
    sheet.add("round", turned_up["game"][firsts], targets[firsts], turned_up["round"][firsts])
    answers, answered = sheet.targets.meant(of_kind(played.events, Event.TAKEN, Event.UNANSWERED))
    sheet.add("unanswered", answers["game"], answered, answers["kind"] == Event.UNANSWERED)
    if variant.game.tracks_lead:
        _read_scores(sheet, turned_up, targets)


def _read_scores(sheet: BatchCases, turned_up: np.ndarray, targets: np.ndarray) -> None:
    variant, played = sheet.variant, sheet.played
    # The score is the first counter. A game that was cut short lacks its last rounds, and is left out.
    is_whole = ~np.isin(played.events["game"], of_kind(played.events, OwnEvent.CUT_SHORT)["game"])
    noted = played.events[
        is_whole & (played.events["kind"] == OwnEvent.COUNTER) & (played.events["name"] == 0)
    ]
    # Each game has a row of scores for its set-up, and then one for each round.
    games = noted["game"][:: variant.players]
    scores = noted["value"].reshape(-1, variant.players) / COUNTER_SCALE
    scores = side_scores(variant.scoring, scores, teams_of(variant, played.rows)[games - played.first])
    scores = -scores if variant.game.lowest_wins else scores
    is_counted = np.isin(turned_up["game"], games) & (turned_up["round"] > 0)
    turned_up, targets = turned_up[is_counted], targets[is_counted]
    after = np.searchsorted(games, turned_up["game"]) + turned_up["round"]
    gains = scores[after] - scores[after - 1]
    final = scores[np.searchsorted(games, turned_up["game"], "right") - 1]
    swings = Yardstick.of(variant).swings(gains)
    sheet.add("swing", turned_up["game"], targets, swings)
    sheet.keep_examples(turned_up, targets, swings)
    if variant.scoring.has_rivals:
        changes_the_lead = (_leaders(final) != _leaders(final - gains)).any(axis=1)
        sheet.add("decides", turned_up["game"], targets, changes_the_lead)


def _leaders(scores: np.ndarray) -> np.ndarray:
    return scores == scores.max(axis=1, keepdims=True)
