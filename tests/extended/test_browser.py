"""Reports and replays in Chromium: no console error, no network request, nothing wider than the screen."""

from pathlib import Path

import pytest

import sim
from tests.boards.scripts import write
from tests.extended.chromium import AWKWARD, assert_fits, chromium

pytestmark = pytest.mark.extended


@pytest.fixture(params=[1280, 390], ids=["desktop", "phone"])
def page(request):
    with chromium() as browser:
        page = browser.new_page(viewport={"width": request.param, "height": 800})
        faults = []
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda sent: sent.url.startswith(("file:", "data:")) or faults.append(sent.url))
        yield page
    assert faults == []


@pytest.mark.parametrize("game", ["crystallized", "crazy_mix", "quix"])
def test_a_report_leads_to_a_replay_that_steps_to_the_end(game, page, tmp_path):
    run = sim.run(game, variants={AWKWARD: {"players": 3}}, games=300, seed=1, out=tmp_path / "run")
    page.goto(run.report.as_uri())
    for folded in page.locator("details.section > summary").all():
        folded.click()
    assert AWKWARD in page.inner_text("main")
    charts = page.eval_on_selector_all("figure img", "all => all.map(img => [img.naturalWidth, img.alt])")
    assert len(charts) >= 6
    assert all(width > 0 and len(alt) > 20 for width, alt in charts)
    assert page.locator("figure details table").count() == len(charts)
    assert_fits(page)

    # A click would wait for two painted frames of the whole unfolded report, and that wait has hung.
    link = page.get_by_text("A typical game")
    assert link.is_visible()
    link.press("Enter")
    page.wait_for_selector("#picture polygon")
    last = int(page.get_attribute("#step", "max"))
    first_picture = page.inner_html("#picture")
    page.click("#next")
    assert page.inner_text("#counter") == f"Step 1 of {last}"
    for _ in range(last - 1):
        page.keyboard.press("ArrowRight")
    assert page.inner_text("#counter") == f"Step {last} of {last}"
    assert page.is_disabled("#next")
    assert page.inner_html("#picture") != first_picture
    assert_fits(page)


@pytest.mark.parametrize("game", ["hex", "railways", "realms", "fireworks", "skirmish"])
def test_a_scripts_table_fits_and_can_be_read_at_every_step(game, page, tmp_path):
    run = sim.run(game, games=1, seed=1, out=tmp_path / "run", report=False)
    run.replay(0, page=tmp_path / "replay.html")
    page.goto((tmp_path / "replay.html").as_uri())
    first = page.inner_html("#picture")
    while not page.is_disabled("#next"):
        page.keyboard.press("ArrowRight")
        assert_fits(page)
    assert page.inner_html("#picture") != first
    heights = page.eval_on_selector_all(
        "#picture text", "all => all.map(own => own.getBoundingClientRect().height)"
    )
    assert min(heights, default=99) >= 8


def test_a_sheets_text_stays_text_on_a_board_and_on_a_card(page, tmp_path):
    awkward = AWKWARD.replace('"', '""')
    sheets = {
        "roads": f'from,to\n"{awkward}",Aston\nAston,Easton\n',
        "units": f'name,text,colour\n"{awkward}","<img src=x '
        f'onerror=alert(2)>","red;x:url(//a.invalid)"\nBear,,\n',
    }
    components = 'map = Board(links="roads")\nrow = Zone()'
    path = write(tmp_path, components, 'game.box.where(sheet="units").move_to(game.row)', sheets)
    run = sim.run(path, games=1, seed=1, jit=False, out=tmp_path / "run", report=False)
    run.replay(0, page=tmp_path / "replay.html", trust_code=True, jit=False)
    page.goto((tmp_path / "replay.html").as_uri())
    assert page.text_content("#picture").count(AWKWARD) >= 2
    assert "<img src=x onerror=alert(2)>" in page.text_content("#picture")


def test_the_card_table_sorts_and_filters(page, tmp_path):
    table = sim.cards("love_letter", agents="keep_high", games=8_000, seed=1, out=tmp_path / "cards")
    page.goto(table.report.as_uri())

    def names():
        return page.locator(".catalogue tbody tr:visible td:first-child").all_inner_texts()

    page.get_by_role("button", name="Card", exact=True).press("Enter")
    assert names() == sorted(names(), key=str.lower) and len(names()) >= 8
    page.get_by_label("Find").fill("princess")
    assert "Princess" in names() and "Guard" not in names()
    assert_fits(page)


def test_a_card_table_with_costs_fixes_and_remarks_fits_a_laptop(page, tmp_path):
    market = Path(__file__).parents[1] / "cards" / "fair.py"
    rules = {"cards.card 16.cost": 0, "cards.card 4.cost": 99}
    table = sim.cards(market, agents="shrewd", rules=rules, games=100_000, seed=1, out=tmp_path / "cards")
    page.set_viewport_size({"width": 1024, "height": 800})
    page.goto(table.report.as_uri())
    assert {"Fair cost", "Fix", "Remark", "Replay"} <= set(page.locator(".catalogue th").all_text_contents())
    assert page.locator(".catalogue .scrolls").evaluate("own => own.scrollWidth <= own.clientWidth")


def test_a_balance_report_opens_its_details_by_keyboard_and_by_link(page, tmp_path):
    study = sim.balance("pig", rules={"goal": 12}, games=100, seed=1, out=tmp_path / "study")
    page.goto(study.report.as_uri())
    assert not page.is_visible("#skill") and not page.is_visible("#ledger")
    page.locator("a[href='#skill']").first.click()
    page.get_by_text("The assumption ledger", exact=True).press("Enter")
    assert page.is_visible("#skill") and page.is_visible("#ledger")
    assert_fits(page)
