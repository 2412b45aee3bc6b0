"""A card study from start to end: a player, the verdicts, and then what else the budget affords."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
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
from sim.studies.cards.collecting import worth_collecting
from sim.studies.cards.combos import combos
from sim.studies.cards.crowding import crowding_of
from sim.studies.cards.doubts import Doubts
from sim.studies.cards.drawbacks import with_drawbacks
from sim.studies.cards.duds import changes_by_blanks
from sim.studies.cards.exploring import never_better
from sim.studies.cards.findings import CardStudy
from sim.studies.cards.fixes import Fix, Fixer
from sim.studies.cards.guesses import guesses_behind
from sim.studies.cards.inquiry import Inquiry
from sim.studies.cards.listing import card_set_of, has_settable_cells, list_cards
from sim.studies.cards.orders import under
from sim.studies.cards.pairs import (
    PairTests,
    Suspects,
    method_of_pairs,
    pairs_of_choices,
    pairs_of_deals,
)
from sim.studies.cards.players import Expert, find_expert, needs_training, own_agents
from sim.studies.cards.prices import Pricer, Prices, fair_costs, is_near_a_limit, price_list
from sim.studies.cards.rows import flagged, holds, rows_of, worst_first
from sim.studies.cards.suggestions import find_fixes, to_fair_costs
from sim.studies.cards.survey import Survey, random_events, survey
from sim.studies.cards.trials import EARLY_LOOKS, TrialResults, error_rate, run_trials
from sim.studies.cards.uses import find_uses, in_need_of_a_use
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
    "drawbacks": 0.04,
    "verdicts": 0.3,
    "blanking": 0.06,
    "duds": 0.3,
    "exploring": 0.2,
    "collecting": 0.2,
    "binding": 0.36,
    "adapting": 0.25,
    "crowding": 0.25,
    "weaker players": 0.06,
    "pairs": 0.12,
    "combos": 0.2,
    "prices": 0.3,
    "fixes": 0.7,
    # More games for the verdicts. Of a time, the replays keep the rest.
    "settling": 0.85,
}
# Where only the verdicts are wanted.
BRIEF_SHARES = SHARES | {
    "verdicts": 0.7,
    "blanking": 0.2,
    "duds": 0.6,
    "collecting": 0.5,
    "adapting": 1.0,
    "settling": 1.0,
}
SPARE_SHARE_FOR_FIXES = 0.6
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
    spare: Callable[[], Step] | None = None,
) -> CardStudy:
    """`keep_replay` stores a game that shows a flagged card, and returns its link. An `expert` spares
    the study the finding of its own. `spare` gives a further step, for what `--fix` needs settled.

    It raises OutOfTimeError if the player is too slow for even a survey.
    """
    steps = _Steps(study, dict(BRIEF_SHARES if inquiry.is_brief else SHARES))
    listed = list_cards(inquiry.setting.variant(), inquiry.columns)
    cards = [card for card in listed if card.number not in inquiry.left_out]
    expert = expert or find_expert(inquiry, cards, folder, study.step("player", steps.shares["player"]))
    variant, witnesses = expert.variant(), expert.witnesses
    for own in [variant, *(witness.variant for witness in witnesses)]:
        study.compile([own, under(own, order_for(0))] if variant.game.decisions else [own])
    at_random = random_events(expert.at_random(), study.compute.mode) if expert.league else None
    surveyed = survey(variant, cards, inquiry.decision, steps.begin("survey"), at_random)
    steps.shares |= {} if inquiry.is_brief else _shares_without_idle_steps(surveyed, expert)
    steps.shares |= {"settling": 1.0} if study.budget.counts_games else {}

    surveyed = with_drawbacks(expert, surveyed, surveyed.judge(inquiry.margin), steps.begin("drawbacks"))
    judge = surveyed.judge(inquiry.margin)
    # The verdicts are tried twice: now, and with what the other steps leave.
    alpha = error_rate(len(judge.subjects), looks=2 * (len(EARLY_LOOKS) + 1) + bool(spare))
    trials = run_trials(variant, surveyed, judge, steps.begin("verdicts"), alpha=alpha, witnesses=witnesses)
    sequel = _Sequel(inquiry, expert, surveyed, judge, steps, Doubts(expert, judge))
    sequel.look_into_doubts(trials)
    if not inquiry.is_brief:
        sequel.try_without_the_strong(trials)
        sequel.try_weaker_players(trials)
        sequel.look_for_pairs()
        sequel.look_for_fixes(trials)
    settling = steps.begin("settling", "Settling the verdicts")
    trials = run_trials(variant, surveyed, judge, settling, earlier=trials, witnesses=witnesses)
    if spare and any(is_near_a_limit(own, trials, judge.margin) for own in trials.judgements):
        further = spare().showing("Settling the verdicts")
        trials = run_trials(variant, surveyed, judge, further, looks=(), earlier=trials, witnesses=witnesses)
    pairs = sequel.all_pairs(trials)
    trials = sequel.doubts.settled(trials)
    if spare:
        sequel.look_for_missing_fixes(trials, spare().step("missing fixes", SPARE_SHARE_FOR_FIXES))

    order, more = worst_first(trials, judge), sequel.further_fields(trials)
    if keep_replay:
        _add_replays(more, trials, judge, keep_replay, study.step("replays").showing("Writing replays"))
    reported = sequel.doubts.as_reported(trials)
    by_number = {card.number: card for card in cards}
    rows = [row for place in order for row in rows_of(place, reported, judge, by_number, **more[place])]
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
        weaker_player=None if inquiry.is_brief else _describe_weaker(variant, expert.weaker()),
        games=study.budget.games,
        stalls=trials.tally.stalls.value,
        kind_column=inquiry.columns.kind,
        cost_columns=list(inquiry.columns.costs),
        titles={name: column.title for name, column in card_set_of(variant).columns.items()},
        price_list=None if inquiry.is_brief else price_list(sequel.prices, judge, trials),
        cards=[row for row in rows if row.sort != "place"],
        places=[row for row in rows if row.sort == "place"],
        boards=list(variant.game.boards(variant.values)),
        pairs=pairs.confirmed,
        pairs_tested=pairs.count,
        unconfirmed_pairs=pairs.unconfirmed,
        input_notes=describe_inputs([variant], inquiry.setting.skills_file),
    )


@dataclass
class _Steps:
    study: Step
    shares: dict[str, float]

    def begin(self, name: str, doing: str = "Trying the cards") -> Step:
        return self.study.step(name, self.shares[name], is_needed=name in ("survey", "verdicts")).showing(
            doing
        )


@dataclass
class _Sequel:
    """The steps between a study's first verdicts and its last games, and what they have found."""

    inquiry: Inquiry
    expert: Expert
    surveyed: Survey
    judge: Judge
    steps: _Steps
    doubts: Doubts
    for_weaker: dict[int, Judgement] = field(default_factory=dict)
    pairs: PairTests = field(default_factory=PairTests)
    held_back: dict[tuple[int, int], Estimate | None] = field(default_factory=dict)
    prices: Prices = field(default_factory=Prices)
    fixes: dict[int, list[Fix]] = field(default_factory=dict)

    @property
    def _is_compiled(self) -> bool:
        return compiles(self.steps.study.compute.mode)

    def look_into_doubts(self, trials: TrialResults) -> None:
        expert, judge, doubts, begin = self.expert, self.judge, self.doubts, self.steps.begin
        doubts.in_line = owing_it_to_numbers(expert, trials, self.surveyed, judge, begin("blanking"))
        doubts.useless = never_better(trials, self.surveyed, judge, begin("exploring"))
        doubts.changed_by_blanks = changes_by_blanks(expert, trials, judge, begin("duds"))
        doubts.collected = worth_collecting(doubts.settled(trials), judge, begin("collecting"))
        if self._is_compiled and not self.inquiry.is_brief:
            self._look_for_plans(trials)
        best = _to_adapt_to(trials, judge, self.inquiry.is_brief)
        if best and expert.file and self._is_compiled:
            adapting = begin("adapting", "Teaching players to do without the best cards")
            doubts.adapted = adapted_losses(expert, trials, judge, best, adapting)

    def _look_for_plans(self, trials: TrialResults) -> None:
        """Where better decks may be found, a plan can show a card's use, but not that it has none."""
        expert, judge, doubts, settled = self.expert, self.judge, self.doubts, self.doubts.settled(trials)
        if poor := (in_need_of_a_use if doubts.room else in_need_of_a_plan)(settled, judge):
            step = self.steps.begin("binding", "Looking for plans for the poor cards")
            if doubts.room:
                doubts.uses = find_uses(expert, judge, poor, step)
            else:
                doubts.bindings = bind(expert, judge, poor, step)

    def try_without_the_strong(self, trials: TrialResults) -> None:
        step = self.steps.begin("crowding", "Trying the dead cards without the strong ones")
        settled = self.doubts.settled(trials)
        self.doubts.crowding = crowding_of(self.expert, settled, self.surveyed, self.judge, step)

    def try_weaker_players(self, trials: TrialResults) -> None:
        step = self.steps.begin("weaker players", "Trying the cards with weaker players")
        found = run_trials(self.expert.weaker(), self.surveyed, self.judge, step, taken_as=trials.figures)
        self.for_weaker = found.judgements

    def look_for_pairs(self) -> None:
        variant, method, asked = self.expert.variant(), method_of_pairs(self.judge), self.inquiry.pairs
        if method == "choice":
            suspects = Suspects(asked, self.doubts.bindings.pairs)
            self.pairs = pairs_of_choices(
                variant, self.judge, suspects, self.steps.begin("pairs", "Looking for pairs")
            )
            self.doubts.pairs = self.pairs.confirmed
        elif method == "deal" and self._is_compiled:
            dealt = {card for own in self.judge.subjects if own.method == "deal" for card in own.cards}
            self.held_back = combos(variant, dealt, asked, self.steps.begin("combos", "Looking for pairs"))

    def all_pairs(self, trials: TrialResults) -> PairTests:
        """Those of dealt cards are read from all of the verdicts' games, and so come last."""
        if not self.inquiry.is_brief and method_of_pairs(self.judge) == "deal":
            self.pairs = pairs_of_deals(trials, self.judge, Suspects(self.inquiry.pairs), self.held_back)
            self.doubts.pairs = self.pairs.confirmed
        return self.pairs

    def look_for_fixes(self, trials: TrialResults) -> None:
        trials = self.doubts.settled(trials)
        pricer = Pricer(self.expert, self.inquiry.columns, self.surveyed, self.judge, trials)
        self.prices = pricer.prices(self.steps.begin("prices", "Trying other costs"))
        step = self.steps.study.step("fixes", self.steps.shares["fixes"])
        self.fixes = find_fixes(self._fixer(trials, step), self.pairs.confirmed, self.prices)

    def look_for_missing_fixes(self, trials: TrialResults, step: Step) -> None:
        """The first search may have had too few games, and a card may have been flagged only since."""
        mended = [own for own, tried in self.fixes.items() if any(fix.verdict == "fine" for fix in tried)]
        self.fixes |= find_fixes(self._fixer(trials, step), self.pairs.confirmed, self.prices, mended)

    def _fixer(self, trials: TrialResults, step: Step) -> Fixer:
        return Fixer(
            self.expert, self.inquiry.columns, self.surveyed, self.judge, trials, step, self.inquiry.kept
        )

    def further_fields(self, trials: TrialResults) -> MoreFields:
        more = {
            place: self.doubts.fields(place, found)
            | _further_fields(found, self.for_weaker.get(place), self.fixes.get(place))
            for place, found in trials.judgements.items()
        }
        for place in flagged(trials, self.judge):
            more[place] |= guesses_behind(place, trials, self.judge)
        fixer = self._fixer(trials, self.steps.study)
        fixes = to_fair_costs(fixer, self.prices)
        for place, fair_cost in fair_costs(self.prices, self.judge, trials).items():
            # A price that holds only for this league's deck would mislead.
            if not self.doubts.depends_on_the_deck(place, trials.judgements[place]):
                more[place] |= {"fair_cost": fair_cost, "fix": more[place].get("fix") or fixes.get(place)}
        for place, found in trials.judgements.items():
            fix = more[place].get("fix")
            has_a_new_cost = fix and fix.column in self.inquiry.columns.costs
            if found.is_strong_for_these_players and not has_a_new_cost and fixer.can_fix(place):
                more[place]["second_fix"] = fixer.one_step_of_cost(place)
        return more


