import base64
import re

import pytest

import sim
from sim.analysis.estimates import Estimate
from sim.report import words


def page_of(run):
    return run.report.read_text(encoding="utf-8")


def charts_of(run):
    """Each chart's SVG, by its caption or its headline."""
    found = re.findall(r'>(.*?)</(?:figcaption|h3)>\s*<img src="data:[^,]*,([^"]*)"', page_of(run))
    return {title: base64.b64decode(image).decode() for title, image in found}


@pytest.mark.parametrize(
    ("estimate", "scale", "signed", "text"),
    [
        ((0.52013, 0.51915, 0.52111), 100, False, "52.01 (51.91 to 52.11)"),
        ((0.5, 0.187, 0.813), 100, False, "50.0 (18.7 to 81.3)"),
        ((0.0, 0.0, 3.7e-6), 100, False, "0"),
        ((-0.0123, -0.02, 0.004), 100, True, "−1.2 (−2.0 to +0.4)"),
        ((0.0, 0.0, 0.0), 1, True, "0"),
        ((1234.4, 1100.2, 1400.9), 1, False, "1,234 (1,100 to 1,401)"),
    ],
)
def test_figures_have_the_digits_that_their_intervals_support(estimate, scale, signed, text):
    assert words.figure(Estimate(*estimate), scale, signed=signed) == text


def test_the_crystallized_report_has_all_its_parts_and_needs_no_network(tmp_path):
    run = sim.run("crystallized", rules={"hand_size": 4}, games=3000, seed=5, out=tmp_path / "run")
    page, titles = page_of(run), " ".join(charts_of(run))
    share = run.summary()["variants"][0]["seats"][0]["win_share"]
    assert words.percent(Estimate(**share)) in page
    assert "2 greedy players" in page
    assert all(part in titles for part in ("Game length", "board_full", "how uneven"))
    assert "Fair share, 50%" in next(iter(charts_of(run).values()))
    assert "spaces_per_colour" in page
    assert "changed; printed default is 3" in page
    assert "evenhand run crystallized --set hand_size=4 --games 3000 --seed 5" in page
    assert not re.search(r"""(src|href)=["'](?!data:|replays/|#)""", page)


@pytest.mark.parametrize(
    ("game", "subjects"),
    [
        ("crazy_mix", ["fewest cards won", "Bonus cards", "Void rounds"]),
        ("quix", ["by challenge", "by seat", "minutes"]),
    ],
)
def test_a_race_has_its_own_charts(game, subjects, tmp_path):
    titles = " ".join(charts_of(sim.run(game, games=300, seed=1, out=tmp_path / "run")))
    assert [subject for subject in subjects if subject not in titles] == []


def test_unlike_players_are_not_called_a_seat_advantage(tmp_path):
    page = page_of(sim.run("pig", agents="hold,random", games=500, seed=1, out=tmp_path / "run"))
    assert "no measure of seat advantage" in page
    assert "is favoured" not in page


def test_one_swept_value_draws_a_curve_and_two_a_heat_map(tmp_path):
    def sweep_chart(name, sweep):
        charts = charts_of(sim.run("pig", sweep=sweep, games=200, seed=1, out=tmp_path / name))
        return next(svg for title, svg in charts.items() if title.startswith("The seats are closest"))

    curve = sweep_chart("one", {"goal": [20, 40, 60]})
    heat_map = sweep_chart("two", {"goal": [20, 40], "players": [2, 3]})
    assert (">Seat 2<" in curve, "<image" in curve) == (True, False)
    assert all(part in heat_map for part in ("<image", ">goal<", ">players<"))
