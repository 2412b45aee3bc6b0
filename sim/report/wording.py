"""The words that differ between the kinds of contest. No other part of a report tests a game's kind.

A text with {fields} is filled in by the module that shows it. An empty one is left out.
"""

from dataclasses import dataclass
from typing import Any

from sim.model.scoring import Contest, Scoring


@dataclass(frozen=True, kw_only=True)
class Wording:
    # What a seat, a team or a role gets.
    result: str
    gets: str
    does_best: str
    result_clause: str
    goal_example: str

    # A run's page.
    run_title: str
    rotation_note: str = ""
    scores_title: str = ""
    scores_of: str = ""
    # The lines of a chart by round. The last stands for the second where the seats share the counter.
    curve_names: tuple[str, str, str]

    # One role beside another.
    matchup: str
    matchup_axes: tuple[str, str]
    matchup_title: str
    matchup_note: str = ""
    matchup_note_among_many: str = ""

    # One contestant's own result, and the label of the line at which it is level with its rivals.
    own_result: str
    is_own_result_signed: bool = False
    fares: str
    fares_roughly: str
    even_mark: str = ""

    # One contestant against another.
    versus: str
    is_versus_signed: bool = True
    versus_axes: tuple[str, str]
    versus_caption: str
    advantage: str = "edge"
    meeting: str
    meeting_with_margin: str
    duel: str
    duel_schedule: str

    # A tournament.
    rating: str
    is_rating_signed: bool
    rating_note: str = ""
    ranking_title: str
    tournament: str
    tournament_schedule: str
    no_cycle: str = ""

    # Studies.
    besides_skill: str
    skill_gist: str
    tuned_title: str
    tuned: str
    company: str
    learning_title: str
    strength_title: str
    strength_header: str


_TO_WIN: dict[str, Any] = {
    "gets": "wins",
    "does_best": "wins most",
    "result_clause": "{game} is won {result} of the time",
    "goal_example": "win=0.6",
}
_FOR_POINTS: dict[str, Any] = {
    "result": "mean score",
    "gets": "averages",
    "does_best": "does best",
    "result_clause": "the mean score is {result}",
    "goal_example": "score=max",
}
_RIVALS: dict[str, Any] = {
    "run_title": "Who wins",
    "rotation_note": "Each role played each of its deals from every seat.",
    "curve_names": ("Winners", "The rest", "All games"),
    "matchup_axes": ("This role", "Against"),
    "even_mark": "Even",
    "versus_axes": ("One {side} plays", "The other {side}s play"),
    "meeting": "{lone} {fares} against {rivals}, where {even} is even",
    "meeting_with_margin": "{meeting} and the margin is {margin}",
    "duel_schedule": "{Sides} were balanced",
    "is_rating_signed": True,
    "ranking_title": "{first} rates highest and {last} lowest",
    "no_cycle": "No rock-paper-scissors circle was found, in which A beats B, B beats C and C beats A.",
    "besides_skill": "luck or the seat",
    "skill_gist": "against weak players, the best {fares}",
    "tuned": "{title}: {result} over all {sides}, where {even} is even.",
    "company": "against",
    "learning_title": "As it learned, against {rival}",
    "strength_title": "Its result on fresh deals, from every side; {even} is even",
    "strength_header": "Against",
}
_TOGETHER: dict[str, Any] = {
    "run_title": "How hard it is",
    "curve_names": ("Games won", "Games lost", "Games lost"),
    "matchup_axes": ("One role", "With"),
    "matchup_title": "{row} and {column} do best together: {best}",
    "versus": "how much better",
    "versus_axes": ("This contestant", "Compared with"),
    "versus_caption": "How much better the row does than the column ({unit})",
    "meeting": "{lone} {fares}, which is {advantage} better than {rival}",
    "meeting_with_margin": "{meeting}, where the margin is {margin}",
    "duel": "{first} improves on the other’s {result} by {edge}",
    "duel_schedule": "Both played the same deals",
    "is_rating_signed": False,
    "ranking_title": "{first} does best and {last} worst",
    "tournament": "{first} does best: {subject} is {rating}. That is {lead} better than {second}, the next.",
    "tournament_schedule": "Each contestant played the same {deals}{with_copies}.",
    "besides_skill": "luck",
    "skill_gist": "the best play {fares}, {advantage} better than weak play",
    "tuned_title": "Of the finalists, {winner} did best",
    "tuned": "{title}: {subject} is {result}.",
    "company": "with",
    "learning_title": "As it learned",
    "strength_title": "Each agent’s own result, on fresh deals",
    "strength_header": "Agent",
}
_AN_EDGE = "An edge is how many {unit} better than the average {side} a contestant does in a game."

_WORDINGS = {
    Contest.RIVALS_TO_WIN: Wording(
        **_RIVALS,
        **_TO_WIN,
        result="win share",
        matchup="the row finishes ahead",
        matchup_title="The widest matchup: {row} finishes ahead of {column} in {best}",
        matchup_note="A draw counts as half.",
        matchup_note_among_many=" Where neither wins, the better score is ahead.",
        own_result="win share",
        fares="wins {result}",
        fares_roughly="wins {result}, where {even:.0%} is even",
        versus="the one {side}’s win share",
        is_versus_signed=False,
        versus_caption="The row’s win share against the column",
        advantage="win share above even",
        duel="{first} takes {share} of the wins",
        rating="rating",
        rating_note=(
            "Ratings are as in chess, and average zero. One that is 400 above another wins ten times as "
            "often."
        ),
        tournament=(
            "{first} rates highest, at {rating}. {among} {second}, the next, it wins {versus}, where {even} "
            "is even."
        ),
        tournament_schedule="{seating}{all_lose}",
        tuned_title="Of the finalists, {winner} won most against {opponent}",
    ),
    Contest.RIVALS_FOR_POINTS: Wording(
        **_RIVALS,
        **_FOR_POINTS,
        matchup="the row’s lead",
        matchup_title="The widest matchup: {row} leads {column} by {best}",
        own_result="edge",
        is_own_result_signed=True,
        fares="has an edge of {result} a game",
        fares_roughly="has an edge of {result} a game",
        versus="the one {side}’s edge",
        versus_caption="The row’s edge against the column ({unit})",
        duel="{first} has an edge of {edge} a game",
        rating="mean edge",
        rating_note=_AN_EDGE,
        tournament=(
            "{first} rates highest, with a mean edge of {rating}. {among} {second}, the next, its edge is "
            "{versus}.{unbeaten}"
        ),
        tournament_schedule=_AN_EDGE + " {seating}",
        tuned_title="Of the finalists, {winner} did best against {opponent}",
    ),
    Contest.TOGETHER_TO_WIN: Wording(
        **_TOGETHER,
        **_TO_WIN,
        result="win rate",
        scores_title="The score in lost games",
        scores_of="the lost games",
        matchup="win rate",
        own_result="win rate",
        fares="wins {result}",
        fares_roughly="wins {result}",
        rating="win rate",
    ),
    Contest.TOGETHER_FOR_POINTS: Wording(
        **_TOGETHER,
        **_FOR_POINTS,
        scores_title="The score",
        scores_of="games",
        matchup="mean score",
        own_result="mean score",
        fares="averages {result}",
        fares_roughly="averages {result}",
        rating="mean score",
    ),
}


def wording_of(scoring: Scoring) -> Wording:
    return _WORDINGS[scoring.contest]
