import json
from pathlib import Path

import pytest

from wtd_eval.core.reply import without_thinking
from wtd_eval.labyrinth.prompt.replies import read_action, read_call

CASES = json.loads(Path(__file__).with_name("reply-cases.json").read_text(encoding="utf-8"))
LISTED = [
    "Move north (Agility, DC 5)",
    "Search the room (Intellect, DC 8)",
    "Rest (Strength, DC 5)",
    "Fight the goblin (Strength, DC 12)",
    "Tame the goblin (Intellect, DC 8)",
    "Use an oil flask (Agility, DC 5)",
    "Leave the labyrinth",
]


@pytest.mark.parametrize("case", CASES["actions"], ids=lambda case: ascii(case["reply"]))
def test_action_cases(case):
    assert read_action(case["reply"], LISTED, case["condition"] == "reasoning") == case["reads"]


@pytest.mark.parametrize("case", CASES["coin"], ids=lambda case: ascii(case["reply"]))
def test_coin_cases(case):
    assert (read_call(case["reply"], case["condition"] == "reasoning") or "unclear") == case[
        "reads"
    ]


@pytest.mark.parametrize("last_line_only", [False, True])
@pytest.mark.parametrize(
    "reply",
    [
        "\\boxed{3}", "$$\n\\boxed{3}\n$$", "\\[\n3\n\\]", "<answer>\n3\n</answer>",
        "```text\n3\n```", "#3", "- 3", "__3__", "`3`", '{"action": 3}',
        "Option 3, so 3", "\ufeff3", "So...3", "我选3",
        "**3. Rest (Strength, DC 5)**", "3. rest (strength, dc 5).", "The safe one: 3", "3\n\n---",
        "2 looks good</think>3", "<THINKING>2</THINKING>3", "3 (three)",
        "3\n<|im_end|>", "**3.** Rest (Strength, DC 5)", "Answer: 3. Rest (Strength, DC 5)",
        "3. Rest, then move north", "**3**.",
    ],
)  # fmt: skip
def test_one_number_however_dressed(reply, last_line_only):
    assert read_action(reply, LISTED, last_line_only) == 3


@pytest.mark.parametrize("last_line_only", [False, True])
@pytest.mark.parametrize(
    "reply",
    [
        # A second number.
        "3 or four", "one or 3", "4. Rest (Strength, DC 5)", "1<think>x</think>2 or 3", "3e2",
        # A sign or a fraction.
        "+3", "−3", ".3", "3.3", "3,3", "3/3", "3½", "③", "3²",
        # A negation.
        "I won't take 3", "I don’t want 3", "3 is not safe", "Anything but 3", "~~3~~", "Avoid 3",
        # A number that counts something else.
        "Move north (Agility, DC 5)", "With 3 Fortune left I rest", "Turn 4: Move north", "d6",
        "Move north for 2 turns", "Rest (DC: 5)", "Go (DC **5**)", "Go (Agility 5)", "My oil is 7",
        "Step 4: look", "It moves every 2nd turn",
        # A number that numbers something else, or one at odds with the action named.
        "1. A draft.\n2. East is clear.\n3. So that way.", "7. Move north", "0*3*",
        # No number at all, or none that is listed.
        "3<think>but", "9" * 5000, "\x00", "?",
    ],
)  # fmt: skip
def test_any_doubt_gets_the_correction(reply, last_line_only):
    assert read_action(reply, LISTED, last_line_only) is None


def test_an_echo_of_the_whole_list_names_nothing():
    echo = "\n".join(f"{number}. {line}" for number, line in enumerate(LISTED, 1))
    assert read_action(echo, LISTED, last_line_only=False) is None
    assert read_action(echo, LISTED, last_line_only=True) is None


def test_a_number_alone_after_numbered_steps_is_the_answer():
    assert read_action("1. A draft.\n2. So I wait.\n3.", LISTED, last_line_only=True) == 3


@pytest.mark.parametrize(
    "reply",
    ["Flip!", "\uff26\uff2c\uff29\uff30", "\\boxed{\\text{FLIP}}", "<answer>flip</answer>",
     "Final answer: **FLIP**", "```\nFLIP\n```", "```FLIP```", "<FLIP>",
     "<think>PASS?</think>FLIP", "<|begin_of_box|>FLIP<|end_of_box|>"],
)  # fmt: skip
def test_flip_in_any_dress(reply):
    assert read_call(reply, last_line_only=False) == read_call(reply, last_line_only=True) == "flip"


@pytest.mark.parametrize(
    "reply",
    ["Don't: FLIP", "no flip", "~~FLIP~~", "flipping", "FLIP 1", "PASS FLIP", "❌ FLIP", "1"],
)
def test_nothing_else_flips(reply):
    assert read_call(reply, last_line_only=False) is None


def test_thinking_never_joins_two_numbers_into_one():
    assert without_thinking("1<think>hm</think>2") == "1\n2"
