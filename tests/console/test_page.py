"""The page in Chromium, as `dateline up` serves it."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.console.resolutions import place, publish, resolution
from tests.kafka.driving import send
from tests.programs import program

pytestmark = [pytest.mark.browser, pytest.mark.kafka]
expect.set_options(timeout=60_000)

MARKUP = "<img src=x onerror=document.title=1>"
TOKEN = "open-sesame"


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def kafka(stack):
    return stack.kafka


@pytest.fixture
def page(browser, stack):
    """Every test also requires that no script fails, the security policy is kept, and no other host is asked."""
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request.url))
    page.goto(stack.console_url)
    expect(page.locator("#toponym h3")).to_have_text("Paris")
    yield page
    assert (faults, page.title()) == ([], "Dateline")
    page.close()


def paste(page, text):
    page.fill("#text", text)
    page.get_by_role("button", name="Find the places").click()


def test_documents_land_on_the_map_move_the_rates_and_make_neighbours(page, kafka):
    expect(page.locator("#connection")).to_have_text("Live")
    expect(page.locator("#no-arrivals")).to_be_visible()
    expect(page.locator("#map path.country").first).to_be_attached()
    text = "A bus runs from Tulsa, Oklahoma to Broken Bow, Nebraska."
    send(kafka, [{"id": f"n{number}", "text": text} for number in range(12)])

    expect(page.locator("#stage-resolver .figure")).not_to_have_text("0 a second")
    expect(page.locator("#stage-documents")).to_contain_text("12 so far")
    expect(page.locator("#stage-resolver")).to_contain_text("up to date")
    expect(page.locator("#arrivals li")).to_have_count(12)
    expect(page.locator("#map .arrival").first).to_be_visible()
    expect(page.locator("#stage-updater")).to_contain_text("up to date")
    page.locator("#arrivals").get_by_role("button", name="Broken Bow").first.click()
    expect(page.locator("#neighbours-status")).to_contain_text("Broken Bow, Nebraska")
    expect(page.locator("#neighbours")).to_contain_text("Tulsa, Oklahoma")
    expect(page.locator("#map .edge")).to_have_count(page.locator("#neighbours li").count())


def test_highlights_follow_code_points_and_markup_stays_text(page):
    text = f"🌧️🌊𝒜 {MARKUP}\nFloods hit Dallas, Texas 🚒 and then Lyon."
    paste(page, text)
    expect(page.locator(".mention")).to_have_text(["Dallas", "Texas", "Lyon"])
    assert page.text_content("#highlighted") == text
    expect(page.locator("#map .yours:not(.chosen)")).to_have_count(3)


def test_the_keyboard_reaches_a_toponyms_alternatives_and_evidence(page):
    page.fill("#text", "Storms moved from Chicago to Springfield.")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#toponym h3")).to_have_text("Chicago")
    for key in ("Tab", "Tab", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("#toponym h3")).to_have_text("Springfield")
    expect(page.locator(".mention[aria-pressed=true]")).to_be_focused()
    expect(page.locator("#evidence li").first).to_be_visible()
    page.keyboard.press("Tab")
    alternative = page.locator("#alternatives button").first
    expect(alternative).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#neighbours-status")).to_contain_text(alternative.text_content())


def test_a_within_answer_looks_different_and_an_arrivals_markup_stays_text(page, kafka):
    publish(kafka, [resolution(MARKUP, [place(70, MARKUP)], "within"), resolution("plain", [place(100)])])
    expect(page.locator("#arrivals li", has_text=MARKUP)).to_have_text(f"within {MARKUP}{MARKUP}")
    within, exact = page.locator("#map .arrival.within").first, page.locator("#map .arrival.exact").first
    expect(exact).to_have_css("stroke-dasharray", "none")
    expect(within).not_to_have_css("stroke-dasharray", "none")
    within.dispatch_event("mouseover")
    expect(page.get_by_role("tooltip", name=MARKUP)).to_have_text(f"Somewhere within {MARKUP}, France")


def test_a_flood_leaves_the_page_a_bounded_size_and_can_be_paused(page, kafka):
    publish(kafka, [resolution(f"f{row}", map(place, range(20 * row + 1, 20 * row + 21))) for row in range(100)])
    expect(page.locator("#map .arrival")).to_have_count(600)
    expect(page.locator("#arrivals li")).to_have_count(30)
    page.get_by_role("button", name="Pause").click()
    publish(kafka, [resolution("held back")])
    page.wait_for_timeout(1500)
    expect(page.locator("#arrivals")).not_to_contain_text("held back", timeout=1)
    page.get_by_role("button", name="Resume").click()
    expect(page.locator("#arrivals")).to_contain_text("held back")


def test_empty_and_failed_states_say_what_happened(page):
    paste(page, "It rained all day.")
    expect(page.locator("#text-status")).to_have_text("No place names found.")
    page.fill("#place", MARKUP)
    page.keyboard.press("Enter")
    expect(page.locator("#neighbours-status")).to_contain_text(f'no place "{MARKUP}"')

    page.context.set_offline(True)
    paste(page, "Lyon")
    expect(page.locator("#text-problem")).to_contain_text("does not answer")
    expect(page.locator("#connection")).to_contain_text("does not answer")
    page.context.set_offline(False)
    expect(page.locator("#connection")).to_have_text("Live")


def test_a_narrow_window_does_not_scroll_sideways(page):
    page.set_viewport_size({"width": 340, "height": 700})
    paste(page, "Lyon " + "x" * 300)
    expect(page.locator("#toponym h3")).to_have_text("Lyon")
    assert page.evaluate("() => document.documentElement.scrollWidth") == 340


def test_the_page_asks_for_the_token_until_it_is_right_and_then_remembers_it(page, start_console, kafka):
    page.goto(start_console(kafka, TOKEN))
    for token in ("wrong", TOKEN):
        expect(page.locator("#token-problem")).to_be_visible(visible=token == TOKEN)
        page.get_by_label("Token", exact=True).fill(token)
        page.keyboard.press("Enter")
    expect(page.locator("#toponym h3")).to_have_text("Paris")
    page.reload()
    expect(page.locator("#connection")).to_have_text("Live")
    expect(page.get_by_role("dialog")).to_be_hidden()
