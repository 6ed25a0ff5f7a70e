import re

import pytest
from paths import ROOT

from wtd_eval.labyrinth.game import Ending

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_engines_example_plays_to_an_ending():
    example = re.search(r"(?s)```python\n(.*?)```", (ROOT / "docs/api.md").read_text("utf-8"))[1]
    exec(example, names := {})
    assert names["state"].ending in Ending


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), anchor


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\]\(docs/(\w+\.md)\) \|", PAGES[0].read_text("utf-8")))
    assert listed == {page.name for page in PAGES[1:]}
