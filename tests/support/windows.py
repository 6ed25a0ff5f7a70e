"""How real servers treat a prompt that is too long, and how they count, for a `Loopback`.

Each takes a request and gives the tokens that the server reports having read, or a `Fail`.
"""

from dataclasses import replace
from itertools import cycle
from math import ceil
from os.path import commonprefix

from loopback import Fail, Say

TOO_LONG = Fail(400, "request (9000 tokens) exceeds the available context size, try increasing it")


def tokens(request):
    return request.size // 4


def serve(server, reads, player=None):
    """Make the server treat the games' requests and the probes alike."""
    player = player or server.answer

    def answer(request):
        if isinstance(read := reads(request), Fail):
            return read
        said = "OK" if request.is_probe else player(request)
        usage = {"prompt_tokens": read} if type(read) is int else read
        return replace(Say(said) if isinstance(said, str) else said, usage=usage)

    server.answer = server.answer_probe = answer


def clipping(window):
    return lambda request: min(tokens(request), window)


def halving(window):
    return lambda request: size if (size := tokens(request)) <= window else window // 2 + 2


def erasing_half_windows(window):
    half = window // 2
    return lambda request: size if (size := tokens(request)) < window else half + size % half


def refusing(window, reads=tokens):
    return lambda request: TOO_LONG if tokens(request) >= window else reads(request)


def dropping_messages(window):
    """It drops the oldest messages but the system's, and refuses if the last is still too long."""

    def reads(request):
        system = sum(len(text) for role, text in request.messages if role == "system")
        rest = [len(text) for role, text in request.messages if role != "system"]
        while rest and (system + sum(rest)) // 4 > window:
            rest.pop(0)
        return (system + sum(rest)) // 4 if rest else TOO_LONG

    return reads


def in_turn(*back_ends):
    turns = cycle(back_ends)
    return lambda request: round(next(turns)(tokens(request)))


def rounding_up(request):
    return ceil(tokens(request) / 1000) * 1000


def leaving_out_the_cache(reported):
    """It caches the start that a request shares with any other, and counts only the rest."""
    seen = [""]

    def reads(request):
        text = "".join(text for _, text in request.messages)
        shared = max(len(commonprefix([text, other])) for other in seen[-4:])  # noqa: RUF071
        seen.append(text)
        details = {"cached_tokens": shared // 4 if reported else 0}
        return {"prompt_tokens": (len(text) - shared) // 4, "prompt_tokens_details": details}

    return reads
