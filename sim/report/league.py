"""A league in words: who is level at the top, and whether that is settled."""

from sim.analysis.estimates import Estimate
from sim.model.scoring import Unit
from sim.report import figures, words
from sim.report.page import Block, Callout, Checklist, Figure
from sim.studies.league.findings import Check, League, Member

# In margins. A wider interval says nothing, and would swamp the chart.
WIDEST_DRAWN = 6
_KINDS = {
    "training": "self-taught",
    "unadvised": "self-taught without advice",
    "response": "trained to beat the others",
    "plan": "a plan",
    "search": "a search",
}
# For each check: what it asks, and what is said where it shows a gain.
_CHECKS = {
    "trainings": ("Do the trainings agree?", "the weakest of three trainings is {} behind the best play"),
    "unadvised": (
        "Does a player who takes no advice get as far?",
        "the trainings may only have copied their adviser, since one without advice is {} behind",
    ),
    "more training": ("Has more training stopped paying?", "the last part of training still gained {}"),
    "search": ("Does a search fail to do better?", "a search gains {}"),
    "response": ("Does a best response fail to gain?", "a player who is trained to beat them gains {}"),
}
_MEASURED = {
    "trainings": "The weakest, {player}, is {lead} the best players.",
    "unadvised": "It is {lead} the best players.",
    "more training": "The players are {lead} what they were before the last part of their training.",
    "search": "The search {player} is {lead} the best player.",
    "response": "It is {lead} the best players.",
}


def top_sentence(league: League) -> str:
    top, games = league.top, f"about {float(f'{league.training_games:.2g}'):,.0f} games"
    trained = [own.name for own in top if own.kind == "training"]
    names = [_named(own) for own in top if own.kind != "training"]
    if len(trained) > 1:
        names.append(f"{len(trained)} players who each taught themselves in {games}")
    elif trained:
        names.append(f"a player who taught itself in {games} ({trained[0]})")
    text = f"Of {words.counted(len(league.members), 'player')} in the league, "
    if len(top) > 1:
        text += f"these {_standing(league)}: {words.listed(names)}."
    else:
        text += f"the best {'is' if league.standings else 'in a few games was'} {names[0]}."
    return text + (" That is settled: nothing that was tried does better." if league.is_settled else "")


def _standing(league: League) -> str:
    """What is said of several players at the top."""
    return "are level at the top" if league.is_top_shown_level else "could not be told apart in so few games"


def unsettled_warning(league: League | None, anchor: str = "") -> list[Block]:
    if league is None or league.is_settled:
        return []
    text = f"The best play is not settled: {_cause(league)}. Findings that depend on it are undecided."
    return [Callout("not settled", "undecided", text, settling_sentence(league), anchor)]


def _cause(league: League) -> str:
    gaining = [(own.gain, own.name) for own in league.checks if own.gain and own.outcome == "gains"]
    if not gaining:
        return "there were too few games to rule out better play"
    gain, name = max(gaining, key=lambda own: own[0].value)
    return _CHECKS[name][1].format(words.rough_distance(gain, Unit(league.unit)))


def settling_sentence(league: League) -> str:
    if not (size := league.to_settle):
        return ""
    seconds = size.seconds or 0
    budget = f"{seconds:.0f}s" if seconds < 120 else f"{seconds / 60:.0f}m"
    flag = f"--games {size.games}" if size.games else f"--budget {budget}"
    return f"Try {flag}, and give this study’s folder as --league to go on from its players."


def league_blocks(league: League) -> list[Block]:
    return [
        _members_figure(league),
        Checklist([_check_line(check, Unit(league.unit)) for check in league.checks]),
        "The files are in players/ in this study’s folder. Give one as --agents to use it again, or the "
        "folder as --league to go on from them all.",
    ]


def _members_figure(league: League) -> Figure:
    unit, rows = Unit(league.unit), list[tuple[str, Estimate]]()
    for member in league.members:
        if member.gain and (member.is_level or member.gain.half_width < WIDEST_DRAWN * league.margin):
            rows.append((_named(member), member.gain))
    level = [_named(member) for member in league.top]
    title = f"{len(level)} players {_standing(league)}" if len(level) > 1 else f"{level[0]} is the best"
    axis = f"Gain over the best play ({league.unit or 'percentage points'})"
    note = (
        "Each sat alone among the mix of players that nobody beats, or among a player near it. "
        "The squares play for the headlines."
    )
    return figures.shares_figure(title, rows, axis, [(0.0, "Level")], note, level, words.scale_of(unit))


def _check_line(check: Check, unit: Unit) -> Callout:
    measured = "It was not measured."
    if check.gain:
        lead = check.gain.scaled(-1) if check.name in ("trainings", "unadvised") else check.gain
        size, side = (lead, "ahead of") if lead.value >= 0 else (lead.scaled(-1), "behind")
        measured = _MEASURED[check.name].format(
            player=check.player, lead=f"{words.distance(size, unit)} {side}"
        )
    badge, tone = {"none": ("yes", "fair"), "gains": ("no", "unfair"), "unclear": ("unclear", "undecided")}[
        check.outcome
    ]
    return Callout(badge, tone, f"{_CHECKS[check.name][0]} {measured}")


def _named(member: Member) -> str:
    notes = list(filter(None, [_KINDS.get(member.kind), member.beaten_by and f"loses to {member.beaten_by}"]))
    return f"{member.name} ({'; '.join(notes)})" if notes else member.name
