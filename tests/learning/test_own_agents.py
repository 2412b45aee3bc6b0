"""Which of a game's own agents may advise a learned player."""

from sim.loading.variants import make_variant
from sim.studies.training.own_agents import fast_agents


def test_many_settings_of_one_agent_do_not_crowd_out_another():
    names = list(fast_agents(make_variant("pig")))
    assert names == ["hold:at=20", "hold:at=10", "hold:at=5", "random", "optimal"]
