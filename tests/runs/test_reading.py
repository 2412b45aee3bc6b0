"""Export, comparison and replay of stored runs."""

import errno
from pathlib import Path

import pandas as pd
import pytest

import sim
from sim.report import export
from tests.helpers import answer, evenhand, forge, refusal, rows

RUN = "run pig --games 300 --seed 1 --no-report"

pytestmark = pytest.mark.usefixtures("small_parts")


@pytest.mark.parametrize(("flag", "dialect"), [("", {}), ("--decimal-comma", {"sep": ";", "decimal": ","})])
def test_exports_read_back_as_what_is_stored(flag, dialect):
    summary = answer(f"{RUN} --sweep players=3 --out a")
    evenhand(f"export a --games --out new/games.csv {flag}")
    evenhand(f"export a --out summary.csv {flag}")
    assert Path("summary.csv").read_bytes().startswith(b"\xef\xbb\xbfvariant")
    pd.testing.assert_frame_equal(pd.read_csv("new/games.csv", **dialect), rows("a"), check_dtype=False)
    table = pd.read_csv("summary.csv", **dialect)
    assert table.gap_high.tolist() == pytest.approx([v["gap"]["high"] for v in summary["variants"]])
    assert table.win_1.tolist() == pytest.approx(rows("a").groupby("variant").win_1.mean().tolist())
    assert list(table) == list(sim.load("a").variants()) and not table.partial.any()


def test_an_export_that_fails_leaves_no_shorter_file(monkeypatch):
    def run_out_of_space(run, rows, target, decimal_comma):
        target.write("game\n0\n")
        raise OSError(errno.ENOSPC, "No space left on device")

    evenhand(f"{RUN} --out a")
    monkeypatch.setattr(export, "write_games", run_out_of_space)
    assert "games.csv" in evenhand("export a --games --out games.csv", status=1).stderr
    assert list(Path().iterdir()) == [Path("a")]


def test_runs_are_paired_only_on_the_same_deals():
    evenhand(f"{RUN} --out a")
    evenhand(f"{RUN} --set goal=50 --out same_deals")
    evenhand(f"{RUN} --set goal=50 --seed 2 --out other_deals")
    evenhand(f"{RUN} --set goal=50 --out other_rules")
    forge("other_rules", lambda data: data["game"].update(rules_version=0))
    _, *others = answer("compare a same_deals other_deals other_rules")["variants"]
    assert [variant["versus_baseline"]["paired"] for variant in others] == [True, False, False]
    change = (rows("same_deals").length - rows("a").length).mean()
    assert others[0]["versus_baseline"]["length"]["value"] == pytest.approx(change)
    evenhand("run tic_tac_toe --games 10 --no-report --out b")
    assert "another game" in refusal("compare a b")


def test_a_replay_is_the_stored_game_or_is_refused():
    evenhand(f"{RUN} --sweep goal=20 --out a")
    replay = answer("replay a --game 299 --variant goal=20")
    stored = rows("a").iloc[-1]
    assert replay["row"] == stored.to_dict()
    assert f"Seat {stored.winner} wins after {stored.length} turns" in replay["text"]
    assert "from 0 to 299" in refusal("replay a --game 300")
    assert "Did you mean 'goal=20'" in refusal("replay a --variant goal=2")
    forge("a", lambda data: data.update(seed=2))
    assert "does not replay as stored" in refusal("replay a --game 5")
