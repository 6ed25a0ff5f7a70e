"""A model server on 127.0.0.1 that speaks OpenAI's chat and responses APIs, and Anthropic's.

    with Loopback(explorer) as server:
        eval("wtd_eval/stirring", **server.options("anthropic"))

`answer` maps a `Request` to a text, a `Say` or a fault. Like the real servers, this one refuses a
blank message and keeps a prompt cache. A token is four characters. Probes of the context window
are kept apart from the games' `requests`, in `probes`, and are answered by `answer_probe`.
"""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import accumulate

from wtd_eval.labyrinth.players import player_named
from wtd_eval.labyrinth.players.by_text import reply_from

KEY = "loopback-key"
MODELS = {
    "chat": ("openai/gpt-4o", {"responses_api": False}),
    "responses": ("openai/gpt-5", {"responses_api": True}),
    "anthropic": ("anthropic/claude-sonnet-4-5", {}),
}
PATHS = {"/v1/chat/completions": "chat", "/v1/responses": "responses", "/v1/messages": "anthropic"}
COUNT_TOKENS = "/v1/messages/count_tokens"


@dataclass(frozen=True)
class Say:
    text: str = ""
    reasoning: str = ""
    stop: str = "stop"
    """Or `max_tokens`, `content_filter`, (Anthropic) `model_length`, or (chat) any other word."""
    refusal: bool = False
    """Send the text in OpenAI's `refusal` field."""
    output_tokens: int = 10
    usage: dict | bool = True
    """For the chat API: counts to send in place of the true ones, or False to send none."""


@dataclass(frozen=True)
class Call(Say):
    """A call of the tool that `text` names. Only the chat API makes it."""

    arguments: dict | None = None


@dataclass(frozen=True)
class Fail:
    status: int
    message: str = "The loopback server was told to fail."
    code: str | None = None


@dataclass(frozen=True)
class Raw:
    """A response to send exactly as it is."""

    status: int
    body: dict


class Break(Enum):
    DROP = auto()
    """Close the connection with nothing sent."""
    HALF = auto()
    """Close it half-way through a reply."""
    STALL = auto()
    """Send nothing until the client gives up, or five minutes pass."""


@dataclass
class Request:
    api: str
    body: dict
    cached: int = 0
    """The characters read from the prompt cache."""

    @property
    def blocks(self):
        """Each message as its role and its content blocks."""
        system = (
            [{"role": "system", "content": self.body["system"]}] if "system" in self.body else []
        )
        listed = []
        for message in system + self.body.get("messages", self.body.get("input")):
            role, content = message.get("role", message.get("type")), message.get("content") or ""
            blocks = [{"text": content}] if isinstance(content, str) else content
            listed.append(("system" if role == "developer" else role, blocks))
        return listed

    @property
    def messages(self):
        """Each message as its role and its text."""
        return tuple(
            (role, "".join(block.get("text", "") for block in blocks))
            for role, blocks in self.blocks
        )

    @property
    def asked(self):
        return [text for role, text in self.messages if role == "user"]

    @property
    def size(self):
        return sum(len(text) for _, text in self.messages)

    @property
    def is_probe(self):
        limits = ("max_tokens", "max_completion_tokens", "max_output_tokens")
        return 16 in map(self.body.get, limits)


def explorer(request):
    return reply_from(player_named("explorer"), request.asked)


