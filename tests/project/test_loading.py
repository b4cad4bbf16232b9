"""Worlds and tasks that import each other, in projects that share a process."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

from silo_mcp import list_tasks, load_world, open_run
from silo_mcp.authoring.new_world import from_template, place_for
from silo_mcp.errors import AuthorError, UsageError
from silo_mcp.project.dependencies import borrowed_by, files_to_send
from silo_mcp.project.locate import BUNDLED, locate
from silo_mcp.project.suite import Suite

DESK = Path(__file__).parent.parent / "projects" / "desk"

MODEL = '''
    from silo_mcp import Record, Table, World, tool
    from worlds.common import GREETING

    class Item(Record):
        name: str

    class Shop(World):
        """A shop."""
        items: Table[Item]

    @tool(read_only=True)
    def greet(shop: Shop) -> list[str]:
        """Greet."""
        import worlds.late
        from worlds.shop.sign import TEXT
        return [GREETING, TEXT, worlds.late.WORD]
'''
TASK = """
    from silo_mcp import Task
    from worlds.shop.model import Shop

    class Rest(Task[Shop]):
        id, title, prompt, expects_no_change = "REST", "Rest", "Do nothing.", True

        def verify(self, before, after, answer):
            yield from ()
"""


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(dedent(text), encoding="utf-8")
    return root


def shop(root, word="hello", **more):
    files = {
        "worlds/common.py": f"GREETING = '{word}'",
        "worlds/late.py": f"WORD = 'late {word}'",
        "worlds/shop/model.py": MODEL,
        "worlds/shop/sign.py": f"TEXT = '{word} sign'",
        "tasks/shop/rest.py": TASK,
    }
    return write(root, files | more)


def python(*arguments, cwd, path=None, status=0):
    environment = os.environ | ({"PYTHONPATH": str(path)} if path else {})
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr if status else done.stdout


def script(code, cwd, **options):
    return python("-c", dedent(code), cwd=cwd, **options).strip()


def test_each_project_gets_its_own_modules_at_load_time_and_at_call_time(tmp_path):
    load_world("crm")
    worlds = {word: load_world("shop", project=shop(tmp_path / word, word)) for word in ("hello", "ahoy")}
    for word, world in worlds.items():
        assert world.call("greet").output == [word, f"{word} sign", f"late {word}"]


def test_import_module_gives_the_projects_own_modules_from_any_folder(tmp_path, monkeypatch):
    tools = """
        import importlib.util
        from importlib import import_module
        from silo_mcp import World, tool

        @tool(read_only=True)
        def fetch(shop: World) -> list[str]:
            "Fetch."
            sign, late = importlib.import_module("worlds.shop.sign"), import_module(".late", "worlds")
            return [sign.TEXT, late.WORD, importlib.util.__name__, import_module("json").__name__]
    """
    ours, other = (shop(tmp_path / word, word, **{"worlds/shop/tools.py": tools}) for word in ("hello", "ahoy"))
    monkeypatch.chdir(other)
    fetched = load_world("shop", project=ours).call("fetch").output
    assert fetched == ["hello sign", "late hello", "importlib.util", "json"]


@pytest.mark.parametrize("line", ["from worlds.crm.model import Crm", "from ..crm.model import Crm"])
def test_a_world_extends_a_bundled_one_that_was_never_loaded(tmp_path, line):
    model = f"{line}\nfrom worlds.crm.tools.accounts import get_account\nclass Mine(Crm):\n    motto: str = 'Sell'"
    write(tmp_path, {"worlds/mine/model.py": model})
    code = """
        from silo_mcp import load_world
        mine = load_world("mine")
        print(mine.motto, len(mine.accounts), *mine._tools, isinstance(mine, type(load_world("crm"))))
    """
    assert script(code, tmp_path) == "Sell 0 get_account True"


def test_a_projects_world_shadows_the_bundled_one_only_in_that_project(tmp_path):
    mine = {"worlds/mine/model.py": "from worlds import crm\nimport worlds.crm.model\nclass Mine(crm.model.Crm): ..."}
    own = {"worlds/crm/model.py": "from silo_mcp import World\nclass Crm(World):\n    own: bool = True"}
    leftovers = {"worlds/crm/__pycache__/model.pyc": ""}
    assert load_world("mine", project=write(tmp_path / "a", mine | own)).own
    assert isinstance(load_world("mine", project=write(tmp_path / "b", mine | leftovers)), type(load_world("crm")))


def test_hidden_and_cache_folders_are_passed_over(tmp_path):
    stray = {
        f"{kind}/shop/{folder}/{name}": "not what it should be ("
        for kind in ("worlds", "tasks")
        for folder in (".ipynb_checkpoints", "__pycache__", "__MACOSX", "node_modules", "deep/.cache")
        for name in ("model-checkpoint.py", "rows.jsonl")
    }
    stray |= {"worlds/.ipynb_checkpoints/model.py": "", "worlds/shop/data/._items.json": ""}
    stray |= {"worlds/shop/env/pyvenv.cfg": "", "worlds/shop/env/lib/x.py": "("}
    plain, cluttered = Suite.load("shop", shop(tmp_path / "a")), Suite.load("shop", shop(tmp_path / "b", **stray))
    assert list(cluttered.tasks) == ["REST"]
    assert cluttered.environment.fingerprint == plain.environment.fingerprint
    assert cluttered.fingerprint("REST") == plain.fingerprint("REST")
    with pytest.raises(UsageError, match="no world called"):
        locate(".ipynb_checkpoints", tmp_path / "b")


def test_annotations_dataclasses_pickles_and_tracebacks_work(tmp_path):
    model = """\
        from __future__ import annotations
        import pickle
        from dataclasses import asdict, dataclass
        from typing import ClassVar, get_type_hints
        from silo_mcp import Model, Record, Table, World, tool

        class Box(Record):
            lid: Lid

        class Lid(Model):
            size: int

        @dataclass
        class Pair:
            most: ClassVar[int] = 2
            lid: Lid

        class Store(World):
            boxes: Table[Box]

        @tool
        def pack(store: Store, lid: Lid) -> Box:
            assert get_type_hints(Pair)["lid"] is Lid and list(asdict(Pair(lid))) == ["lid"]
            return pickle.loads(pickle.dumps(store.boxes.add(lid={"size": 6 // lid.size})))
    """
    write(tmp_path, {"worlds/store/model.py": model})
    store = load_world("store", project=tmp_path)
    assert store.call("pack", {"lid": {"size": 2}}).output == {"id": "BOX-001", "lid": {"size": 3}}
    crash = store.call("pack", {"lid": {"size": 0}}).crash
    assert "model.py:24: ZeroDivisionError" in str(crash) and "6 // lid.size" in crash.traceback


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("import worlds.nowhere", "No module named 'worlds.nowhere'"),
        ("from .nowhere import x", "No module named 'worlds.shop.nowhere'"),
        ("from worlds.crm.nowhere import x", "No module named 'worlds.crm.nowhere'"),
        ("from worlds.common import x", "cannot import name 'x' from 'worlds.common'"),
    ],
)
def test_a_bad_import_is_told_as_the_author_wrote_it(tmp_path, line, message):
    with pytest.raises(AuthorError, match=rf"sign.py:1: .*{message}"):
        load_world("shop", project=shop(tmp_path, **{"worlds/shop/sign.py": line}))


@pytest.mark.parametrize("first", ["", "import silo_mcp.api", "import silo_mcp; silo_mcp.load_world('shop')"])
def test_a_users_own_imports_give_the_classes_of_the_loaded_world(tmp_path, first):
    code = f"""
        {first}
        from worlds.shop.model import Item, Shop, greet
        from worlds.crm.model import Crm
        from silo_mcp import list_tasks, load_world
        world = load_world("shop")
        print(type(world) is Shop, world.table(Item).record is Item, isinstance(load_world("crm"), Crm))
        print(*greet(world), *list_tasks("shop"))
    """
    assert script(code, shop(tmp_path)).splitlines() == ["True True True", "hello hello sign late hello REST"]


def test_threads_that_start_together_share_one_load(tmp_path):
    code = """
        import threading
        from concurrent.futures import ThreadPoolExecutor
        from silo_mcp import list_tasks, open_run
        from silo_mcp.project.suite import Suite

        together = threading.Barrier(8)

        def play(number):
            env, project = [("crm", "."), ("desk", "a"), ("desk", "b"), ("desk", "b/../a")][number % 4]
            together.wait()
            run = open_run(env, list_tasks(env, project=project)[0], project=project, store=False)
            assert run.finish(run.solve()).passed
            return Suite.shared(env, project)

        print(len(set(ThreadPoolExecutor(8).map(play, range(8)))))
    """
    for name in "ab":
        shutil.copytree(DESK, tmp_path / name)
    assert script(code, tmp_path) == "3"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="This system cannot fork.")
def test_a_child_forked_during_another_threads_load_can_use_the_world(tmp_path):
    slow = "import __main__, logging\n__main__.loading.set()\n__main__.forking.wait()\nlogging.getLogger('x')\nTEXT = 1"
    code = """
        import os, signal, threading
        from silo_mcp import list_tasks

        loading, forking = threading.Event(), threading.Event()
        os.register_at_fork(before=forking.set)
        threading.Thread(target=list_tasks, args=["shop"]).start()
        loading.wait()
        if not os.fork():
            signal.alarm(60)
            print(*list_tasks("shop"), bool(list_tasks("crm")), flush=True)
            os._exit(0)
        os.wait()
    """
    assert script(code, shop(tmp_path, **{"worlds/shop/sign.py": slow})) == "REST True"


def fingerprints(project, task="CHILD"):
    suite = Suite.load("shop", project)
    return suite.environment.fingerprint, suite.fingerprint(task)


FAMILY = {
    "tasks/shop/child.py": """
        from .rest import Rest
        class Child(Rest):
            id = "CHILD"
            def later(self):
                from worlds import (  # (for checks)
                    limits,
                )
                from tasks.shared import rule
    """,
    "tasks/shop/other.py": "from .rest import Rest\nclass Other(Rest):\n    id = 'OTHER'",
    "tasks/shared.py": "from worlds.deep.er import rule",
    "worlds/limits.py": "",
    "worlds/deep/__init__.py": "",
    "worlds/deep/er.py": "rule = 1",
    "worlds/unused.py": "",
}


@pytest.mark.parametrize(
    ("file", "world_changes", "task_changes"),
    [
        ("tasks/shop/rest.py", False, True),
        ("tasks/shared.py", False, True),
        ("worlds/limits.py", False, True),
        ("worlds/deep/__init__.py", False, True),
        ("worlds/deep/er.py", False, True),
        ("worlds/common.py", True, False),
        ("worlds/late.py", True, False),
        ("worlds/shop/model.py", True, False),
        ("tasks/shop/other.py", False, False),
        ("worlds/unused.py", False, False),
    ],
)
def test_a_fingerprint_covers_what_is_imported_and_no_more(tmp_path, file, world_changes, task_changes):
    before = fingerprints(shop(tmp_path / "a", **FAMILY))
    edited = shop(tmp_path / "b", **FAMILY) / file
    edited.write_text(edited.read_text(encoding="utf-8") + "\n# edited\n", encoding="utf-8")
    after = fingerprints(tmp_path / "b")
    assert (before[0] != after[0], before[1] != after[1]) == (world_changes, task_changes)


def test_a_task_from_a_data_file_depends_on_the_class_that_reads_it(tmp_path):
    reader = "\n    from silo_mcp import GoldTask\n    class Row(GoldTask[Shop]):\n        data_file = 'rows.jsonl'\n"
    rows = json.dumps({"id": "ROW", "prompt": "Rest.", "expectsNoChange": True})
    projects = [
        shop(tmp_path / name, **{"tasks/shop/rest.py": f"{TASK}{reader}    # {name}", "tasks/shop/rows.jsonl": rows})
        for name in "ab"
    ]
    assert fingerprints(projects[0], "ROW")[1] != fingerprints(projects[1], "ROW")[1]


def test_a_world_depends_on_the_bundled_one_that_it_extends(tmp_path):
    write(tmp_path, {"worlds/mine/model.py": "from worlds.crm.model import Crm\nclass Mine(Crm): ..."})
    location = locate("mine", tmp_path)
    assert (BUNDLED, BUNDLED / "worlds" / "crm" / "model.py") in borrowed_by(location)
    assert files_to_send(location) == [location.world_dir / "model.py"]


def test_shared_files_are_sent_to_other_machines(tmp_path):
    more = {"worlds/rates.json": "{}", "worlds/.env": "", "worlds/deep/table.csv": "", "worlds/far/model.py": ""}
    project = shop(tmp_path, **FAMILY, **more).resolve()
    sent = {file.relative_to(project).as_posix() for file in files_to_send(locate("shop", project))}
    everything = {file.relative_to(project).as_posix() for file in project.rglob("*") if file.is_file()}
    assert everything - sent == {"worlds/.env", "worlds/far/model.py"}


def install(site, distribution, world, module="acme_worlds"):
    folder = f"{distribution.replace('-', '_')}-1.2.0.dist-info"
    metadata = {
        f"{folder}/METADATA": f"Metadata-Version: 2.1\nName: {distribution}\nVersion: 1.2.0\n",
        f"{folder}/entry_points.txt": f"[silo_mcp.worlds]\n{world} = {module}\n",
    }
    return write(site, metadata)


@pytest.fixture
def site(tmp_path, monkeypatch):
    site = install(tmp_path / "site", "acme-worlds", "shop")
    shop(site / "acme_worlds", "acme", **{"__init__.py": ""})
    (tmp_path / "project").mkdir()
    monkeypatch.syspath_prepend(site)
    return site


def test_an_installed_world_is_listed_run_recorded_and_regraded(site, tmp_path, runs_dir):
    def silo(*arguments):
        return python("-m", "silo_mcp", *arguments, cwd=tmp_path / "project", path=site)

    sources = {row["name"]: row["source"] for row in json.loads(silo("env", "list", "--json"))}
    assert (sources["shop"], sources["crm"]) == ("acme-worlds 1.2.0", "bundled")
    silo("run", "--env", "shop", "--agent", "idle")
    [header] = [json.loads(file.read_text(encoding="utf-8")) for file in runs_dir.glob("*/run.json")]
    assert header["package"] == {"name": "acme-worlds", "version": "1.2.0"}
    assert json.loads((runs_dir / header["runId"] / "result.json").read_text(encoding="utf-8"))["passed"]
    [row] = json.loads(silo("regrade", header["runId"], "--json"))["runs"]
    assert row["now"]["passed"] and not row["worldChanged"] and not row["taskChanged"]


def test_other_runs_record_no_package(site, tmp_path, runs_dir):
    open_run("shop", "REST", project=shop(tmp_path / "project")).finish()
    [file] = runs_dir.glob("*/run.json")
    assert "package" not in json.loads(file.read_text(encoding="utf-8"))


def test_an_installed_world_comes_between_the_projects_and_the_bundled(site, tmp_path):
    project = tmp_path / "project"
    extension = "from worlds.shop.model import Shop, greet\nclass Mine(Shop): ..."
    write(project, {"worlds/common.py": "GREETING = 'ours'", "worlds/mine/model.py": extension})
    assert load_world("mine", project=project).call("greet").output[0] == "acme"
    before = Suite.load("mine", project).environment.fingerprint
    write(site, {"acme_worlds/worlds/common.py": "GREETING = 'upgraded'"})
    assert Suite.load("mine", project).environment.fingerprint != before

    write(install(site, "acme-crm", "crm"), {"acme_worlds/worlds/crm/model.py": ""})
    assert locate("crm", project).source == "acme-crm 1.2.0"
    assert locate("shop", shop(project)).source == "project"


def test_a_copy_of_an_installed_world_brings_the_code_that_it_shares(site, tmp_path):
    project = tmp_path / "project"
    from_template(place_for("mine", project), "shop")
    assert load_world("mine", project=project).call("greet").output == ["acme", "acme sign", "late acme"]
    assert list_tasks("mine", project=project) == ["REST"]


def test_a_bad_offer_is_named_and_stops_no_other_world(site, tmp_path):
    install(site, "rival", "shop")
    install(site, "hollow", "void", module="not_there")
    with pytest.raises(UsageError, match="acme-worlds and rival each offer a world called shop"):
        locate("shop", tmp_path)
    with pytest.raises(UsageError, match=r"hollow 1.2.0 offers void, but not_there has no worlds/void/model.py"):
        locate("void", tmp_path)
    assert locate("crm", tmp_path).bundled
