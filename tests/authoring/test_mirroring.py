import json
import shutil
from typing import Annotated, Literal

import fastmcp
import pytest
from mcp import Client, StdioServerParameters
from pydantic import BaseModel, Field

from silo_mcp import World, tool
from silo_mcp.authoring.new_world import from_template, place_for
from silo_mcp.authoring.tool_import import import_tools
from silo_mcp.authoring.validation.validate import validate
from silo_mcp.errors import UsageError
from silo_mcp.project.environment import Environment
from silo_mcp.project.locate import locate
from silo_mcp.world.tools import Tool
from tests.support import ROOT, SILO, read_json, silo


class Line(BaseModel):
    sku: str
    unitCount: int = Field(1, ge=1)
    parts: list["Line"] = []


def original_server():
    server = fastmcp.FastMCP("orders")

    @server.tool(name="orders.create")
    def create(
        customerId: str,
        lines: list[Line],
        sender: Annotated[str, Field(alias="from", description="Who is ordering. " * 12)],
        speed: Literal["post", "courier"] = "post",
        note: str | None = None,
    ) -> str:
        """Place an order.

        It's "final" \\ once {placed}.
        """

    @server.tool(title="Open orders", annotations={"readOnlyHint": True})
    def list_open(limit: Annotated[int, Field(ge=1, le=50)] = 10) -> list[str]:
        """List open orders — newest first."""

    @server.tool
    def ping() -> str: ...

    return server


def served(env, project):
    arguments = ["serve", "--env", env, "--no-task-tools", "--task", "TASK-001", "--project", str(project)]
    return Client(
        StdioServerParameters(command=SILO[0], args=[*SILO[1:], *arguments, "--runs-dir", str(project / "r")])
    )


@pytest.mark.anyio
async def test_an_imported_world_lists_the_tools_of_the_original(tmp_path):
    async with fastmcp.Client(original_server()) as client:
        reply = await client.list_tools_mcp()
    (tmp_path / "reply.json").write_text(reply.model_dump_json(), encoding="utf-8")
    silo("init", "orders", "--template", "empty", cwd=tmp_path)
    silo("tool", "import", "reply.json", "--env", "orders", cwd=tmp_path)
    silo("task", "add", "first", "--env", "orders", cwd=tmp_path)
    async with served("orders", tmp_path) as client:
        tools = (await client.list_tools()).tools
        unwritten = await client.call_tool("ping", {})
    assert len(tools) == 3
    assert [tool.model_dump() for tool in tools] == [tool.model_dump() for tool in reply.tools]
    assert [tool.name for tool in tools] == ["orders.create", "list_open", "ping"]
    assert tools[1].output_schema and tools[1].title and tools[0].annotations is None
    assert unwritten.is_error
    assert read_json(tmp_path / "worlds" / "orders" / "tools.json") == read_json(tmp_path / "reply.json")


def imported(project, *tools, template="empty"):
    if not (project / "worlds").exists():
        from_template(place_for("mirror", project), template)
    (project / "reply.json").write_text(json.dumps({"tools": tools}), encoding="utf-8")
    return import_tools(reloaded(project), project / "reply.json")


def reloaded(project):
    return Environment(locate("mirror", project))


def tool_with(properties, name="send", **schema):
    return {"name": name, "description": "Send.", "inputSchema": {"type": "object", "properties": properties} | schema}


@pytest.mark.parametrize("template", ["empty", "blank"])
def test_any_parameter_name_reaches_the_function(tmp_path, template):
    names = ["from", "userId", "user_id", "x-trace id", "2fa", "world", "list", "$filter", "名前"]
    done = imported(
        tmp_path, tool_with({name: {"type": "string"} for name in names}, required=names), template=template
    )
    file = done.created["send"]
    body = "return [value for value in locals().values() if isinstance(value, str)]  #"
    file.write_text(file.read_text(encoding="utf-8").replace("raise NotImplementedError", body), encoding="utf-8")
    assert reloaded(tmp_path).world().call("send", {name: name for name in names}).output == names


@pytest.mark.parametrize(
    ("schema", "right", "wrong"),
    [
        ({"type": "integer", "minimum": 1}, 1, 0),
        ({"type": ["string", "null"], "pattern": "^#W"}, None, "W1"),
        ({"type": "string", "pattern": "^(?!x)"}, "a", 1),
        ({"enum": ["a", 2]}, 2, "b"),
        ({"oneOf": [{"type": "boolean"}, {"type": "array", "items": {"type": "number"}}]}, [1.5], ["a"]),
        ({"allOf": [{"$ref": "#/$defs/Node"}]}, {"class": "a", "next": {"class": "b"}}, {"next": {}}),
        ({"type": "object", "additionalProperties": {"type": "integer"}}, {"Any key": 1}, {"a": "b"}),
        ({"type": "object", "properties": {"a": True}, "additionalProperties": True}, {"b": 1}, 1),
    ],
)
def test_a_parameter_is_typed_by_its_schema_and_an_unwritten_body_raises(tmp_path, schema, right, wrong):
    node = {"properties": {"class": {"type": "string"}, "next": {"$ref": "#/$defs/Node"}}, "required": ["class"]}
    imported(tmp_path, tool_with({"value": schema}, required=["value"], **{"$defs": {"Node": node}}))
    world = reloaded(tmp_path).world()
    assert "send.py" in world.call("send", {"value": right}).crash.file
    assert world.call("send", {"value": wrong}).code == "invalid_input"