class Loopback(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, answer=explorer):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer = answer
        self.answer_probe = lambda request: "OK"
        self.requests, self.probes = [], []
        self.lock = threading.Lock()
        self.prefixes = set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.server_port}"

    def options(self, api, model=None, **model_args):
        """The arguments that point `eval` at this server."""
        default, arguments = MODELS[api]
        return {
            "model": model or default,
            "model_base_url": self.url if api == "anthropic" else f"{self.url}/v1",
            "model_args": {"api_key": KEY, **arguments, **model_args},
        }

    def read_cache(self, request):
        """Write the prefix at each mark, and give the length of the longest that was there.

        Anthropic also looks at the 20 block ends before a mark. OpenAI looks only at the marks.
        """
        blocks = [block for _, blocks in request.blocks for block in blocks]
        prefixes = list(accumulate(block.get("text", "") for block in blocks))
        marks = {"cache_control", "prompt_cache_breakpoint"}
        marked = [at for at, block in enumerate(blocks) if marks & block.keys()]
        if "cache_control" in request.body:
            marked.append(len(blocks) - 1)
        back = 20 if "claude" in request.body["model"] else 0
        tried = [text for at in marked for text in prefixes[max(at - back, 0) : at + 1]]
        found = max((len(text) for text in tried if hash(text) in self.prefixes), default=0)
        self.prefixes.update(hash(prefixes[at]) for at in marked)
        return found


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 300

    def handle(self):
        with suppress(ConnectionError, TimeoutError):
            super().handle()

    def log_message(self, *_):
        pass

    def do_POST(self):
        size = int(self.headers["Content-Length"])
        if len(data := self.rfile.read(size)) < size:
            raise ConnectionAbortedError
        if self.path.startswith(COUNT_TOKENS):
            self.send(200, json.dumps({"input_tokens": size // 4}))
            return
        request = Request(PATHS[self.path.partition("?")[0]], json.loads(data))
        match answer := self.answer(request):
            case Break.DROP:
                raise ConnectionAbortedError
            case Break.STALL:
                self.rfile.read(1)
                raise ConnectionAbortedError
            case Fail(status, message, code):
                kind = "invalid_request_error" if status < 429 else "api_error"
                error = {"type": kind, "message": message, "code": code}
                self.send(status, json.dumps({"type": "error", "error": error}))
            case Raw(status, body):
                self.send(status, json.dumps(body))
            case Break.HALF:
                self.reply(request, Say("1" * 2000), whole=False)
            case _:
                self.reply(request, Say(answer) if isinstance(answer, str) else answer)

    def answer(self, request):
        if not {KEY, f"Bearer {KEY}"} & {self.headers["X-Api-Key"], self.headers["Authorization"]}:
            return Fail(401, "Incorrect API key provided.", "invalid_api_key")
        # Inspect asks once, with a bare string, whether the account may see reasoning summaries.
        if isinstance(request.body.get("input"), str):
            request.body["input"] = []
            return "hello"
        texts = [block.get("text", "?") for _, blocks in request.blocks for block in blocks]
        if request.api == "anthropic" and not all(text.strip() for text in texts):
            return Fail(400, "messages: text content blocks must contain non-whitespace text")
        if request.is_probe:
            self.server.probes.append(request)
            return self.server.answer_probe(request)
        with self.server.lock:
            self.server.requests.append(request)
            request.cached = self.server.read_cache(request)
        return self.server.answer(request)

    def reply(self, request, say, whole=True):
        body, events = _SHAPES[request.api](request, say)
        if request.body.get("stream"):
            lines = [
                (f"event: {event['type']}\n" if "type" in event else "")
                + f"data: {json.dumps(event)}\n\n"
                for event in events
            ]
            self.send(200, "".join(lines), "text/event-stream", whole)
        else:
            self.send(200, json.dumps(body), whole=whole)

    def send(self, status, text, kind="application/json", whole=True):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text[: None if whole else len(text) // 2].encode())
        if not whole:
            raise ConnectionAbortedError


def _chat(request, say):
    message = {"role": "assistant", "refusal" if say.refusal else "content": say.text}
    if isinstance(say, Call):
        function = {"name": say.text, "arguments": json.dumps(say.arguments or {})}
        call = {"id": f"call_{request.size}", "type": "function", "function": function}
        message = {"role": "assistant", "tool_calls": [call]}
    if say.reasoning:
        message["reasoning_content"] = say.reasoning
    finish = {"index": 0, "finish_reason": "length" if say.stop == "max_tokens" else say.stop}
    usage = {
        "prompt_tokens": request.size // 4,
        "completion_tokens": say.output_tokens,
        "prompt_tokens_details": {"cached_tokens": request.cached // 4},
    }
    if say.usage is not True:
        usage = usage | say.usage if say.usage else None
    if usage:
        usage.setdefault("total_tokens", usage["prompt_tokens"] + usage["completion_tokens"])
    head = {"id": "chat_1", "created": 0, "model": request.body["model"]}
    chunk = head | {"object": "chat.completion.chunk"}
    return head | {
        "object": "chat.completion",
        "choices": [finish | {"message": message}],
        "usage": usage,
    }, [
        chunk | {"choices": [{"index": 0, "delta": message}]},
        chunk | {"choices": [finish | {"delta": {}}], "usage": usage},
    ]


def _responses(request, say):
    thought = {
        "type": "reasoning",
        "id": "rs_1",
        "summary": [{"type": "summary_text", "text": say.reasoning}],
        "encrypted_content": f"sealed {say.reasoning}",
    }
    part = (
        {"type": "refusal", "refusal": say.text}
        if say.refusal
        else {"type": "output_text", "text": say.text, "annotations": []}
    )
    message = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed"}
    reason = {"max_tokens": "max_output_tokens", "content_filter": "content_filter"}.get(say.stop)
    body = {
        "id": "resp_1",
        "object": "response",
        "created_at": 0,
        "model": request.body["model"],
        "status": "incomplete" if reason else "completed",
        "incomplete_details": reason and {"reason": reason},
        "output": [thought] * bool(say.reasoning)
        + [message | {"content": [part]}] * bool(say.text),
        "parallel_tool_calls": False,
        "tool_choice": "auto",
        "tools": [],
        "usage": {
            "input_tokens": request.size // 4,
            "input_tokens_details": {"cached_tokens": request.cached // 4},
            "output_tokens": say.output_tokens,
            "output_tokens_details": {"reasoning_tokens": len(say.reasoning) // 4},
            "total_tokens": request.size // 4 + say.output_tokens,
        },
    }
    begun = body | {"status": "in_progress", "output": [], "usage": None}
    return body, [
        {"type": "response.created", "sequence_number": 0, "response": begun},
        {"type": f"response.{body['status']}", "sequence_number": 1, "response": body},
    ]


def _anthropic(request, say):
    stops = {
        "stop": "end_turn",
        "content_filter": "refusal",
        "model_length": "model_context_window_exceeded",
    }
    stop = {"stop_reason": stops.get(say.stop, say.stop), "stop_sequence": None}
    thought = {"type": "thinking", "thinking": say.reasoning, "signature": "sealed"}
    content = [thought] * bool(say.reasoning) + [{"type": "text", "text": say.text}] * bool(
        say.text
    )
    usage = {
        "input_tokens": request.size // 4 - request.cached // 4,
        "cache_read_input_tokens": request.cached // 4,
        "output_tokens": say.output_tokens,
    }
    head = {"id": "msg_1", "type": "message", "role": "assistant", "model": request.body["model"]}
    events = [{"type": "message_start", "message": head | {"content": [], "usage": usage}}]
    for index, block in enumerate(content):
        kind = block["type"]
        delta = {"type": f"{kind}_delta", kind: block[kind]}
        events += [
            {"type": "content_block_start", "index": index, "content_block": block | {kind: ""}},
            {"type": "content_block_delta", "index": index, "delta": delta},
            {"type": "content_block_stop", "index": index},
        ]
    events += [{"type": "message_delta", "delta": stop, "usage": usage}, {"type": "message_stop"}]
    return head | stop | {"content": content, "usage": usage}, events


_SHAPES = {"chat": _chat, "responses": _responses, "anthropic": _anthropic}
