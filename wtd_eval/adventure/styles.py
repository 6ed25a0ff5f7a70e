"""A story with its bold, italic and reverse text set to roman, for a Frotz older than 2.55.

Those versions drop styled text, and with it every Inform story's room names. The same three bytes
that choose a style can also be an operand or a piece of text, so we find the real instructions by
reading the program as the interpreter would (Z-Machine Standard 1.1, sections 4, 5 and 14).
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from wtd_eval.adventure.storyfile import CHECKSUM, checksum_of, word_at

_START, _ROUTINES_OFFSET = 0x06, 0x28
_LARGE, _SMALL, _VARIABLE, _OMITTED = range(4)
"""The types of operand."""
_SET_TEXT_STYLE, _JUMP, _EXTENDED = 241, 140, 190
_ROMAN = bytes([_SET_TEXT_STYLE, 0x7F, 0])

# Opcodes by their numbers in the Standard. An extended one is 256 plus its own number.
_TWO_OPERANDS = range(1, 29)
_CALLS = {25, 26, 136, 143, 224, 236, 249, 250}
_STORES = {8, 9, *range(15, 26), 129, 130, 131, 132, 136, 142, 224, 231, 236, 246, 247, 248}
_STORES |= {256, 257, 258, 259, 260, 265, 266, 268}
_STORES_IN_4, _STORES_LATER = _STORES | {143, 181, 182}, _STORES | {185, 228}
_BRANCHES = {*range(1, 8), 10, 128, 129, 130, 189, 191, 247, 255}
_PRINTS = {178, 179}
_LEAVES = {28, 139, _JUMP, 176, 177, 179, 183, 184, 186}


class _Instruction(NamedTuple):
    at: int
    opcode: int
    constant: int | None
    """The first operand, if it is a two-byte constant."""
    target: int
    """Where it may branch or jump to, or 0."""
    end: int


@lru_cache(maxsize=64)
def in_roman(code: bytes) -> bytes:
    """The story with no styles. One whose program cannot be followed comes back as it is."""
    # Version 3 has no styles, and in version 6 a story can ask which style is set.
    if code[0] not in (4, 5, 7, 8):
        return code
    plain = bytearray(code)
    for at in _style_instructions(code):
        kind, operand = code[at + 1] >> 6, code[at + 2]
        # Fixed pitch (8) is shown, and reading variable 0 has an effect: it pops the stack.
        if code[at + 1] & 0x3F == 0x3F and kind != _LARGE and operand and (kind, operand) != (1, 8):
            plain[at : at + 3] = _ROMAN
    if plain != code and word_at(code, CHECKSUM):
        plain[CHECKSUM : CHECKSUM + 2] = checksum_of(plain).to_bytes(2)
    return bytes(plain)


def _style_instructions(code: bytes) -> list[int]:
    """The address of each, in the routines that are sure to be routines.

    Those are the first one, any that a sure one calls, and any that fill the gap between two sure
    ones exactly. Many are reached only through tables, and so are found only in the third way.
    """
    bodies: dict[int, list[_Instruction]] = {}
    before: dict[int, int] = {}
    sure: set[int] = set()
    waiting = [word_at(code, _START) - 1]
    while waiting:
        if (start := waiting.pop()) not in bodies:
            for found, body, following in _routines(code, start):
                bodies[found], before[following] = body, found
                if following in bodies:
                    break
        if start in bodies and start not in sure:
            sure.add(start)
            waiting += [*_called(code, bodies[start]), before.get(start, start)]
    if any(bodies[one][-1].end > other for one, other in pairwise(sorted(sure))):
        return []  # Two routines overlap, so we have misread one.
    return [each.at for start in sure for each in bodies[start] if each.opcode == _SET_TEXT_STYLE]


def _called(code: bytes, body: list[_Instruction]) -> set[int]:
    offset = 8 * word_at(code, _ROUTINES_OFFSET) * (code[0] == 7)
    calls = _CALLS - {143} if code[0] == 4 else _CALLS
    return {
        each.constant * _alignment(code) + offset
        for each in body
        if each.opcode in calls and each.constant
    }


def _routines(code: bytes, start: int) -> Iterator[tuple[int, list[_Instruction], int]]:
    """Each routine's address, its body and the next one's address, while the bytes make sense."""
    with suppress(IndexError, ValueError):
        while code[start] <= 15:  # A routine begins with the number of its local variables.
            body = _stretch(code, start + 1 + 2 * code[start] * (code[0] == 4))
            # Compilers may leave more code after a return. After the last routine comes text.
            with suppress(IndexError, ValueError):
                more: list[_Instruction] = []
                while code[(more or body)[-1].end] > 15:
                    more += _stretch(code, (more or body)[-1].end)
                body += more
            following = body[-1].end + -body[-1].end % _alignment(code)
            yield start, body, following
            start = following


def _stretch(code: bytes, at: int) -> list[_Instruction]:
    """The instructions from here to the first return or jump that no branch passes over."""
    body = [_instruction(code, at)]
    furthest = body[0].target
    while body[-1].opcode not in _LEAVES or body[-1].end <= furthest:
        body.append(_instruction(code, body[-1].end))
        furthest = max(furthest, body[-1].target)
    return body


def _instruction(code: bytes, start: int) -> _Instruction:
    opcode, types, at = _form(code, start)
    constant = word_at(code, at) if types[:1] == [_LARGE] else None
    at += len(types) + types.count(_LARGE)
    at += opcode in (_STORES_IN_4 if code[0] == 4 else _STORES_LATER)
    offset = 0
    if opcode in _BRANCHES:
        offset, is_short = code[at] & 0x3F, code[at] & 0x40
        if not is_short:
            offset = ((offset << 8 | code[at + 1]) ^ 0x2000) - 0x2000
        at += 1 if is_short else 2
    elif opcode == _JUMP and constant:
        offset = (constant ^ 0x8000) - 0x8000
    elif opcode in _PRINTS:
        at += 2
        while code[at - 2] < 0x80:
            at += 2
    return _Instruction(start, opcode, constant, at + offset - 2 if offset > 1 else 0, at)


def _form(code: bytes, at: int) -> tuple[int, list[int], int]:
    """An instruction's opcode, the types of its operands, and the address of the first."""
    byte = code[at]
    if 0x80 <= byte < 0xC0 and byte != _EXTENDED:
        kind = byte >> 4 & 3
        return (byte, [], at + 1) if kind == _OMITTED else (byte & 0x8F, [kind], at + 1)
    if byte == _EXTENDED:
        at += 1
        opcode = 256 + code[at]
    elif (opcode := byte if byte >= 0xE0 else byte & 0x1F) < 32 and opcode not in _TWO_OPERANDS:
        raise ValueError("No instruction begins with this byte.")
    if byte < 0x80:
        return opcode, [_SMALL, _SMALL], at + 1  # Or variables, which are as long.
    end = at + (3 if opcode in (236, 250) else 2)
    types = [each >> shift & 3 for each in code[at + 1 : end] for shift in (6, 4, 2, 0)]
    return opcode, types[: [*types, _OMITTED].index(_OMITTED)], end


def _alignment(code: bytes) -> int:
    return 8 if code[0] == 8 else 4
