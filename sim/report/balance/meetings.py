"""The simulated players of a study, and a meeting of two of them, in words and as a chart."""

from sim.report import figures, words
from sim.report.page import Figure
from sim.report.terms import Term, even_marks, own_result_term
from sim.report.titles import spaced
from sim.report.wording import wording_of
from sim.studies.balance.line_ups import Entrant
from sim.studies.balance.meetings import MeetingMeasure


def way_of_playing(entrant: Entrant) -> str:
    player = entrant.player
    if player.agent.name == "prefers" and player.options["order"] != "all":
        return f"Always choosing {words.listed([*map(spaced, player.options['order'])], 'or')}"
    if player.agent.name == "habit":
        return "Always making the same move"
    if player.agent.name == "learned":
        return "Self-taught play"
    return player.agent.title or f"{words.capital(spaced(player.agent.name))} play"


def way_in_quotes(entrant: Entrant) -> str:
    """To begin a sentence with."""
    is_varied = entrant.player.given and entrant.player.agent.name not in ("prefers", "habit", "learned")
    quoted = f"“{way_of_playing(entrant)}”"
    return f"A form of {quoted}" if is_varied else quoted


def entrant_name(entrant: Entrant) -> str:
    """A habit has no name that a designer would know, so it is told by what it does."""
    player, skills = entrant.player, entrant.variant.skills
    if player.agent.name == "prefers" and player.given.get("declines") is False:
        (name, *others), (decision, *more) = player.options["order"], player.options["at"]
        return entrant.label if others or more else f"“{decision}: {name} whenever possible”"
    if player.agent.name != "habit" or list(player.given) != ["action"]:
        return entrant.label
    return words.person(f"“always take action {player.given['action']}”", skills[0].label if skills else None)


def result_words(measure: MeetingMeasure) -> str:
    """The lone player's, such as "wins 37.1% (36.2 to 38.0)"."""
    yardstick = measure.yardstick
    return wording_of(yardstick.scoring).fares.format(result=own_result_term(yardstick).value(measure.share))


def rough_result_words(measure: MeetingMeasure) -> str:
    """The same for a short form, such as "wins 37%, where 25% is even"."""
    yardstick, result = measure.yardstick, words.rough_level(measure.share, measure.unit)
    return wording_of(yardstick.scoring).fares_roughly.format(result=result, even=yardstick.even)


def meeting_words(measure: MeetingMeasure, names_margin: bool = True) -> str:
    lone, rival, yardstick = entrant_name(measure.lone), entrant_name(measure.rival), measure.yardstick
    wording, has_teams = wording_of(yardstick.scoring), bool(yardstick.scoring.teams)
    many = f"{yardstick.sides - 1} {rival} {'teams' if has_teams else 'players'}"
    meeting = wording.meeting.format(
        lone=f"a team of {lone}" if has_teams else lone,
        fares=result_words(measure),
        rival=rival,
        rivals=rival if yardstick.sides == 2 else many,
        even=words.plain_level(yardstick.even, yardstick.unit),
        advantage=words.distance(measure.estimate, measure.unit),
    )
    margin = words.plain_distance(measure.limit, measure.unit)
    return wording.meeting_with_margin.format(meeting=meeting, margin=margin) if names_margin else meeting


def meeting_axis(measure: MeetingMeasure) -> str:
    """What its estimate measures."""
    return Term(wording_of(measure.yardstick.scoring).advantage, measure.unit).change_axis


def meeting_figure(measure: MeetingMeasure) -> Figure:
    term, title = (
        own_result_term(measure.yardstick),
        words.capital(meeting_words(measure, names_margin=False)),
    )
    rows = [(way_of_playing(measure.lone), measure.share)]
    return figures.shares_figure(title, rows, term.axis, even_marks(measure.yardstick), scale=term.scale)
