"""The solver that plays an adventure, and keeps its record."""

from functools import partial

from anyio.to_thread import run_sync
from inspect_ai.log import transcript
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import LimitExceededError


@solver
def scratchpad_player(
    story: str | None = None,
    turns: int = 100,
    prompt: str = "guided",
    achievements: str | None = None,
    hints: str | dict[int, str] | None = None,
) -> Solver:
    """Play one fresh prompt a turn. A sample's id is the seed; the arguments are `adventure`'s."""
    from wtd_eval.fiction.driver import Driver
    from wtd_eval.fiction.frotz import StoryError
    from wtd_eval.fiction.plan import load_plan
    from wtd_eval.fiction.record import STORE_KEY, Record
    from wtd_eval.solvers.asking import ContextOverflow, ask

    plan = load_plan(story, turns, prompt, achievements, hints)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        seed = int(state.sample_id)
        driver, opening = await run_sync(Driver.start, plan.story, plan.achievements, seed)
        record = Record(setup=plan.setup, seed=seed, opening=opening)
        # The store holds the object itself, so it is current whenever the run is stopped.
        state.store.set(STORE_KEY, record)
        try:
            while not record.ending:
                number = len(record.turns) + 1
                for hint in (thoughts := plan.hints_for(number)):
                    transcript().info({"turn": number, "hint": hint}, source="adventure")
                turn = await driver.play_turn(
                    partial(ask, state, generate), plan.template, thoughts
                )
                record.turns.append(turn)
                record.ending = driver.position.ending or (
                    "out_of_turns" if number == turns else None
                )
                outcome = turn.scene.model_dump(exclude_defaults=True) if turn.scene else {}
                transcript().info(
                    {"turn": number, "command": turn.command, **outcome}, source="adventure"
                )
        except ContextOverflow:
            record.unfinished = "context overflow"
        except StoryError:
            record.unfinished = "story error"
            raise
        except LimitExceededError as limit:
            record.unfinished = f"{limit.type} limit"
            raise
        except Exception:
            record.unfinished = "error"
            raise
        return state

    return solve
