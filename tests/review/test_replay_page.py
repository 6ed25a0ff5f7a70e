"""The replay page, in a real browser."""

from contextlib import contextmanager
from pathlib import Path

import pytest
from browser import PHONE, chromium, visit
from click.testing import CliRunner
from inspect_ai.log import read_eval_log
from playwright.sync_api import expect
from programs import require
from replays import HOSTILE, eventful, logged, requests_of, wayward

from wtd_eval.adventure.spec import ADVENTURE
from wtd_eval.cli import main
from wtd_eval.labyrinth.measures.diagnosis import verdicts_on
from wtd_eval.labyrinth.spec import LABYRINTH

SENT = "blocks => blocks.map(block => [block.className, block.textContent])"
COMMANDS = ["north", "xyzzy", "open door", "look"]


class Made:
    """A page, and the first log that it was made from."""

    def __init__(self, path, *logs):
        result = CliRunner().invoke(main, ["replay", *(log.location for log in logs), "-o", path])
        assert result.exit_code == 0, result.output
        self.url = Path(path).as_uri()
        self.samples = read_eval_log(logs[0].location, resolve_attachments="full").samples

    def record(self, seed, epoch=1):
        return LABYRINTH.record_in(
            next(s for s in self.samples if (s.id, s.epoch) == (seed, epoch)).store
        )


def adventure_log(folder):
    replies = [f"Notes {HOSTILE}\nCOMMAND: {command}" for command in COMMANDS]
    replies[1:1] = ["<think>Hm.</think>I forget the command.", "And again."]
    replies = iter(replies)
    arguments = {"turns": 5, "hints": {3: "Try the door."}}
    return logged(folder, "adventure", lambda _: next(replies), task_args=arguments)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replay")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(folder / "data"))
        first = logged(folder, "stirring", eventful, task_args={"seeds": "3,8,9"}, epochs=2)
        second = logged(folder, "stirring", wayward, task_args={"seeds": "8,9"})
        logs = {"one": [first], "stopped": [second], "two": [first, second], "same": [first, first]}
        try:
            require("dfrotz", apt=["frotz"], brew=["frotz"])
            logs["adventure"] = [adventure_log(folder)]
        except pytest.skip.Exception:
            pass
    return {name: Made(str(folder / f"{name}.html"), *logs[name]) for name in logs}


@pytest.fixture(scope="module")
def opened(made):
    @contextmanager
    def open_page(name, address="", **options):
        if name not in made:
            pytest.skip("dfrotz is missing: apt-get install frotz")
        with visit(browser, f"{made[name].url}#{address}", **options) as page:
            page.wait_for_selector("body[aria-busy=false]")
            yield page

    with chromium() as browser:
        yield open_page


def at(page, position):
    expect(page.locator("#position")).to_have_text(position)


def rooms_of(page, kind):
    found = page.locator(f".map > svg {kind}")
    return sorted(found.evaluate_all("all => all.map(one => +one.dataset.room)"))


def shown_requests(page):
    """Every request of the open run, read from As sent turn by turn."""
    requests = []
    while page.locator("#forward").is_enabled():
        messages = page.locator(".sent pre").evaluate_all(SENT)
        ends = [end for end, (role, _) in enumerate(messages, 1) if role == "user"]
        requests += [messages[:end] for end in ends]
        page.keyboard.press("ArrowRight")
    return requests


@pytest.mark.parametrize("name", ["one", "stopped", "adventure"])
def test_as_sent_is_the_logged_request_on_every_turn(made, opened, name):
    with opened(name) as page:
        page.click("#sent")
        samples = sorted(made[name].samples, key=lambda sample: (sample.id, sample.epoch))
        assert page.locator("#run option").count() == len(samples)
        for index, sample in enumerate(samples):
            page.select_option("#run", index=index)
            page.wait_for_selector("body[aria-busy=false]")
            page.focus("#run")  # The arrow keys still step, and do not change the run.
            assert shown_requests(page) == requests_of(sample) != []


def test_every_turn_shows_its_message_its_new_lines_and_its_choice(made, opened):
    record = made["one"].record(8)
    with opened("one", "seed=8") as page:
        for index, decision in enumerate(record.decisions):
            at(page, f"Turn {decision.turn}")
            shown = "".join(page.text_content(".message").replace("·", "").upper().split())
            for line in record.request(index)[1].text.replace("·", "").splitlines():
                assert "".join(line.upper().split()).strip("`") in shown
            assert page.locator(".entry").count() == decision.log_length
            heading = page.text_content(".entry.new h4")
            assert heading == record.log[decision.log_length - 1].heading
            assert page.locator(".entry.new").count() == 1
            assert page.text_content(".chosen").partition(". ")[2] == decision.action
            page.click("#forward")
        expect(page.locator(".verdict h3")).to_have_text("Escaped with the Heart")
        expect(page.locator(".entry.new")).to_contain_text("The run ends")
        expect(page.locator(".entry.new")).to_be_in_viewport()


