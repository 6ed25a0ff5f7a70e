"""`wtd serve`, with the SDK's own client."""

import json
import os
import signal
import sys
from contextlib import closing
from pathlib import Path

import anyio
import psutil
import pytest
from click.testing import CliRunner
from inspect_ai.log import read_eval_log
from mcp import Client, StdioServerParameters
from programs import require

from wtd_eval.adventure.spec import ADVENTURE
from wtd_eval.cli import main
from wtd_eval.labyrinth.spec import LABYRINTH
from wtd_eval.mcp_server import Games, server_of
from wtd_eval.saves.folder import Overtaken, SaveFolder

SEED = 987654321
OPTIONS = {"seeds": f"{SEED}-{SEED + 1}", "turns": 4}
ARGUMENTS = ["serve", "stirring", "--name", "My Agent", "--log-dir", "logs"]
ARGUMENTS += [word for name, value in OPTIONS.items() for word in ("-T", f"{name}={value}")]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


def games(game=LABYRINTH, task="stirring", options=OPTIONS):
    (setup, samples), _ = game.batch_of(task, options)
    folder = SaveFolder(
        path=Path("logs"),
        provider="mcp",
        name="my-agent",
        game=game,
        task=task,
        task_args=options,
        options={"setup": setup.digest},
    )
    return closing(Games(folder, samples))


def samples():
    return [read_eval_log(path).samples[0] for path in sorted(Path("logs").glob("*.eval"))]


def wtd(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


@pytest.mark.slow
def test_a_real_client_plays_through_a_kill_and_the_agent_is_in_the_report():
    record = LABYRINTH.demonstration(LABYRINTH.setup_of("stirring", {"turns": 4}), "explorer", SEED)
    first, *rest = (each.reply.text for each in LABYRINTH.dialogue(record).requests)
    command = ["-c", "from wtd_eval.cli import main; main()", *ARGUMENTS]
    server = StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ))
    told = []

    async def call(client, tool, **arguments):
        told.append((await client.call_tool(tool, arguments)).content[0].text)
        return told[-1]

    async def play():
        async with Client(server) as client:
            tools = (await client.list_tools()).tools
            assert [tool.name for tool in tools] == ["new_game", "act", "look"]
            assert "Call new_game" in await call(client, "act", choice="1")
            assert "HOW TO PLAY" in await call(client, "new_game")
            await call(client, "act", choice=int(first))
            before = await call(client, "look")
            (child,) = (it for it in psutil.Process().children() if "serve" in it.cmdline())
            child.send_signal(signal.SIGKILL)
        async with Client(server) as client:
            assert (await call(client, "new_game")).endswith(before)
            for choice in rest:
                await call(client, "act", choice=choice)
            assert told[-1].endswith("The game is over. Call new_game for the next.")
            assert "HOW TO PLAY" not in await call(client, "new_game")
            await call(client, "act", choice="Hmm.")
            assert "No game is left" in await call(client, "act", choice="Hmm.")
            assert await call(client, "new_game") == "No game is left to play."

    anyio.run(play)
    assert not any(str(SEED)[:6] in text for text in told)
    played = {sample.id: LABYRINTH.record_in(sample.store) for sample in samples()}
    assert played[SEED] == record
    assert played[SEED + 1].milestones.ending == "bad_reply"
    assert not list(Path("logs").glob("*.save"))
    (group,) = json.loads(wtd("report", "logs", "--json", "--references=none").stdout)["groups"]
    assert [(row["name"], row["runs"]) for row in group["standings"]] == [("my-agent", 2)]


def test_two_servers_with_one_name_cannot_undo_each_other():
    with games() as one, games() as two:
        assert one.new_game() == two.new_game()
        one.call("1")
        with pytest.raises(Overtaken):
            two.call("2")
        two.close()
        assert two.new_game().endswith(one.call(None))


def test_new_game_never_deals_a_game_again():
    with games() as served:
        served.new_game()
        served.call("1")
        assert "HOW TO PLAY" in (again := served.new_game())
        assert "Turn 2 / 4" in again


def test_a_failure_tells_the_agent_no_seed(caplog):
    async def new_game(server):
        async with Client(server) as client:
            return await client.call_tool("new_game")

    with games() as served:
        served.new_game()
    (save,) = Path("logs").glob("*.save")
    save.write_text("{")
    with games() as served:
        result = anyio.run(new_game, server_of(served))
    assert result.is_error
    assert str(SEED) not in result.content[0].text
    assert (f"{save} is damaged" in caplog.text, save.read_text()) == (True, "{")


@pytest.mark.slow
def test_a_game_that_was_left_open_can_be_logged_as_a_loss():
    with games() as served:
        served.new_game()
        served.call("1")
    assert "logged: 1" in wtd(*ARGUMENTS, "--abandon").stdout
    (sample,) = samples()
    assert (sample.id, sample.scores["outcome"].metadata["ending"]) == (SEED, "abandoned")


@pytest.mark.slow
def test_an_adventure_is_resumed_and_logged():
    require("dfrotz", apt=["frotz"])
    with games(ADVENTURE, "adventure", {"turns": 2}) as served:
        served.new_game()
        said = served.call("inventory")
    with games(ADVENTURE, "adventure", {"turns": 2}) as served:
        assert served.new_game().endswith(f"> inventory\n\n{said}")
        served.call("wait")
    record = ADVENTURE.record_in(samples()[0].store)
    assert [turn.command for turn in record.turns] == ["inventory", "wait"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["puzzles"], "no play by tools"),
        (["-T", "chat=true"], "mean nothing"),
        (["chess"], "no task"),
    ],
)
def test_what_cannot_be_served_is_refused_at_the_start(arguments, complaint):
    assert complaint in wtd("serve", "--name", "a", *arguments).stderr
