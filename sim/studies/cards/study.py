"""A card study from start to end: a player, the verdicts, and then what else the budget affords."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from sim.analysis.estimates import Estimate
from sim.engine.engine import Mode, compiles
from sim.engine.steering import order_for
from sim.engine.variant import Variant
from sim.experiments.setting import Setting
from sim.model.game import Game
from sim.results.playthrough import Playthrough
from sim.runs.input_notes import describe_inputs
from sim.runs.timing import compile_variant
from sim.studies.cards.adapting import adapted_losses, worth_adapting
from sim.studies.cards.binding import bind, in_need_of_a_plan
from sim.studies.cards.blanking import owing_it_to_numbers
from sim.studies.cards.combos import combos
from sim.studies.cards.doubts import Doubts
from sim.studies.cards.exploring import never_better
from sim.studies.cards.findings import CardStudy
from sim.studies.cards.fixes import MOST_FIXED, Fix, Fixer
from sim.studies.cards.inquiry import Inquiry
from sim.studies.cards.listing import card_set_of, has_settable_cells, list_cards
from sim.studies.cards.orders import under
from sim.studies.cards.pairs import (
    Pair,
    PairTests,
    Suspects,
    method_of_pairs,
    pairs_of_choices,
    pairs_of_deals,
)
from sim.studies.cards.players import Expert, find_expert, needs_training, own_agents
from sim.studies.cards.prices import Pricer, Prices, fair_costs, price_list
from sim.studies.cards.rows import holds, rows_of, worst_first
from sim.studies.cards.survey import Survey, survey
from sim.studies.cards.trials import EARLY_LOOKS, TrialResults, error_rate, run_trials
from sim.studies.cards.verdicts import FLAGS, Judge, Judgement
from sim.studies.cards.watching import game_with
from sim.studies.playing.batch import Batch
from sim.studies.playing.budget import OutOfTimeError
from sim.studies.playing.step import Step
from sim.studies.training.teaching import prepare_learning

# Each step's share of what the steps before it have left.
SHARES = {
    "player": 0.45,
    "survey": 0.015,
    "verdicts": 0.3,
    "blanking": 0.06,
    "exploring": 0.2,
    "binding": 0.36,
    "adapting": 0.25,
    "weaker players": 0.06,
    "pairs": 0.12,
    "combos": 0.2,
    "prices": 0.3,
    "fixes": 0.7,
    # More games for the verdicts. Of a time, the replays keep the rest.
    "settling": 0.85,
}
# Where only the verdicts are wanted.
BRIEF_SHARES = SHARES | {"verdicts": 0.7, "blanking": 0.2, "adapting": 1.0, "settling": 1.0}
# In margins, from the fair line.
NEAR_THE_LIMIT = 0.7
FEWEST_REPLAYS, MOST_REPLAYS = 3, 60

# By each subject's place: the fields of its rows that the steps after the verdicts fill in.
MoreFields = dict[int, dict[str, Any]]


def has_cards(game: Game) -> bool:
    """Whether there is anything to judge. Named options count as cards."""
    return game.has_cards or game.has_named_options


def prepare_cards(setting: Setting, mode: Mode) -> None:
    """Compile what a study needs, so that its clock measures play alone, and try one deal."""
    settings = (
        [setting] if setting.agents else own_agents(setting) or [setting.changed({"agents": ["random"]})]
    )
    variants = [own.variant() for own in settings]
    if needs_training(setting, mode):
        prepare_learning(setting.variant(), mode)
    for variant in variants:
        Batch(0, mode, range(1)).play(variant)
    if setting.game.decisions:
        compile_variant(under(variants[0], order_for(0)), mode)


def study_cards(
    inquiry: Inquiry,
    folder: Path,
    study: Step,
    keep_replay: Callable[[Playthrough], str] | None = None,
    expert: Expert | None = None,
) -> CardStudy:
    """`keep_replay` stores a game that shows a flagged card, and returns its link. An `expert` spares
    the study the finding of its own.

    It raises OutOfTimeError if the player is too slow for even a survey.
    """
    is_brief = inquiry.is_brief
    shares = dict(BRIEF_SHARES if is_brief else SHARES)

    def step(name: str, doing: str = "Trying the cards") -> Step:
        return study.step(name, shares[name], is_needed=name in ("survey", "verdicts")).showing(doing)

    listed = list_cards(inquiry.setting.variant(), inquiry.columns)
    cards = [card for card in listed if card.number not in inquiry.left_out]
    expert = expert or find_expert(inquiry, cards, folder, study.step("player", shares["player"]))
    variant, witnesses = expert.variant(), expert.witnesses
    for own in [variant, *(witness.variant for witness in witnesses)]:
        study.compile([own, under(own, order_for(0))] if variant.game.decisions else [own])
    surveyed = survey(variant, cards, inquiry.decision, step("survey"))
    shares |= {} if is_brief else _shares_without_idle_steps(surveyed, expert)
    shares |= {"settling": 1.0} if study.budget.counts_games else {}

    judge = surveyed.judge(inquiry.margin)
    # The verdicts are tried twice: now, and with what the other steps leave.
    alpha = error_rate(len(judge.subjects), looks=2 * (len(EARLY_LOOKS) + 1))
    trials = run_trials(variant, surveyed, judge, step("verdicts"), alpha=alpha, witnesses=witnesses)
    doubts = Doubts(
        in_line=owing_it_to_numbers(expert, trials, surveyed, judge, step("blanking")),
        useless=never_better(trials, surveyed, judge, step("exploring")),
    )
    is_compiled = compiles(study.compute.mode)
    if (
        is_compiled
        and not is_brief
        and (places := in_need_of_a_plan(doubts.settled(trials, judge, expert), judge))
    ):
        doubts.bindings = bind(
            expert, judge, places, step("binding", "Looking for plans that use the poor cards")
        )
    if expert.file and is_compiled and (places := _to_adapt_to(trials, judge, is_brief)):
        adapting = step("adapting", "Teaching players to do without the best cards")
        doubts.adapted = adapted_losses(expert, trials, judge, places, adapting)
    revised = partial(doubts.settled, judge=judge, expert=expert)
    weaker, for_weaker = expert.weaker(), dict[int, Judgement]()
    pairs, prices, fixes = PairTests(), Prices([]), dict[int, list[Fix]]()
    numbers = {card.listed_name or card.name: card.number for card in listed}
    suspects = Suspects(
        inquiry.pairs, [(numbers[first], numbers[second]) for first, second in doubts.bindings.pairs]
    )
    held_back: dict[tuple[int, int], Estimate | None] = {}
    pairs_method = None if is_brief else method_of_pairs(judge)
    if not is_brief:
        trying = step("weaker players", "Trying the cards with weaker players")
        for_weaker = run_trials(weaker, surveyed, judge, trying, taken_as=trials.figures).judgements
        if pairs_method == "choice":
            pairs = pairs_of_choices(variant, judge, suspects, step("pairs", "Looking for pairs"))
        elif pairs_method == "deal" and is_compiled:
            dealt = {card for own in judge.subjects if own.method == "deal" for card in own.cards}
            held_back = combos(variant, dealt, inquiry.pairs, step("combos", "Looking for pairs"))
        pricer = Pricer(expert, inquiry.columns, surveyed, judge, revised(trials))
        prices = pricer.prices(step("prices", "Trying other costs"))
    fixer = Fixer(expert, inquiry.columns, surveyed, judge, revised(trials), study, inquiry.kept)
    if not is_brief:
        fixer = replace(fixer, step=study.step("fixes", shares["fixes"]))
        fixes = _find_fixes(fixer, pairs.confirmed, _to_fair_costs(fixer, prices).keys())
    settling = step("settling", "Settling the verdicts")
    trials = revised(run_trials(variant, surveyed, judge, settling, earlier=trials, witnesses=witnesses))
    if pairs_method == "deal":
        pairs = pairs_of_deals(trials, judge, suspects, held_back)

    order = worst_first(trials, judge)
    more: MoreFields = {
        place: doubts.fields(place) | _further_fields(found, for_weaker.get(place), fixes.get(place))
        for place, found in trials.judgements.items()
    }
    for place, fair_cost in fair_costs(prices, judge, trials).items():
        more[place]["fair_cost"] = fair_cost
    for place, fix in _to_fair_costs(replace(fixer, trials=trials), prices).items():
        more[place]["fix"] = more[place].get("fix") or fix
    if keep_replay:
        _add_replays(more, trials, judge, keep_replay, study.step("replays").showing("Writing replays"))
    by_number = {card.number: card for card in cards}
    return CardStudy(
        game=variant.game.name,
        title=variant.game.title,
        about=variant.game.about,
        players=variant.players,
        seed=study.seed,
        margin=inquiry.margin,
        unit=variant.scoring.unit.name,
        score_unit=variant.game.score_unit,
        player=variant.first_player,
        player_about=variant.line_up[0].agent.about,
        training_games=expert.league.training_games if expert.league and expert.file else None,
        rivals=list(expert.league.rivals) if expert.league else [],
        league=expert.league,
        weaker_player=None if is_brief else _describe_weaker(variant, weaker),
        games=study.budget.games,
        stalls=trials.tally.stalls.value,
        kind_column=inquiry.columns.kind,
        cost_columns=list(inquiry.columns.costs),
        titles={name: column.title for name, column in card_set_of(variant).columns.items()},
        price_list=None if is_brief else price_list(prices, judge, trials),
        cards=[row for place in order for row in rows_of(place, trials, judge, by_number, **more[place])],
        pairs=pairs.confirmed,
        pairs_tested=pairs.count,
        unconfirmed_pairs=pairs.unconfirmed,
        input_notes=describe_inputs([variant], inquiry.setting.skills_file),
    )


def _shares_without_idle_steps(surveyed: Survey, expert: Expert) -> dict[str, float]:
    """Only a learned player can adapt, to what is chosen; and a fix needs a cell that can be set."""
    if not (expert.setting.game.decisions or has_settable_cells(expert.variant())):
        return {"verdicts": BRIEF_SHARES["verdicts"], "weaker players": 0.5}
    can_adapt = expert.file and any(own.method == "choice" and own.cards for own in surveyed.subjects)
    return {} if can_adapt else {"verdicts": 1.5 * SHARES["verdicts"]}


def _to_adapt_to(trials: TrialResults, judge: Judge, is_brief: bool) -> list[int]:
    places = worth_adapting(trials, judge)
    return [own for own in places if not is_brief or trials.judgements[own].verdict == "strong"]


def _flagged(trials: TrialResults, judge: Judge) -> list[int]:
    return [place for place in worst_first(trials, judge) if trials.judgements[place].verdict in FLAGS]


def _further_fields(found: Judgement, weaker: Judgement | None, tried: list[Fix] | None) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    if weaker:
        fields |= {"weaker_verdict": weaker.verdict, "holds_for_weaker": holds(found, weaker)}
    # The last games may have withdrawn the flag that a fix was sought for.
    if tried is not None and found.verdict in FLAGS:
        fields |= {
            "fixes_tried": tried,
            "fix": next((own for own in tried[::-1] if own.verdict == "fine"), None),
        }
    return fields


def _add_replays(
    more: MoreFields,
    trials: TrialResults,
    judge: Judge,
    keep_replay: Callable[[Playthrough], str],
    step: Step,
) -> None:
    with suppress(OutOfTimeError), step.budget.enforced():
        for number, place in enumerate(_flagged(trials, judge)[:MOST_REPLAYS]):
            if number >= FEWEST_REPLAYS and not (step.budget.left or step.budget.counts_games):
                break
            if played := game_with(judge.subjects[place], place, trials, step.compute.mode):
                more[place]["replay"] = keep_replay(played)


def _to_fair_costs(fixer: Fixer, prices: Prices) -> dict[int, Fix]:
    """For the flagged cards, and for those that lie near the limit with a cost that is clearly not fair."""
    fixes = {}
    for place, fair in fair_costs(prices, fixer.judge, fixer.trials).items():
        found, worth = fixer.trials.judgements[place], fixer.trials.figures[place].worth
        gap = abs(worth.value - found.typical.value) if worth and found.typical else 0.0
        is_near = (
            found.verdict == "undecided"
            and found.reason in ("", "players differ")
            and gap > NEAR_THE_LIMIT * fixer.judge.margin
        )
        if (
            (found.verdict in FLAGS or is_near)
            and fixer.can_fix(place)
            and (fix := fixer.to_fair_cost(place, fair))
        ):
            fixes[place] = fix
    return fixes


def _find_fixes(fixer: Fixer, pairs: Sequence[Pair], fixed: Collection[int]) -> dict[int, list[Fix]]:
    # What makes a pair strong is seldom a number of either card, so those cards come last.
    paired, subjects = {name for pair in pairs for name in pair.cards}, fixer.judge.subjects
    # Its stand-ins would hide what a change does to a card.
    places = [
        own
        for own in _flagged(fixer.trials, fixer.judge)
        if fixer.can_fix(own) and own not in fixed and not fixer.judge.has_stand_ins(own)
    ]
    places.sort(key=lambda place: not paired.isdisjoint(subjects[place].names))
    fixes = {}
    for place in places[:MOST_FIXED]:
        if not fixer.can_go_on:
            break
        shown = fixer.step.showing(f"Looking for a fix for {subjects[place].name}")
        fixes[place] = replace(fixer, step=shown).fixes_for(place)
    return fixes


def _describe_weaker(usual: Variant, weaker: Variant) -> str:
    if weaker.skills != usual.skills:
        return f"the same agent with the skill {weaker.skills[0].label}"
    return f"the same player making {weaker.line_up[0].options['noise']:.0%} of its choices at random"