def test_tool_names_stay_inside_the_world_and_apart(tmp_path):
    names = ["../../up", "get-user", "get_user", "getUser", "test_it", "import", "con", "tool", "工具"]
    done = imported(tmp_path, *(tool_with({}, name) for name in names))
    assert {file.parent for file in done.created.values()} == {tmp_path.resolve() / "worlds" / "mirror" / "tools"}
    assert sorted(reloaded(tmp_path).tools) == sorted(names)


def test_importing_again_adds_tools_keeps_code_and_validate_reports_the_drift(tmp_path):
    file = imported(tmp_path, tool_with({"to": {"type": "string"}}), tool_with({}, "old")).created["send"]
    code = file.read_bytes()
    done = imported(tmp_path, tool_with({"to": {"type": "integer"}}), tool_with({}, "new"))
    assert (list(done.created), done.kept, done.unlisted) == (["new"], ["send"], ["old"])
    assert file.read_bytes() == code
    findings = silo("env", "validate", "--no-types", "--env", "mirror", cwd=tmp_path, status=1).stdout
    assert "drift" in findings
    assert "send" in findings


def test_a_broken_schema_imports_nothing(tmp_path):
    with pytest.raises(UsageError, match="inputSchema of bad is not a JSON Schema"):
        imported(tmp_path, tool_with({}), tool_with(["a"], "bad"))
    assert [path.name for path in (tmp_path / "worlds" / "mirror").glob("[!_]*")] == ["model.py"]


@pytest.mark.anyio
async def test_the_documented_world_looks_like_its_server(tmp_path):
    shutil.copytree(ROOT / "examples/project/worlds/acme", tmp_path / "worlds/acme")
    silo("task", "add", "first_order", "--env", "acme", cwd=tmp_path)
    async with served("acme", tmp_path) as client:
        assert (client.server_info.name, client.instructions) == ("acme-orders", "Order ids start with #W.")
        assert {tool.name for tool in (await client.list_tools()).tools} == {"findOrders", "place_order"}

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            return result.is_error, result.content[0].text

        options = {"Frame colour ": " red"}
        assert await call("place_order", user_id="00000048", options=options) == (False, "Placed #W2611347")
        assert await call("place_order", user_id="00000048", options={}) == (False, "Placed #W2611354")
        is_error, text = await call("findOrders", **{"for": "00000048"})
        assert not is_error
        assert json.loads(text)[1] == {"order_id": "#W2611347", "user_id": "00000048", "options": options}
        assert await call("findOrders", **{"for": "48"}) == (True, "Error: user not found")
        assert (await call("findOrders"))[1].startswith("Error: for is required.")


def with_body(file, body):
    code = file.read_text(encoding="utf-8").replace("raise NotImplementedError", f"{body}  #")
    file.write_text(f"from silo_mcp import Reply\n{code}", encoding="utf-8")


def findings_of(project, prefix):
    return [one for one in validate("mirror", project, [0], types=False).findings if one.rule.startswith(prefix)]


ITEM = {"type": "object", "properties": {"weight": {"type": "number"}}, "required": ["weight"]}
ORDER = {
    "count": {"type": "number"},
    "items": {"type": "array", "items": ITEM},
    "note": {"type": ["string", "null"], "default": "none"},
    "even": {"type": "integer", "multipleOf": 2},
    "code": {"type": "string", "pattern": "^(?!x)"},
    "word": {"type": "string", "pattern": r"^\p{L}+$"},
}


@pytest.fixture(scope="module")
def echo(tmp_path_factory):
    project = tmp_path_factory.mktemp("echo")
    closed = tool_with(ORDER, "closed", additionalProperties=False)
    for file in imported(project, tool_with(ORDER), closed).created.values():
        with_body(file, "return [count, items, note]")
    return reloaded(project).world()


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ({"count": 2, "unknown": 1}, '[2,null,"none"]'),
        ({"count": 2.5, "note": None, "even": 4.0, "word": "é"}, "[2.5,null,null]"),
        ({"items": [{"weight": 2, "unknown": 1}]}, '[null,[{"weight":2}],"none"]'),
    ],
)
def test_what_the_published_schema_permits_arrives_as_it_was_sent(echo, arguments, text):
    assert echo.call("send", arguments).text == text


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"count": "1"}, "count: '1' is not of type 'number'."),
        ({"count": None}, "count: None is not of type 'number'."),
        ({"count": True}, "count: True is not of type 'number'."),
        ({"items": '[{"weight": 1}]'}, "is not of type 'array'."),
        ({"items": [{}]}, "items.0.weight is required."),
        ({"even": 3}, "even: 3 is not a multiple of 2."),
        ({"code": "xy"}, "code: 'xy' does not match"),
        ({"unknown": 1}, "'unknown' was unexpected"),
    ],
)
def test_what_the_published_schema_forbids_is_refused(echo, arguments, words):
    outcome = echo.call("closed", arguments)
    assert outcome.code == "invalid_input"
    assert words in outcome.output["message"]


