"""People at the table in Chromium: they click and type, and the page asks for nothing but its own table."""

import json
import random
import re

import pytest

import sim
from sim.model.views import ONLOOKER
from sim.studies.table import GameTable
from tests.boards.scripts import write
from tests.extended.chromium import AWKWARD, assert_fits, chromium
from tests.web.tables import table, table_process

pytestmark = pytest.mark.extended

AGAIN = "button:text-is('Play again')"
TO_DO = f".legal, #confirm, {AGAIN}"


@pytest.fixture
def visit():
    """Opens a link in a browser of its own, which shares nothing with the others."""
    faults = []
    with chromium() as browser:

        def opened(link, width=1280, pace=0):
            page = browser.new_context(viewport={"width": width, "height": 800}).new_page()
            page.set_default_timeout(90_000)
            page.add_init_script(f"localStorage.pace = {pace}")
            page.on("pageerror", lambda error: faults.append(str(error)))
            page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
            page.on("request", lambda sent: sent.url.startswith((link, "data:")) or faults.append(sent.url))
            page.received = []
            page.on("response", page.received.append)
            page.goto(link)
            return page

        yield opened
    assert faults == []


def click_on(page, luck):
    """One click. False once the game is over."""
    page.wait_for_selector(TO_DO)
    if page.locator(AGAIN).count():
        return False
    marked = page.locator("#confirm" if page.locator("#confirm").count() else ".legal")
    marked.nth(luck.randrange(marked.count())).click()
    return True


@pytest.mark.parametrize(("game", "width"), [("hearts", 390), ("railways", 1280), ("realms", 390)])
def test_a_whole_game_is_played_by_clicking(game, width, visit, tmp_path):
    with table(game, tmp_path / "out", jit=True) as running:
        page, luck = visit(running.link(), width), random.Random(1)
        while click_on(page, luck):
            assert_fits(page)
        shown = page.inner_text("#question")
    run = sim.load(tmp_path / "out")
    assert shown.partition(" Stored as game 0")[0] in run.replay(0).summary()["text"]
    decisions = set(run.choices().decision.dropna())
    assert decisions >= {"hearts": {"play"}, "railways": {"build", "keep", "take"}, "realms": {"lay"}}[game]


def test_a_card_of_crystallized_is_turned_and_laid_by_keyboard(visit, tmp_path):
    with table("crystallized", tmp_path / "out", jit=True, seed=3) as running:
        page = visit(running.link(), 390)
        page.wait_for_selector(".legal")
        page.keyboard.press("ArrowRight")
        page.keyboard.press("Enter")
        for spot in page.locator("#picture .legal").all():
            spot.press("Enter") if spot.count() else None
            if page.locator("#turn").count():
                break
            page.keyboard.press("Escape")
            page.keyboard.press("Enter")
        before = page.inner_html(".preview")
        page.keyboard.press("t")
        assert page.inner_html(".preview") != before
        words = page.inner_text("#question span").removeprefix("– ")
        page.press("#confirm", "Enter")
        page.wait_for_selector("#story li:nth-child(3)")
        assert page.inner_text("#story li:nth-child(2)") == f"Seat 1 {words}"
        page.click("#story li:nth-child(1) button")
        page.wait_for_selector("text=Cards: 1 on the table")
        page.keyboard.press("Escape")
        page.wait_for_selector("text=Cards: 3 on the table")
        assert_fits(page)


def test_the_rivals_moves_are_shown_one_by_one(visit, tmp_path):
    with table("pig", tmp_path / "out", seed=2) as running:
        page = visit(running.link(), pace=800)
        page.wait_for_selector(".legal")
        page.evaluate(
            """() => new MutationObserver(() => (window.told ??= new Set()).add(news.children.length))
                .observe(news, { childList: true })"""
        )
        while not page.locator("#story button:text('Seat 2')").count() >= 2:
            page.locator(".legal").last.click()
            page.wait_for_selector(".legal")
        lines = page.locator("#news > div").count()
        assert lines >= 2 and set(page.evaluate("[...told]")) >= set(range(1, lines + 1))


def names_in(truth, wanted):
    zones = (zone for area in truth.view(ONLOOKER).areas for zone in area.zones)
    return {card.name for zone in zones if wanted(zone) for card in zone.cards}


