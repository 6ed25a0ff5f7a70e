"""Z-machine story files: read, unwrapped and checked."""

from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from wtd_eval.core.inputs import BadInput, read_bytes
from wtd_eval.core.spec import GameFault

BUNDLED = Path(__file__).parent / "story" / "fogbell.z5"
BUNDLED_SHA256 = sha256(BUNDLED.read_bytes()).hexdigest()
# A story is at most 512 kB, but a Blorb file may hold pictures and sound beside it.
MAX_BYTES = 200_000_000

_HEADER_BYTES = 64
_RELEASE, _SERIAL, _LENGTH, CHECKSUM = 0x02, 0x12, 0x1A, 0x1C
_LENGTH_UNITS = {1: 2, 2: 2, 3: 2, 4: 4, 5: 4, 6: 8, 7: 8, 8: 8}


class StoryError(BadInput, GameFault):
    """A story that Frotz cannot play, or that crashed or would not stop."""

    reason = "story error"


@dataclass(frozen=True)
class Story:
    name: str
    sha256: str
    """The hash of the program, which is the same whatever file holds it."""
    file_sha256: str
    """The hash of the file, by which earlier releases knew a story."""
    code: bytes = field(repr=False)
    """The Z-machine program, without any wrapper."""

    @property
    def version(self) -> int:
        return self.code[0]

    @property
    def release(self) -> str:
        """Its release and serial numbers, by which collectors know it, as in `88.840726`."""
        serial = self.code[_SERIAL : _SERIAL + 6].decode("latin-1")
        serial = "".join(each if each.isalnum() else "-" for each in serial)
        return f"{word_at(self.code, _RELEASE)}.{serial}"

    @property
    def checksum(self) -> str:
        """It tells apart two stories that were first released on the same day."""
        return f"{word_at(self.code, CHECKSUM):04x}"


def load_story(path: str | Path | None = None) -> Story:
    """The story in this file, bare or in a Blorb wrapper; by default, the bundled one."""
    file = BUNDLED if path is None else Path(path)
    try:
        data = read_bytes(file, "story", MAX_BYTES)
    except BadInput as error:
        raise StoryError(error.message) from None
    code = _unwrapped(data)
    if flaw := _flaw(code):
        raise StoryError(f"The story {path} {flaw}.")
    return Story(file.name, sha256(_as_compiled(code)).hexdigest(), sha256(data).hexdigest(), code)


def _unwrapped(data: bytes) -> bytes:
    """The program inside a Blorb file. Any other file comes back as it is."""
    at = 12
    while data[:4] == b"FORM" and data[8:12] == b"IFRS" and at < len(data):
        kind, size = data[at : at + 4], int.from_bytes(data[at + 4 : at + 8])
        if kind in (b"ZCOD", b"GLUL"):
            return data[at + 8 : at + 8 + size]
        at += 8 + size + size % 2
    return data


def _as_compiled(code: bytes) -> bytes:
    """The program, padded as its compiler would have it, so that most files keep their own hash.

    Infocom's stories, whose serial numbers are dates in the 1980s, have no padding. Inform pads.
    """
    program = code[: _length(code)] or code.rstrip(b"\0\x1a")
    return program if program[_SERIAL:].startswith(b"8") else program + bytes(-len(program) % 512)


def _flaw(code: bytes) -> str | None:
    if code.startswith(b"Glul"):
        return "is a Glulx game. Frotz plays only Z-machine stories (.z3, .z5, .z8, .zblorb)"
    if len(code) < _HEADER_BYTES or code[0] not in _LENGTH_UNITS:
        return "is not a Z-machine story (.z3, .z5, .z8, .zblorb)"
    if len(code) < _length(code):
        return f"is corrupt: it has {len(code):,} bytes, and its header says {_length(code):,}"
    # The earliest stories state neither a length nor a checksum.
    if _length(code) and word_at(code, CHECKSUM) not in (0, checksum_of(code)):
        return "is corrupt: it fails its own checksum"
    return None


def word_at(code: bytes | bytearray, at: int) -> int:
    return int.from_bytes(code[at : at + 2])


def _length(code: bytes | bytearray) -> int:
    return word_at(code, _LENGTH) * _LENGTH_UNITS[code[0]]


def checksum_of(code: bytes | bytearray) -> int:
    return sum(code[_HEADER_BYTES : _length(code)]) % 0x10000
