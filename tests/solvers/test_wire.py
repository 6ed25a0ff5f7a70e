"""The labyrinth's requests, as the provider's server receives them."""

import json
import re
from dataclasses import replace

import pytest
from batches import LABYRINTH
from loopback import Say, explorer

from wtd_eval.labyrinth.prompt.wording import Condition
from wtd_eval.labyrinth.setup import load_setup
from wtd_eval.labyrinth.spec import LABYRINTH as LABYRINTH_SPEC

pytestmark = pytest.mark.slow

TASKS = {
    Condition.BASELINE: LABYRINTH,
    Condition.REASONING: replace(LABYRINTH, task="wtd_eval/stirring_reasoning"),
}
HEADINGS = ["THE LOG SO FAR", "WHERE YOU ARE", "WHAT COMES THROUGH", "YOUR MAP", "WHAT YOU CAN DO"]


@pytest.mark.parametrize(
    ("api", "condition"),
    [
        ("chat", Condition.BASELINE),
        ("responses", Condition.REASONING),
        ("anthropic", Condition.REASONING),
    ],
)
def test_each_request_is_as_the_protocol_says(server, api, condition):
    said = {}

    def answer(request):
        """Thinks in secret, and gets its first reply wrong on even turns."""
        turn = int(re.search(r"Turn (\d+) / ", request.asked[0])[1])
        if len(request.asked) == 1 and turn % 2 == 0:
            text = "Hmm."
        elif request.asked[-1].startswith("THE COIN"):
            text = "PASS"
        else:
            text = explorer(request)
        said[request.messages] = f"ALOUD 12 or 13\n{text}" if condition == "reasoning" else text
        return Say(said[request.messages], reasoning="SECRET 9")

    server.answer = answer
    log = TASKS[condition].run(server, api, seeds=105)
    texts = load_setup("stirring", condition).texts
    assert LABYRINTH.reasons(log) == [None]

    shapes = set()
    for before, request in zip([None, *server.requests], server.requests, strict=False):
        system, (role, turn), *rest = request.messages
        assert (system, role) == (("system", texts.system), "user")
        assert [line for line in turn.splitlines() if line in HEADINGS] == HEADINGS
        assert turn.endswith(texts.closing)
        if rest:
            assert request.messages[:-1] == (*before.messages, ("assistant", said[before.messages]))
        listed = len(re.findall(r"(?m)^\d+\. ", turn.partition(HEADINGS[-1])[2]))
        kinds = ["coin" if text.startswith("THE COIN\n") else text for text in request.asked[1:]]
        shapes.add(
            tuple(kind.replace(texts.correction_for(listed), "correction") for kind in kinds)
        )
        assert not any(map(request.body.get, ("tools", "previous_response_id", "metadata")))
        assert "SECRET" not in json.dumps(request.body)
        assert "ALOUD" not in turn
    assert shapes - {("coin", "coin"), ("correction", "coin", "coin")} == {
        (),
        ("correction",),
        ("coin",),
        ("correction", "coin"),
    }

    record = LABYRINTH_SPEC.record_in(log.samples[0].store)
    assert [request.messages for request in server.requests] == [
        tuple((message.role, message.text) for message in record.request(d, e))
        for d, decision in enumerate(record.decisions)
        for e in range(len(decision.exchanges))
    ]
    assert record.decisions[0].exchanges[0].reply.reasoning == "SECRET 9"


def test_model_options_reach_the_server(server):
    LABYRINTH.run(server, seeds=1, temperature=0.25, max_tokens=77)
    sent = {
        (request.body["temperature"], request.body["max_tokens"]) for request in server.requests
    }
    assert sent == {(0.25, 77)}