def test_a_hand_written_signature_neither_refuses_nor_changes_what_the_schema_permits():
    class Shop(World):
        def error_output(self, error):
            return [error.tool, [(one.path, one.keyword, one.schema, one.value) for one in error.violations]]

    @tool(input_schema=tool_with(ORDER, required=["count"])["inputSchema"])
    def send(shop: Shop, count: float, note: str = "none", **others):
        return [count, note, others]

    world = Shop.seeded({}, {"send": Tool(send, Shop.blueprint)})
    assert world.call("send", {"count": 2, "note": None, "x": 1, "shop": 2}).text == '[2,"none",{"x":1}]'
    assert world.call("send", {}).output == ["send", [[["count"], "required", {"type": "number"}, None]]]


@pytest.mark.anyio
async def test_a_reply_sets_its_parts_separately_and_the_trace_keeps_them(tmp_path):
    image = {"type": "image", "data": "eA==", "mimeType": "image/png"}
    files = imported(tmp_path, tool_with({}), tool_with({}, "plain"), tool_with({}, "bad")).created
    with_body(files["send"], f'return Reply("Sent.", {{"sent": 1}}, [{image}])')
    with_body(files["plain"], "return Reply('{}')")
    with_body(files["bad"], "return Reply(blocks=[{'type': 'image'}])")
    silo("task", "add", "first", "--env", "mirror", cwd=tmp_path)
    async with served("mirror", tmp_path) as client:
        full, plain, bad = [await client.call_tool(name, {}) for name in ("send", "plain", "bad")]
    sent = {"content": [{"type": "text", "text": "Sent."}, image], "structuredContent": {"sent": 1}}
    assert full.model_dump(by_alias=True, exclude_none=True, include={"content", "structured_content"}) == sent
    assert (plain.content[0].text, plain.structured_content, bad.is_error) == ("{}", None, True)
    events = [json.loads(line) for line in next(tmp_path.glob("r/*/trace.jsonl")).read_bytes().splitlines()]
    result = next(event for event in events if event["type"] == "tool_result")
    assert (result["output"], result["reply"]) == ({"sent": 1}, sent)


def test_unwritten_tools_are_one_finding_and_a_result_must_fit_its_output_schema(tmp_path):
    typed = tool_with({}, "typed") | {"outputSchema": {"type": "object", "required": ["id"]}}
    files = imported(tmp_path, tool_with({}, "a"), tool_with({}, "b"), typed).created
    with_body(files["typed"], "return {}")
    (tmp_path / "tasks" / "mirror").mkdir(parents=True, exist_ok=True)
    rows = [json.dumps({"id": name, "prompt": "Go.", "gold": [{"tool": name}]}) for name in "ab"]
    (tmp_path / "tasks" / "mirror" / "cases.jsonl").write_text("\n".join(rows), encoding="utf-8")
    assert [one.message for one in findings_of(tmp_path, "")] == [
        "2 of 3 tools have no body yet: a, b.",
        "A result of typed breaks its outputSchema. id is required.",
    ]


def test_a_changed_title_or_annotation_is_drift_and_a_new_order_is_followed(tmp_path):
    send = tool_with({}) | {"title": "Send", "annotations": {"destructiveHint": True}}
    imported(tmp_path, send, tool_with({}, "undo"))
    assert not findings_of(tmp_path, "mirror")
    imported(tmp_path, tool_with({}, "undo"), send | {"title": "Post", "annotations": {"destructiveHint": False}})
    assert list(reloaded(tmp_path).tools) == ["undo", "send"]
    [drift] = findings_of(tmp_path, "mirror")
    assert "title is Send, but Post in tools.json; annotations.destructiveHint is true" in drift.message


def test_a_pattern_that_python_cannot_read_does_not_stop_validation(tmp_path):
    with_body(imported(tmp_path, tool_with(ORDER)).created["send"], "return 1")
    row = {"id": "A", "prompt": "Go.", "expectsNoChange": True, "gold": [{"tool": "send", "arguments": {"word": "é"}}]}
    (tmp_path / "tasks" / "mirror").mkdir(parents=True, exist_ok=True)
    (tmp_path / "tasks" / "mirror" / "cases.jsonl").write_text(json.dumps(row), encoding="utf-8")
    assert [one.message for one in findings_of(tmp_path, "")] == []
