import math
from pathlib import Path

import pytest

from sim.experiments.skill_files import read_skills
from sim.kit import Flag, InputError, Real, Skills, UserFile, Whole
from sim.loading import registry
from sim.loading.variants import make_variant

SKILLS = Skills(
    traits=[
        Real("speed", 1.0, low=0.1, high=10, unlimited=True),
        Whole("words", 100, low=1, high=100_000),
        Flag("calm", False),
    ],
    named={"average": {}, "expert": {"speed": 2.0, "words": 500}},
)
TABLE = """\
name,based_on,speed,words,calm
Avó,,0.5,,yes
rival,Expert,,900,
twin,rival,inf,,
EXPERT,,3,,
"""
TOML = """\
["Avó"]
Speed = 0.5
calm = true
[rival]
based-on = "Expert"
words = 900
[twin]
based_on = "rival"
speed = inf
[EXPERT]
speed = 3
"""


def read(name, text):
    return read_skills(UserFile(name, text.encode()), SKILLS)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", TABLE),
        ("a.csv", TABLE.replace(",", ";").replace(".", ",").replace("name;based_on", "Nome;Baseado em")),
        ("a.toml", TOML),
        ("a.toml.txt", TOML.replace("900", '"900"').replace('"rival"', '"Rival."')),
    ],
)
def test_skills_build_on_their_base(name, text):
    assert read(name, text) == {
        "Avó": {"speed": 0.5, "calm": True},
        "rival": {"speed": 2.0, "words": 900},
        "twin": {"speed": math.inf, "words": 900},
        "expert": {"speed": 3.0, "words": 500},
    }


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "name,sped\na,1\n", "line 1: the column 'sped' is unknown. Did you mean 'speed'"),
        ("a.csv", "name,velocidade\na,1\n", "the numbers in 'velocidade' would be lost"),
        ("a.csv", 'name,based_on,pace\na,expert,"0,5"\n', "the numbers in 'pace' would be lost"),
        ("a.csv", "name,speed\na,\n", "line 2: the skill 'a' sets nothing"),
        ("a.csv", "name,speed,remarks\na,2,25\n", "line 2: speed is 2 and 'remarks' is 25"),
        ("a.csv", "name,speed,source\na,0,5\n", "split at its decimal comma"),
        ("a.csv", "name,based_on\nA+,expert\nb,a-\n", "line 3: Unknown skill 'a-'"),
        ("a.csv", "name,speed\na,11\n", "line 2: speed must be a number from 0.1 to 10"),
        ("a.csv", "name,speed\na,1\nA,2\n", "line 3: the skill 'A' is defined twice"),
        ("a.csv", "name,speed\na:b,1\n", "line 2: rename the skill"),
        (
            "a.csv",
            "name,based_on\na,exprt\n",
            "line 2: Unknown skill 'exprt' in based_on. Did you mean 'expert'",
        ),
        ("a.toml", "[a]\n\nsped = 1\n", "line 3: Unknown trait 'sped'. Did you mean 'speed'"),
        ("a.toml", "[a]\nspeed = 0\n", "line 2: speed must be a number"),
        ("a.toml", "[a]\nspeed = 1\nSpeed = 2\n", "speed is given twice"),
        ("a.toml", "speed = 1\n", "line 1: speed is outside a skill"),
        ("a.toml", "", "there are no skills"),
    ],
)
def test_a_wrong_file_is_refused(name, text, message):
    with pytest.raises(InputError, match=f"^{name}") as caught:
        read(name, text)
    assert message in str(caught.value)


@pytest.mark.parametrize("name", ["crazy_mix", "quix"])
def test_the_example_serves_both_racing_games(name):
    game = registry.find_game(name)
    own = read_skills(UserFile.read(Path(__file__).parents[2] / "examples" / "skills.csv"), game.skills)
    variant = make_variant(game, skills="grandparent,teenager", own_skills=own)
    assert [skill.traits["hand_speed"] for skill in variant.skills] == [0.7, 1.25]
