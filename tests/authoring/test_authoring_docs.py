import re

from silo_mcp import public
from silo_mcp.world.blueprint import Options
from tests.authoring.pages import follow, text_of
from tests.support import ROOT


def test_the_tutorial_ends_in_a_valid_world_of_under_50_lines(tmp_path):
    *_, validation, run = follow("tutorial.md", tmp_path)
    assert validation.startswith("OK library")
    assert "PASS" in run
    sources = [path.read_text(encoding="utf-8") for path in tmp_path.rglob("*.py")]
    assert len(sources) >= 2
    assert sum(len(source.splitlines()) for source in sources) < 50


def test_the_import_example(tmp_path):
    assert "2 added" in "".join(follow("importing-data.md", tmp_path))


def test_the_mirroring_examples(tmp_path):
    assert follow("mirroring.md", tmp_path, "Start from the tools")
    assert follow("mirroring.md", tmp_path, "Start from the data")


def test_the_manual_has_every_public_name_and_option():
    manual = "".join(text_of(page.name) for page in (ROOT / "docs").glob("*.md"))
    mentioned = {
        word for code in re.findall(r"```.*?```|`.*?`", manual, re.DOTALL) for word in re.findall(r"\w+", code)
    }
    assert {*public.__all__, *Options.__annotations__} - mentioned == set()