def test_neither_of_two_browsers_receives_the_others_card(visit, tmp_path):
    names, kept_secrets, luck = "Guard|Priest|Baron|Handmaid|Prince(?:ss)?|King|Countess", 0, random.Random(2)
    with table("love_letter", tmp_path / "out", seats=[1, 2], players=2, seed=4) as running:
        pages = [visit(running.link(seat), 390) for seat in (0, 1)]
        for _ in range(4):
            game = running.host.game
            playtest = game.sitting.playtest
            truth = GameTable(game.variant, playtest.seed, [0, 1], number=playtest.deal, mode=game._mode)
            may_know = [set(), set()]
            while not truth.is_over:
                seat = truth.person_to_move
                pages[seat].wait_for_selector(".legal")
                # By the rules: what lies open, the seat's own cards, a guess, and what these three show.
                has_looked = names_in(truth, lambda zone: zone.name.label == "discards") & {
                    "Priest",
                    "Baron",
                    "King",
                }
                for own, page in enumerate(pages):
                    may_know[own] |= {
                        choice.option for choice in playtest.choices if choice.decision == "guess"
                    }
                    may_know[own] |= names_in(
                        truth,
                        lambda zone, own=own, has_looked=has_looked: (
                            zone.seen_by == "all"
                            or (zone.name.label == "hand" and (has_looked or zone.name.owner == own))
                        ),
                    )
                    kept_secrets += bool(
                        names_in(truth, lambda zone: zone.name.label == "hand") - may_know[own]
                    )
                    while page.received:
                        text = page.received.pop().text()
                        screen = json.loads(text).get("screen", {}) if text.startswith("{") else {}
                        is_of_this_game = screen.get("game", playtest.identifier) == playtest.identifier
                        # A Guard's guess is chosen among all the cards.
                        if is_of_this_game and (screen.get("menu") or {}).get("question") != "Guess":
                            assert set(re.findall(rf"\b(?:{names})\b", text)) <= may_know[own]
                with pages[seat].expect_response("**/command"):
                    click_on(pages[seat], luck)
                truth.repeat(playtest.choices[len(truth.moves)].action)
            pages[0].wait_for_selector(AGAIN)
            with pages[1].expect_response("**/command"):
                pages[1].click(AGAIN)
    assert kept_secrets >= 8 and len(sim.load(tmp_path / "out").games()) == 4


def test_people_who_share_a_screen_hand_it_over_covered(visit, tmp_path):
    with table("hearts", tmp_path / "out", seats=[1, 2], seed=2) as running:
        page, luck = visit(running.link()), random.Random(1)
        page.click("text=I am seat 1")
        page.wait_for_selector(".legal")
        while not page.locator("text=Hide my cards").count():
            click_on(page, luck)
            page.wait_for_selector(".legal, button:text('Hide my cards')")
        page.click("text=Hide my cards")
        page.wait_for_selector("text=Pass the screen to seat 2")
        assert " of " not in page.inner_text("#game") + page.inner_text("#story") + page.inner_text("#news")
        page.click("text=I am seat 2")
        page.wait_for_selector(".legal")
        assert page.inner_text(".at-hand h2").startswith("Seat 2")


def test_a_killed_server_carries_on_and_so_does_its_page(visit, tmp_path):
    arguments, luck = ["hearts", "--out", tmp_path / "out", "--seed", 1], random.Random(1)
    with table_process(*arguments, "--port", 0) as (process, (link,)):
        page = visit(link)
        for _ in range(5):
            click_on(page, luck)
        page.wait_for_selector(".legal")
        before = page.text_content("#position"), page.inner_text("#story")
        process.kill()
        page.wait_for_selector("text=Nothing is lost")
    with table_process(*arguments) as (_, links):
        assert links == [link]
        page.wait_for_selector("#notice", state="hidden")
        page.reload()
        page.wait_for_selector(".legal")
        assert (page.text_content("#position"), page.inner_text("#story")) == before
        while click_on(page, luck):
            pass
    assert len(sim.load(tmp_path / "out").games()) == 1


def test_names_stay_text_and_the_seats_are_set_on_the_page(visit, tmp_path):
    sheet = 'name\n"{}"\nBear\n'.format(AWKWARD.replace('"', '""'))
    path = write(tmp_path, "row = Zone()", 'game.box.move_to(game.row)\nme.choose("take", game.row)', sheet)
    with table(path, tmp_path / "out") as running:
        page = visit(running.link())
        page.click("#options summary")
        page.fill("#name", "<img src=x onerror=alert(1)>")
        page.press("#name", "Enter")
        page.wait_for_selector("#roster :text('<img src=x')")
        page.click("#set_up summary")
        page.get_by_label("Who plays seat 2").select_option("flat_mc")
        page.get_by_label("Strength of seat 2").select_option("half at random")
        page.click("#start")
        page.wait_for_selector("#roster :text('flat_mc:noise=0.5')")
        page.locator(".legal").first.click()
        page.wait_for_selector("#story li:nth-child(2)")
        assert AWKWARD in page.inner_text("#story") and AWKWARD in page.inner_text("#picture")