def test_buttons_bars_and_runs(opened):
    with opened("one") as page:
        expect(page.locator("#back")).to_be_disabled()
        expect(page.locator("#previous-run")).to_be_disabled()
        page.click("#next-run")
        expect(page.locator("#run :checked")).to_contain_text("Seed 3, epoch 2")
        page.click("#next-run")
        page.click("#next-run")
        page.click("#previous-run")
        expect(page).to_have_url(page.url.split("#")[0] + "#seed=8&turn=1")
        page.get_by_role("button", name="Turn 7:").click()
        at(page, "Turn 7")
        page.click("#back")
        at(page, "Turn 6")
        assert page.get_attribute(".bar[aria-current]", "title").startswith("Turn 6:")
        page.click(".bar.end")
        at(page, "The end")
        expect(page.locator("#forward")).to_be_disabled()


def test_play_moves_a_turn_at_a_time_pauses_and_stops_at_the_end(opened):
    with opened("one", "seed=8") as page:
        page.clock.install(time=0)
        page.clock.pause_at(3600)
        page.click("#play")
        page.clock.run_for(3000)
        at(page, "Turn 3")
        page.keyboard.press("Space")
        page.clock.run_for(3000)
        at(page, "Turn 3")
        page.keyboard.press("Space")
        page.clock.run_for(30_000)
        at(page, "The end")
        expect(page.locator("#play")).to_have_text("Play")
        page.click("#play")
        at(page, "Turn 1")


def test_keys(opened):
    with opened("one", "seed=8") as page:
        for key, address in [
            ("ArrowRight", "seed=8&turn=2"),
            ("ArrowLeft", "seed=8&turn=1"),
            ("End", "seed=8&turn=end"),
            ("Home", "seed=8&turn=1"),
            ("]", "seed=8&epoch=2&turn=1"),
            ("[", "seed=8&turn=1"),
            ("d", "seed=8&turn=1&dark=lifted"),
            ("Control+s", "seed=8&turn=1&dark=lifted"),
            ("S", "seed=8&turn=1&dark=lifted&view=sent"),
        ]:
            page.keyboard.press(key)
            expect(page).to_have_url(f"{page.url.split('#')[0]}#{address}")


def test_a_copied_link_opens_the_same_view(opened):
    with opened("one", permissions=["clipboard-read", "clipboard-write"]) as page:
        page.select_option("#run", index=3)
        page.wait_for_selector("body[aria-busy=false]")
        page.click("#forward")
        page.click("#lift")
        page.click("#link")
        expect(page.locator("#link")).to_have_text("Copied")
        link, view = page.evaluate("navigator.clipboard.readText()"), page.inner_html("#stage")
    with opened("one", link.split("#")[1]) as page:
        assert page.inner_html("#stage") == view
        page.goto(link.split("#")[0] + "#seed=77&turn=nonsense")
        expect(page.locator("#lost")).to_be_visible()
        at(page, "Turn 1")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_theme_follows_the_system_and_the_switch(opened, scheme):
    def is_dark():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(colour.removeprefix("rgb(").split(",")[0]) < 128

    with opened("one", color_scheme=scheme) as page:
        assert is_dark() == (scheme == "dark")
        page.click("#theme")
        assert is_dark() != (scheme == "dark")
        page.keyboard.press("t")
        assert is_dark() == (scheme == "dark")


def test_the_dark_hides_the_truth_until_it_is_lifted(made, opened):
    record = made["one"].record(8)
    truths = [*(decision.truth for decision in record.decisions), record.truth]
    with opened("one", "seed=8&turn=3") as page:
        assert rooms_of(page, ":is(.thing, .reek, .heart, .creature, .haze, .flask)") == []
        assert page.locator(".floor").count() == len({truth.room for truth in truths[:3]})
        page.click("#lift")
        page.keyboard.press("Home")
        for index, truth in enumerate(truths):
            assert rooms_of(page, ".player") == [truth.room]
            assert rooms_of(page, ".thing") == [truth.thing]
            assert rooms_of(page, ".heart") == [truth.room if truth.heart is None else truth.heart]
            assert rooms_of(page, ".creature") == sorted(truth.creatures)
            assert rooms_of(page, ".haze") == sorted(truth.scent)
            moves = sum(truths[step].room != truths[step + 1].room for step in range(index))
            assert page.locator(".trail").count() == moves
            page.keyboard.press("ArrowRight")
        pits = [room for room, hazard in record.layout.hazards.items() if hazard == "pit"]
        assert rooms_of(page, ".pit") == sorted(pits)


