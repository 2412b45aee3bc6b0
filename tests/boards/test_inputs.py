"""What a learned player is told of tickets, and of the counters on cards."""

import pytest

from sim.engine.engine import Mode
from sim.engine.learned import places_of
from sim.engine.simulator import Simulator
from sim.kernel.inputs import SCRIPT_MARK
from sim.loading.networks import Network
from sim.loading.variants import make_variant
from tests.boards.scripts import write
from tests.learning.test_gradients import decisions_on
from tests.learning.untrained import recording

SHEETS = {
    "roads": "from,to,length\nAsh,Bay,2\nBay,Cove,3\nAsh,Dale,1\nDale,Cove,1\nCove,Elm,4\n",
    "tickets": "start,end,points\nAsh,Cove,7\nAsh,Elm,9\n",
}
COMPONENTS = """
map = Board(links="roads")
built, hand = Zone(per_player=True), Zone(per_player=True, seen_by="owner")
"""
BODY = """
game.box["Ash to Bay"].move_to(me.built)
game.box["Dale to Cove"].move_to(rival.built)
game.box["Ash to Cove"].move_to(me.hand)
game.box["Ash to Elm"].move_to(rival.hand)
me.score = me.choose("build", game.box.where(sheet="roads")).length
for ticket in me.hand:
    me.score += ticket.points * game.map.connects(ticket.start, ticket.end, by=me.built)
"""


def first_told(path, words, knows_script=True):
    """At the first decision, the inputs whose names have these words: the view's, and then each option's."""
    variant, tables = recording(make_variant(path))
    variant.line_up[0].tables["knows_script"] = knows_script
    Simulator(variant, 1, Mode.PYTHON).play(0, 1)
    places = places_of(variant.game, variant.values)
    firsts = Network(tuple(places)).table.reshape(-1, 3)[:, 0].tolist()
    names = {row: own.name for row, own in zip(firsts, places, strict=True) if words in (own.name or "")}

    def told(rows, factors):
        """A value's first row counts by half its square root."""
        pairs = zip(rows.tolist(), factors, strict=True)
        return {
            names[row].split("map")[-1].lstrip(":, "): round(4 * own**2) for row, own in pairs if row in names
        }

    decision = next(decisions_on(tables["tape"], tables["tape_fractions"], looks_ahead=False))
    return told(*decision.view), [told(*inputs) for _, inputs in decision.options]


def test_a_learner_is_told_the_way_that_its_own_tickets_need_past_a_rivals_links(tmp_path):
    view, options = first_told(write(tmp_path, COMPONENTS, BODY, SHEETS), "on map")
    assert view == {"points of tickets not joined": 7, "length wanted": 3, "links wanted": 1}
    at_own = {"option’s ends at own links": 1}
    wanted = {"option’s tickets that want it": 1, "option’s points that want it": 7}
    assert options == [at_own | wanted, at_own, {}]


@pytest.mark.parametrize(
    ("knows_script", "mark"), [(True, SCRIPT_MARK), (False, "")], ids=["format 2", "format 1"]
)
def test_a_learner_is_told_an_options_counter_once_by_the_name_that_it_has_learned(
    knows_script, mark, tmp_path
):
    body = 'game.box["Wolf"].wounds = 3\nme.choose("heal", game.box)'
    path = write(tmp_path, "wounds = Counter(per_card=True)", body, "name\nFox\nWolf\n")
    assert first_told(path, "option’s wounds", knows_script)[1] == [{}, {f"{mark}option’s wounds": 3}]