def _shares_without_idle_steps(surveyed: Survey, expert: Expert) -> dict[str, float]:
    """Only a learned player can adapt, to what is chosen; and a fix needs a cell that can be set."""
    if not (expert.setting.game.decisions or has_settable_cells(expert.variant())):
        return {"verdicts": BRIEF_SHARES["verdicts"], "weaker players": 0.5}
    can_adapt = expert.file and any(own.method == "choice" and own.cards for own in surveyed.subjects)
    return {} if can_adapt else {"verdicts": 1.5 * SHARES["verdicts"]}


def _to_adapt_to(trials: TrialResults, judge: Judge, is_brief: bool) -> list[int]:
    places = worth_adapting(trials, judge)
    return [own for own in places if not is_brief or trials.judgements[own].verdict == "strong"]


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
        for number, place in enumerate(flagged(trials, judge)[:MOST_REPLAYS]):
            if number >= FEWEST_REPLAYS and not (step.budget.left or step.budget.counts_games):
                break
            if played := game_with(judge.subjects[place], place, trials, step.compute.mode):
                more[place]["replay"] = keep_replay(played)


def _describe_weaker(usual: Variant, weaker: Variant) -> str:
    if weaker.skills != usual.skills:
        return f"the same agent with the skill {weaker.skills[0].label}"
    return f"the same player making {weaker.line_up[0].options['noise']:.0%} of its choices at random"
