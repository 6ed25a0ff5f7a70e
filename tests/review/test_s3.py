"""Shards of an eval that log to one bucket, on an S3 server of the test's own."""

import json
import os
from urllib.request import Request, urlopen

import pytest
from click.testing import CliRunner
from inspect_ai import eval
from moto.server import ThreadedMotoServer

from wtd_eval.cli import main
from wtd_eval.tasks import stirring

pytestmark = pytest.mark.slow

LOGS = "s3://team/logs"


@pytest.fixture(scope="module")
def shards():
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    settings = {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.get_host_and_port()[1]}",
        "AWS_ACCESS_KEY_ID": "dummy",
        "AWS_SECRET_ACCESS_KEY": "dummy",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    }
    with pytest.MonkeyPatch.context() as patch:
        # No setting of the developer's may lead a client to another server.
        for name in [it for it in os.environ if it.startswith("AWS_") or "proxy" in it.lower()]:
            patch.delenv(name)
        for name, value in settings.items():
            patch.setenv(name, value)
        for made in ("team", "team/other/cut.eval"):
            request = Request(f"{settings['AWS_ENDPOINT_URL']}/{made}", method="PUT")
            urlopen(request, timeout=60).close()
        yield [
            eval(stirring(seeds=seeds, turns=2), "wtd/random", log_dir=LOGS, display="none")[0]
            for seeds in ("1-2", "3-5")
        ]
    server.stop()


def wtd(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_the_shards_make_one_row(shards):
    # A log that is named, and found in the folder too, counts once.
    result = wtd("report", f"{LOGS}/", shards[0].location, "--json", "--references=none")
    report = json.loads(result.stdout)
    (row,) = report["groups"][0]["standings"]
    assert (row["model"], row["runs"], row["seeds"]) == ("wtd/random", 5, 5)
    assert sorted(report["logs"]) == sorted(log.location for log in shards)


def test_a_shard_is_replayed(shards, tmp_path):
    assert wtd("replay", shards[0].location, "-o", tmp_path / "page.html").exit_code == 0
    assert "wtd/random" in (tmp_path / "page.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("location", "complaint"),
    [
        ("s3://team/nothing", "holds no log"),
        ("s3://no-such-bucket/logs", "does not exist"),
        ("s3://team/logs/gone.eval", "there is no such file"),
        ("s3://team/other/cut.eval", "cannot be read"),
        ("nosuch://team/logs", "cannot be read"),
    ],
)
def test_a_bad_location_is_named(shards, location, complaint):
    result = wtd("report", location)
    assert result.exit_code == 1
    assert f"{location} " in result.stderr
    assert complaint in result.stderr
