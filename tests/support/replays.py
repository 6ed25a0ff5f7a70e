"""Logs with a little of everything in them, for the tests of the replay."""

from inspect_ai import eval
from inspect_ai.model import (
    ChatMessageAssistant,
    ChatMessageUser,
    ContentReasoning,
    ContentText,
    ModelOutput,
    ModelUsage,
    get_model,
)

from wtd_eval.labyrinth.players import player_named
from wtd_eval.labyrinth.players.by_text import reply_from

HOSTILE = "</script><img src=x onerror=\"document.title='run'\"><!-- <b>\x1b[31m\u202e &amp;"


def logged(folder, task, answer, **options):
    """A log of a model that replies with `answer(messages)`: a text or an output."""

    def generate(messages, *_):
        output = answer(messages)
        output = ModelOutput.from_content("m", output) if isinstance(output, str) else output
        output.usage = output.usage or ModelUsage()
        return output

    model = get_model("mockllm/m", custom_outputs=generate, memoize=False)
    options = {"log_realtime": False, "display": "none", **options}
    (log,) = eval(f"wtd_eval/{task}", model=model, log_dir=str(folder), **options)
    return log


def explorer(messages):
    asked = [message.text for message in messages if isinstance(message, ChatMessageUser)]
    return reply_from(player_named("explorer"), asked)


def on_turn(number, messages):
    return f"\nTurn {number} / " in messages[1].text


def eventful(messages):
    """The explorer, with reasoning on turn 1 and a hostile reply to correct on turn 2."""
    if on_turn(2, messages) and len(messages) == 2:
        return f"<think>Hm.</think>{HOSTILE}"
    if not on_turn(1, messages):
        return explorer(messages)
    blocks = [
        ContentReasoning(reasoning=f"I wonder {HOSTILE}"),
        ContentText(text=explorer(messages)),
    ]
    output = ModelOutput.from_message(ChatMessageAssistant(content=blocks))
    output.usage = ModelUsage(reasoning_tokens=1234)
    return output


def wayward(messages):
    """The explorer until turn 4, when it stops to search. On turn 6 its context overflows."""
    if on_turn(6, messages):
        return ModelOutput.from_content("m", "too long", stop_reason="model_length")
    if on_turn(4, messages) and len(messages) == 2:
        listed = messages[1].text.rpartition("WHAT YOU CAN DO")[2].splitlines()
        return next((line for line in listed if "Search the room" in line), explorer(messages))
    return explorer(messages)


def requests_of(sample):
    """Each request as Inspect logged it. A message's blocks join with nothing between."""

    def text(content):
        return content if isinstance(content, str) else "".join(block.text for block in content)

    events = [event for event in sample.events if event.event == "model"]
    return [[[message.role, text(message.content)] for message in event.input] for event in events]
