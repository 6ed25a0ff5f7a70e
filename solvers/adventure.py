"""Plays a sample's adventure, one fresh prompt a turn."""

from functools import partial
from hashlib import sha256

from anyio.to_thread import run_sync
from inspect_ai.log import transcript
from inspect_ai.model import ChatMessage
from inspect_ai.solver import TaskState

from wtd_eval.adventure.driver import Driver
from wtd_eval.adventure.frotz import StoryError
from wtd_eval.adventure.plan import Plan
from wtd_eval.adventure.prompts import Template
from wtd_eval.adventure.record import STORE_KEY, Record
from wtd_eval.core.reply import Reply
from wtd_eval.solvers.asking import Answer, ask, user_message
from wtd_eval.solvers.faults import noting_faults

# A sample names its plan, so that the solver can be swapped without being told the task's options,
# and no file is read again while the batch runs.
_PLANS: dict[str, Plan] = {}


def sample_metadata(plan: Plan) -> dict[str, str]:
    """What a sample carries to be played by this plan."""
    key = sha256(plan.setup.model_dump_json().encode()).hexdigest()
    _PLANS[key] = plan
    return {"story": plan.story.name, "setup_hash": key}


async def play_adventure(state: TaskState, answer: Answer) -> None:
    plan, seed = _PLANS[state.metadata["setup_hash"]], int(state.sample_id)
    driver, opening = await run_sync(Driver.start, plan.story, plan.achievements, seed)
    record = Record(setup=plan.setup, seed=seed, opening=opening)
    # The store holds the object itself, so it is current whenever the run is stopped.
    state.store.set(STORE_KEY, record)
    try:
        with noting_faults(partial(setattr, record, "unfinished")):
            while not record.ending:
                await _play_turn(driver, plan, record, state, answer)
    except StoryError:
        record.unfinished = "story error"
        raise


async def _play_turn(
    driver: Driver, plan: Plan, record: Record, state: TaskState, answer: Answer
) -> None:
    number = len(record.turns) + 1

    async def ask_model(messages: list[ChatMessage]) -> Reply:
        prompt = user_message(_parts(messages[0].text, plan.template), state.model)
        return await ask(state, answer, number, [prompt, *messages[1:]])

    for hint in (thoughts := plan.hints_for(number)):
        transcript().info({"turn": number, "hint": hint}, source="adventure")
    turn = await driver.play_turn(ask_model, plan.template, thoughts)
    record.turns.append(turn)
    last = number == plan.setup.turns
    record.ending = driver.position.ending or ("out_of_turns" if last else None)
    outcome = turn.scene.model_dump(exclude_defaults=True) if turn.scene else {}
    transcript().info({"turn": number, "command": turn.command, **outcome}, source="adventure")


def _parts(request: str, template: Template) -> list[str]:
    """The opening that every turn shares, if the template has one, and the rest."""
    opening = template.text.partition("SUB_RESULT")[0].partition("SUB_SCRATCHPAD")[0]
    return [opening, request.removeprefix(opening)] if opening else [request]
