import subprocess
from pathlib import Path

import pytest
from inspect_ai.model import ModelAPI, ModelOutput, ModelUsage, modelapi
from programs import inform_library, require, unavailable

from wtd_eval.adventure.storyfile import BUNDLED

FIXTURES = Path(__file__).parents[1] / "fixtures" / "fiction"


@pytest.fixture(scope="session")
def frotz():
    return require("dfrotz", apt=["frotz"])


@pytest.fixture(scope="session")
def inform():
    """Compiles an Inform 6 source into a story file."""
    compiler = require("inform6", "inform", apt=["inform6-compiler", "inform6-library"])

    def compile_story(source, story, version=5):
        library = inform_library()
        if 'Include "Parser"' in source.read_text() and not library:
            unavailable("The Inform library is missing: apt-get install inform6-library")
        options = [f"-v{version}", "-~S", f"+include_path={library or source.parent}"]
        subprocess.run([compiler, *options, source, story], check=True, capture_output=True)
        return story

    return compile_story


@pytest.fixture(scope="session")
def awkward(frotz, inform, tmp_path_factory):
    return inform(FIXTURES / "awkward.inf", tmp_path_factory.mktemp("story") / "awkward.z5")


@pytest.fixture(scope="session")
def walkthrough():
    return BUNDLED.with_name("walkthrough.txt").read_text().splitlines()


class Puppet:
    """The model `fiction_puppet/m`. `answer` maps a request's messages to a text or an output."""

    def __init__(self):
        self.requests = []

    def recite(self, replies):
        replies = iter(replies)
        self.answer = lambda messages: next(replies)

    def follow(self, commands):
        """Play these commands, knowing its place in them from the scratchpad alone."""

        def answer(messages):
            _, found, rest = messages[0].text.rpartition("Steps taken: ")
            step = int(rest.split()[0]) if found else 0
            return f"Steps taken: {step + 1}\r\nCafé ☕\r\nCOMMAND: {commands[step]}"

        self.answer = answer


@modelapi(name="fiction_puppet")
class PuppetAPI(ModelAPI):
    async def generate(self, input, tools, tool_choice, config):
        Puppet.current.requests.append([(message.role, message.text) for message in input])
        output = Puppet.current.answer(input)
        if isinstance(output, str):
            output = ModelOutput.from_content("m", output)
        output.usage = ModelUsage(input_tokens=100, output_tokens=10, total_tokens=110)
        return output


@pytest.fixture
def puppet(frotz):
    Puppet.current = Puppet()
    return Puppet.current
