"""Google's and Bedrock's clients report faults in ways of their own."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from batches import LABYRINTH
from inspect_ai import eval
from loopback import KEY

pytestmark = pytest.mark.slow

GEMINI, BEDROCK = "google/gemini-2.5-flash", "bedrock/meta.llama3-1-8b-instruct-v1:0"


@pytest.fixture
def run(monkeypatch):
    """Plays a batch against a server that gives every request the same response."""
    for name in ("GOOGLE_API_KEY", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.setenv(name, KEY)
    monkeypatch.setenv("AWS_DEFAULT_REGION", "us-east-1")

    def run(model, status, body, seeds):
        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                self.rfile.read(int(self.headers["Content-Length"]))
                streamed = status == 200 and "alt=sse" in self.path
                data = (f"data: {json.dumps(body)}\n\n" if streamed else json.dumps(body)).encode()
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(data)))
                self.end_headers()
                self.wfile.write(data)

            def log_message(self, *_):
                pass

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            url = f"http://127.0.0.1:{server.server_port}"
            options = {"task_args": {"seeds": seeds}, "max_samples": 1, "max_retries": 1}
            (log,) = eval(LABYRINTH.task, model=model, model_base_url=url, **options)
            server.shutdown()
        return log

    return run


def google_error(code, status, message):
    return code, {"error": {"code": code, "status": status, "message": message}}


@pytest.mark.parametrize(
    ("model", "response", "reason"),
    [
        (GEMINI, google_error(404, "NOT_FOUND", "No such model."), "model not found"),
        (GEMINI, google_error(400, "INVALID_ARGUMENT", "API key not valid."), "API key refused"),
        (BEDROCK, (403, {"__type": "AccessDeniedException", "message": "No."}), "access denied"),
    ],
)
def test_an_error_that_meets_every_run_stops_the_batch(run, model, response, reason):
    log = run(model, *response, seeds="1-5")
    assert LABYRINTH.reasons(log) == [reason] * 3
    assert "3 runs in a row" in log.error.message


@pytest.mark.parametrize(("finish", "reason"), [("OTHER", "server failure"), ("STOP", None)])
def test_gemini_s_reply_is_played_only_if_it_ended_well(run, finish, reason):
    content = {"role": "model", "parts": [{"text": "Hmm."}]}
    body = {
        "candidates": [{"content": content, "finishReason": finish, "index": 0}],
        "usageMetadata": {"promptTokenCount": 9, "candidatesTokenCount": 2, "totalTokenCount": 11},
    }
    assert LABYRINTH.reasons(run(GEMINI, 200, body, seeds=1)) == [reason]