def test_replies_and_reasoning_show_as_text(opened):
    with opened("one", "seed=8") as page:
        assert page.text_content(".reasoning") == f"I wonder {HOSTILE}"
        expect(page.locator(".answer")).to_contain_text("1,234 hidden reasoning tokens")
        page.click("#forward")
        assert page.text_content(".decision .said") == f"<think>Hm.</think>{HOSTILE}"
        assert "\x1b" not in page.inner_text(".decision .said")
        codes = page.locator(".unseen").evaluate_all("all => all.map(one => one.dataset.code)")
        assert codes == ["\\x1b", "\\u202e"]
        assert page.locator("img, .said b").count() == 0
        expect(page.locator(".answer")).not_to_contain_text("hidden reasoning")
        expect(page.locator(".answer .correction")).to_contain_text("No single action")


@pytest.mark.parametrize(
    ("mark", "seed", "panel"),
    [("blunder", 9, ".blundered"), ("coin", 3, ".coin"), ("correction", 8, ".correction")],
)
def test_bars_mark_what_happened_on_their_turn(made, opened, mark, seed, panel):
    record = made["one"].record(seed)
    verdicts = verdicts_on(record)
    marked = [
        index
        for index, decision in enumerate(record.decisions)
        if mark
        in [
            verdicts[index].blunders and "blunder",
            *(e.kind for e in decision.exchanges),
        ]
    ]
    with opened("one", f"seed={seed}") as page:
        bars = page.locator(f".bar:has(.mark.{mark})")
        assert bars.evaluate_all("all => all.map(one => +one.dataset.index)") == marked != []
        bars.first.click()
        expect(page.locator(f".answer {panel}").first).to_be_visible()


def test_an_unfinished_run_says_where_and_why_it_stopped(opened):
    with opened("stopped", "seed=8&turn=6") as page:
        expect(page.locator(".answer")).to_contain_text("No reply came")
        assert page.locator(".chosen").count() == 0
        page.click("#forward")
        expect(page.locator(".verdict h3")).to_have_text("Unfinished: context overflow")


def test_two_logs_stand_side_by_side_and_part_at_their_first_different_choice(made, opened):
    with opened("two", "seed=8") as page:
        left, right = (side.bounding_box() for side in page.locator(".side").all())
        assert left["y"] == right["y"]
        page.get_by_role("button", name="They part on turn 4").click()
        chosen = [line.partition(". ")[2] for line in page.locator(".chosen").all_text_contents()]
        assert chosen == [made[name].record(8).decisions[3].action for name in ("one", "stopped")]
        assert page.locator("#parting b").all_text_contents() == chosen
        page.get_by_role("button", name="Turn 9:").click()
        expect(page.locator(".side").first).to_contain_text("Turn 9 / 45")
        expect(page.locator(".side").last.locator(".verdict")).to_be_visible()
    with opened("same") as page:
        expect(page.locator("#parting")).to_contain_text("They never part")


def test_the_clock_of_two_runs_with_long_and_instant_actions(opened):
    with opened("same") as page:
        ticks = page.evaluate(
            """runs => ticksOf(runs.map(run => ({moments: numbered(run.map(turn => ({turn})))})))
                .map(({nth, at}) => [nth, ...at])""",
            [[1, 3, 4], [1, 2, 2, 3]],
        )
    assert ticks == [[1, 0, 0], [1, 0, 1], [2, 0, 2], [1, 1, 3], [1, 2, 4], [1, 3, 4]]


@pytest.mark.parametrize("name", ["one", "two", "adventure"])
def test_a_phone_needs_no_sideways_scrolling(opened, name):
    with opened(name, "turn=2&dark=lifted", viewport=PHONE) as page:
        for _ in ("laid out", "as sent"):
            assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
            page.click("#sent")


def test_an_adventure_shows_game_scratchpad_hints_and_achievements(made, opened):
    with opened("adventure") as page:
        record = ADVENTURE.record_in(made["adventure"].samples[0].store)
        expect(page.locator("#lift")).to_be_hidden()
        earned = []
        for turn in record.turns:
            earned += turn.scene.earned if turn.scene else []
            said = page.locator(".said").all_text_contents()
            assert said == [attempt.reply.text for attempt in turn.attempts]
            answer = turn.scene.output if turn.scene else "A lost turn"
            assert answer in page.locator(".entry.new").last.text_content()
            assert page.locator(".hinted p").all_text_contents() == turn.hints
            assert page.locator(".bar[aria-current] .mark.hint").count() == (turn.number == 3)
            lit = page.locator(".progress .earned span:first-child").all_text_contents()
            assert sorted(lit) == sorted(earned)
            page.click("#forward")
        assert earned
        expect(page.locator(".verdict h3")).to_have_text("Ran out of turns")
