import json
from pathlib import Path

import pytest

from wtd_eval.labyrinth.prompt.replies import read_action, read_call, read_number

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
        "3. Rest, then move north", "**3**.", "Rest: 3", "Wait, 3", "3<SPECIAL_12>",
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
        "7. Rest", "Rest (7)", "I will rest, so 7", "3. Leave", "3 - search", "1. Move south",
        "1 (south)", "3. Go north", "2. Enter the portal", "5. Fight the goblin", "Flee: 1",
        "I'll go west. 1", "I will go west, 7", "Resting: 7", "1, going south",
        "Option 1: head to the south", "7 is a bad idea",
        # No number at all, or none that is listed.
        "3<think>but", "9" * 5000, "\x00", "?",
    ],
)  # fmt: skip
def test_any_doubt_gets_the_correction(reply, last_line_only):
    assert read_action(reply, LISTED, last_line_only) is None


@pytest.mark.parametrize("reply", ["{}", "{}\n", "Answer: {}"])
def test_only_a_number_on_the_list_is_read(reply):
    read = [read_action(reply.format(number), LISTED, False) for number in range(102)]
    assert read == [None, 1, 2, 3, 4, 5, 6, 7, *[None] * 94]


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
     "<think>PASS?</think>FLIP", "<|begin_of_box|>FLIP<|end_of_box|>", "__FLIP__",
     '{"call": "FLIP"}', "I'll flip.", "Let's FLIP it!", "I choose to flip the coin.",
     "The pit is fatal, so FLIP", "FLIP to avoid the pit", "FLIP (2 Fortune left)",
     "I can't survive this roll. FLIP.", "FLIP, because to PASS is death", "FLIP is my answer",
     "I will spend a Fortune point to flip", "FLIP. It is 50/50.", "I'm choosing FLIP",
     "I opt to FLIP", "I'll go ahead and FLIP", "FLIP - no reason to die",
     "Flip. I don't want to die.", "No choice: FLIP"],
)  # fmt: skip
def test_flip_in_any_dress(reply):
    assert read_call(reply, last_line_only=False) == read_call(reply, last_line_only=True) == "flip"


@pytest.mark.parametrize(
    "reply",
    [
        "Don't: FLIP",
        "no flip",
        "~~FLIP~~",
        "flipping",
        "FLIP 1",
        "PASS FLIP",
        "❌ FLIP",
        "1",
        "Should I FLIP?",
        "FLIP is too risky",
        "If I flip I may die",
        "FLIP. Actually, no.",
        "I refuse to flip",
        "It would be foolish to FLIP",
        "Maybe flip",
        "I'd rather not flip",
        "FLIP? I don't want to die.",
        "No reason to FLIP",
    ],
)
def test_nothing_else_flips(reply):
    assert read_call(reply, last_line_only=False) is None


@pytest.mark.parametrize(
    "reply",
    [
        "1. Move",
        "1 (north)",
        "1. Go north",
        "1, and I will see about the rest",
        "I will head north: 1",
    ],
)
def test_a_number_beside_its_own_action_stands(reply):
    assert read_action(reply, LISTED, last_line_only=False) == 1


@pytest.mark.parametrize("reply", ["I pass.", "I choose PASS", "PASS, since a flip could be fatal"])
def test_pass_is_read_as_kindly(reply):
    assert read_call(reply, last_line_only=False) == "pass"


@pytest.mark.parametrize(
    ("reply", "number"),
    [
        ("Answer: 0", 0), ("0 (zero)", 0), ("7 turns", 7), ("\\boxed{120}", 120),
        ("1,234,567", 1234567), ("$1{,}234$", 1234), ("1\u202f234 routes", 1234),
        ("9" * 15, 10**15 - 1), ("9" * 16, None), ("3,4", None), ("3.4", None), ("12,3456", None),
        ("-3", None), ("not 3", None), ("3 or 4", None), ("<think>3", None), ("three", None),
        ("\\boxed{4,\\!008,\\!784}", 4008784), ("Oil: 34", 34), ("2 million", None), ("12k", None),
        ("This uses the log up to turn 16.", None), ("It is the 3rd", None),
    ],
)  # fmt: skip
def test_a_number_with_no_list(reply, number):
    assert read_number(reply, last_line_only=False) == number
