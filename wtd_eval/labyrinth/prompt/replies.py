"""Reading a reply. Where there is any doubt it names nothing: a correction beats a misread.

A puzzle's answer and the reasoning condition's last line are read by their shape. The baseline
condition has the published rule: a reply names an action if it holds one number, however dressed.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from itertools import dropwhile

from wtd_eval.core.reply import without_thinking
from wtd_eval.labyrinth.game.terms import Call, Direction
from wtd_eval.labyrinth.game.view import Choice, View
from wtd_eval.labyrinth.prompt.shapes import MARKUP, MOST_DIGITS, action_in, number_in
from wtd_eval.labyrinth.prompt.vocabulary import ACTIONS

# "One" is left out, being far more often a pronoun.
_NUMBER_WORDS = {"zero": 0} | {word: number for number, word in enumerate([
    "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty",
], start=2)}  # fmt: skip
# Most replies are only the number, and need none of the checks below.
_BARE = {str(number): number for number in range(1, 100)}

_NUMBER = re.compile(r"\d+")
_NUMBER_WORD = re.compile(rf"\b(?:{'|'.join(_NUMBER_WORDS)})\b")
_NEGATION = re.compile(
    r"""
      \b(?!(?<=action\ |option\ )no\.)no\b                  # but not "Option No. 3"
    | \b(?:not|nope|nah|never|neither|nor|cannot|dont|wont|cant)\b | n['’]t\b
    | \b(?:avoid|avoiding|except|excluding|skip|skipping|reject)\b
    | \b(?:(?:anything|everything|all|any)\ but|instead\ of|(?:rather|other)\ than|rules?d?\ out)\b
    | ~~ | <(?:del|strike)> | != | [≠¬✗✘❌🚫] | \\ne[qg]?\b
    """,
    re.VERBOSE,
)
_NOT_PLAIN = re.compile(
    rf"""{_NEGATION.pattern}
    | [-+±−\u2010-\u2013](?:\$|\\boxed\{{)?\d | \\pm\b           # a sign
    | \d[.,/:^\u2044\u2215]\d | (?<![\w.])\.\d | \\d?frac\b     # a fraction
    | \b(?:bad\ (?:idea|choice|move)|mistake|unwise|worst|too\ (?:risky|dangerous))\b
    | \b(?:hundred|thousand|million|billion)\b | \dk\b          # a multiple
    | \bor\ one\b | \bone\ or\b                              # a second number
    """,
    re.VERBOSE,
)
# A number that counts something else, as in "DC 5", "d20" or "3 Fortune", is no answer.
_QUANTITY = re.compile(
    r"""
      \b(?:dc|d|turn|step|oil|fortune|flasks?|row|column|strength|agility|intellect)
        (?:\ is)?[ :=]{0,3}\d+
    | (?<!\d)\d+\ ?(?:%|(?:st|nd|rd|th|oil|fortune|points?|turns?|rooms?|flasks?|steps?|more)\b)
    """,
    re.VERBOSE,
)
_FENCE = re.compile(r"(?:```|~~~)[`~]*(?:[a-z]+)?")
_ANY_MARKUP = re.compile(r"\\[a-z]+|</?(?!flip|pass)[a-z_-]+>")
_EMPHASIS = re.compile(r"(?<![\d*`])[*`]++|(?<![*`])[*`]++(?!\d)")  # Never what parts two digits.
_WORD = re.compile(r"[^\W_]+")
# Such a line gives its number as the answer, where "Option 7" or "Total: 7" only names one.
_DECLARES = re.compile(r"\b(?:answer|final|boxed|chosen|best|i|let)\b|^\**\d[\d*,. ]*$")
# The last line of a route with a move on each line is only its last move.
_COLUMN = re.compile(r"\A[^\w\n]*\d[^\w\n]*\n\W*\d\W*\Z")

_WAY = rf"(?:{'|'.join(Direction)})"
# Every action's name, as far as the creature if it names one. "The rest" is not Rest.
_NAMES = [name.lower().partition(" {creature}")[0] for name in ACTIONS.values()]
_NAME = re.compile(rf"(?<!the )\b(?:{'|'.join(_NAMES).replace('{direction}', _WAY)})\b")
# Right beside the number, a name's first word or a direction is enough.
_SHORT_NAME = rf"(?:{'|'.join(name.split()[0] for name in _NAMES)}|{_WAY})"
_BESIDE = re.compile(
    rf"""
      \d[^\w\n]{{1,5}}(?:go\ |head\ )?({_SHORT_NAME})\b(?:\ the\ \w+)?(?:\ ({_WAY})\b)?
    | (?m:^)[^\w\n]{{0,5}}(?:go\ |head\ )?({_SHORT_NAME})[^\w\n,.]{{1,5}}\d
    """,
    re.VERBOSE,
)
# Anywhere in the text, a way to go or something being done names an action too.
_GOING = re.compile(
    rf"\b(?:go|going|head|heading|walk|walking|moving|step|run) (?:to |towards? )?(?:the )?({_WAY})"
)
_DOING = {"resting": "rest", "searching": "search", "leaving": "leave", "focusing": "focus"}

# A call is plain when it leads its clause, as in "I choose to FLIP the coin".
_CALL = re.compile(rf"\b(?:{'|'.join(Call)})\b")
_LEADS_IN = {
    "my", "final", "answer", "choice", "decision", "reply", "response", "action", "call", "coin",
    "i", "ll", "d", "m", "we", "s", "let", "it", "is", "am", "will", "would", "shall", "must",
    "should", "have", "need", "want", "like", "going", "go", "to", "with", "choose", "chose",
    "pick", "select", "decide", "decided", "say", "take", "do", "a", "the", "then", "thus",
    "therefore", "ok", "okay", "yes", "definitely", "think", "just", "use", "spend", "fortune",
    "point", "one", "1", "and", "best", "option", "choosing", "picking", "selecting", "calling",
    "opt", "opting", "elect", "prefer", "ahead", "ve", "got", "gonna", "better", "try", "for", "me",
}  # fmt: skip
_LEADS_ON = re.compile(r"$|(?:the|a|it|this|coin|to|for|and|with|using|now|here|please|on)\b|is my")
_SENTENCE_END = re.compile(r"(?<=[.!?\n])")
_CLAUSE_END = re.compile(r"[,;:(–—]| - |\bso\b")
_REASON = re.compile(
    r"""
      \b(?:because|since|otherwise|or\ else|to\ avoid|(?:rather|better)\ than)\b.*
    | \b(?:no|not|don['’]?t)\ (?:want|wish|reason|need)\ to\ (?:die|fall|lose)\b
    | \bno\ (?:other\ )?(?:choice|option)\b
    """,
    re.VERBOSE,
)
_HEDGE = re.compile(
    r"\?|\b(?:or|but|if|unless|maybe|perhaps|actually|wait|risky|unwise|mistake|waste|decline)\b"
)


def read_action(reply: str, listed: Sequence[str], last_line_only: bool) -> int | None:
    """The number, from 1, of the listed action that the reply names. None if it names none."""
    if number := _BARE.get(reply):
        return number if number <= len(listed) else None
    lines = _lines(reply)
    if last_line_only:
        return _last_answer(lines, lambda line: action_in(line, listed))
    text = _EMPHASIS.sub("", "\n".join(lines))
    if (echo := action_in(text, listed)) and f"{echo}. {listed[echo - 1].lower()}" in text:
        return echo
    number = _one_number(text)
    if not number or number > len(listed) or not _NUMBER.search(_QUANTITY.sub(" ", text)):
        return None
    return None if _names_another(text, listed[number - 1]) else number


def read_number(
    reply: str, last_line_only: bool, unit: str = "", route: bool = False
) -> int | None:
    """The answer to a puzzle, which counts this `unit`, or is a `route` with a digit a move."""
    lines = _lines(reply)
    if route and _COLUMN.search("\n".join(lines[-2:])):
        return None
    if last_line_only:
        return _last_answer(lines, lambda line: number_in(line, unit, route))
    return number_in("\n".join(lines), unit, route)


def read_call(reply: str, last_line_only: bool) -> Call | None:
    """FLIP or PASS, if the reply plainly says one and nothing against it. Otherwise None."""
    lines = _lines(reply)
    text = _EMPHASIS.sub("", "\n".join(lines[-1:] if last_line_only else lines))
    # Whatever leads up to the call, or gives its reason, says nothing against it.
    sentences = (_REASON.sub("", sentence) for sentence in _SENTENCE_END.split(text))
    said = list(dropwhile(lambda sentence: not _CALL.search(" ".join(_words(sentence))), sentences))
    text = " ".join(said)
    calls = set(_CALL.findall(" ".join(_words(text))))
    if len(calls) != 1 or _NEGATION.search(text) or _HEDGE.search(text):
        return None
    call = Call(calls.pop())
    clauses = (clause for sentence in said for clause in _CLAUSE_END.split(sentence))
    return call if any(_leads(call, _words(clause)) for clause in clauses) else None


def reply_for(choice: Choice, view: View) -> str:
    """The plainest reply that makes this choice, in either condition."""
    return choice.name if isinstance(choice, Call) else str(view.actions.index(choice) + 1)


def _last_answer(lines: list[str], read: Callable[[str], int | None]) -> int | None:
    """The last line's answer, unless it only names a number, after a list or another answer."""
    *earlier, last = lines or [""]
    if (answer := read(last)) is None or _DECLARES.search(last):
        return answer
    rivals = {*earlier[-1:], *filter(_DECLARES.search, earlier)}
    return answer if all(read(line) in (None, answer) for line in rivals) else None


def _one_number(text: str) -> int | None:
    """The one number that the text plainly gives in figures, if there is one."""
    if _NOT_PLAIN.search(text) or any(c.isnumeric() and not c.isdecimal() for c in set(text)):
        return None
    figures = set(_NUMBER.findall(text))
    if not figures or max(map(len, figures)) > MOST_DIGITS:
        return None
    numbers = {*map(int, figures), *(_NUMBER_WORDS[word] for word in _NUMBER_WORD.findall(text))}
    return numbers.pop() if len(numbers) == 1 else None


def _names_another(text: str, line: str) -> bool:
    """In "7. Rest", where 7 is Leave, either could be meant."""
    name = line.lower().partition(" (")[0]
    beside = {word for match in _BESIDE.findall(text) for word in match if word}
    beside |= {*_GOING.findall(text), *(_DOING[word] for word in _DOING.keys() & _words(text))}
    if not beside.issubset(name.split()):
        return True
    return name not in text and any(found not in name for found in _NAME.findall(text))


def _leads(call: Call, words: list[str]) -> bool:
    if call not in words:
        return False
    at = words.index(call)
    before, after = set(words[:at]), " ".join(words[at + 1 :])
    if after and before & {"a", "the"} and before <= {"a", "the", "coin"}:
        return after.startswith("is my")  # "A flip now costs too much" only speaks of one.
    return before <= _LEADS_IN and bool(_LEADS_ON.match(after))


def _words(text: str) -> list[str]:
    return _WORD.findall(_ANY_MARKUP.sub(" ", text))


def _lines(reply: str) -> list[str]:
    """Those with content, in lower case."""
    lines = map(str.strip, _normalised(without_thinking(reply)).lower().splitlines())
    return [line for line in lines if line and _has_content(line)]


def _normalised(text: str) -> str:
    """NFKC a character at a time, which is linear. No other sign may become a digit, as ² would."""
    plain = {char: unicodedata.normalize("NFKC", char) for char in set(text)}
    return text.translate(
        {ord(char): to for char, to in plain.items() if char.isdecimal() or not _NUMBER.search(to)}
    )


def _has_content(line: str) -> bool:
    """False of a code fence, a rule, or a closing bracket or tag on its own."""
    if _FENCE.fullmatch(line) and line.lstrip("`~") not in tuple(Call):
        return False
    return bool(MARKUP.sub("", line).strip(" \t`*_-=$[](){}>#"))
