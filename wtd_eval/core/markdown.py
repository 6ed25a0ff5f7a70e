"""Text for Inspect's viewer, which renders Markdown."""

import re

from wtd_eval.core.terminal import printable


def verbatim(text: str) -> str:
    """The text in a code block that nothing in it can close."""
    fence = "`" * max((len(run) + 1 for run in re.findall("```+", text)), default=3)
    return f"{fence}\n{printable(text)}\n{fence}"


def escaped(text: str) -> str:
    """Prose in which no character is taken for markup. Its line breaks are kept."""
    plain = re.sub(r"[\\`*_{}\[\]()<>#+\-!|~$&=:]|(?<=\d)\.(?!\d)", r"\\\g<0>", printable(text))
    return re.sub(r"(?<!\n)\n(?!\n)", "  \n", re.sub(r"(?m)^[ \t]+", "", plain))
