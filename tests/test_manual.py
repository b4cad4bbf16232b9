"""The README and the pages that have no test of their own."""

import ast
import inspect
import json
import re
import shlex
import textwrap

import pytest

import silo_mcp
from tests.support import ROOT, silo

README = (ROOT / "README.md").read_text(encoding="utf-8")
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("worlds/*/README.md")]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_readme_shows_a_real_verdict():
    with silo_mcp.open_run("crm", "TASK-002", store=False) as run:
        run.call_tool("list_users")
        deals = run.call_tool("list_opportunities", {"ownerId": "USR-004", "status": "open"}).output["results"]
        run.call_tool("reassign_opportunity", {"opportunityId": deals[0]["id"], "newOwnerId": "USR-003"})
    assert f"```text\n{run.summary()}\n```" in README


def test_the_readme_counts_the_worlds_rightly(tmp_path):
    for world in json.loads(silo("env", "list", "--json", cwd=tmp_path).stdout):
        assert f"(worlds/{world['name']}/README.md) | {world['tools']} | {world['tasks']} |" in README


def test_the_commands_of_the_serving_page_run(tmp_path):
    [block] = re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / "serving.md").read_text(encoding="utf-8"), re.DOTALL)
    for line in block.splitlines():
        assert silo(*shlex.split(line)[1:], cwd=tmp_path).stdout


def test_every_public_class_and_function_has_a_docstring():
    """The source is read, because a dataclass or a named tuple makes up a `__doc__` of its own."""
    public = {name: getattr(silo_mcp, name) for name in silo_mcp.__all__}
    defined = {name: one for name, one in public.items() if inspect.isclass(one) or inspect.isfunction(one)}
    assert {"World", "Result", "page"} <= defined.keys()
    sources = {name: ast.parse(textwrap.dedent(inspect.getsource(one))).body[0] for name, one in defined.items()}
    assert [name for name, source in sources.items() if not ast.get_docstring(source)] == []
