"""What holds for every bundled world. `-k crm` selects one."""

import json
from collections import Counter
from functools import cache, partial
from random import Random

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from silo_mcp import open_run
from silo_mcp.authoring.validation.plays import play_reference
from silo_mcp.authoring.validation.sampling import Sampler
from silo_mcp.authoring.validation.slots import replaced, slots_of
from silo_mcp.authoring.validation.validate import validate
from silo_mcp.project.locate import locations
from silo_mcp.project.suite import Suite
from silo_mcp.world.references import dangling_references
from tests.support import ROOT

LEAST_TOOLS_AND_TASKS = {
    "crm": (42, 20),
    "erp": (100, 24),
    "finance": (35, 20),
    "projects": (45, 20),
    "support": (35, 20),
}
KINDS_OF_TASK = {"change", "question", "bulk", "half-done", "forbidden", "permitted-twin", "injection"}
WRONG_TYPES = [None, True, "text", 7, [[]], {"unknown": 1}]
EXTREMES = {
    "string": ["", " ", "\x00'\"{0}%s", "é" * 3000, "0001-01-01", "9999-12-31", "9999-12-31T23:59:59Z", "9999-99"],
    "integer": [0, -1, 1.5, 10**6, 10**30],
    "number": [0, -1, 0.001, 9_999_999_999, 1e300, "NaN"],
}

pytestmark = pytest.mark.parametrize("name", list(locations(ROOT)))


@cache
def suite_of(name):
    return Suite.load(name, ROOT)


def starts_of(name):
    """Ways to make a world, each with the tools to try there. The company has its records only once a task is set."""
    suite, environment = suite_of(name), suite_of(name).environment
    if name in LEAST_TOOLS_AND_TASKS:
        return [(environment.world, list(environment.tools.values()))]
    starts, tried = [], set()
    for task in suite.tasks:
        if tools := [environment.tools[one] for one in suite.offered(task) if one not in tried]:
            starts.append((partial(environment.world_after, suite.situation(task, 0).changes), tools))
            tried.update(tool.name for tool in tools)
    return starts


def skip_families(name):
    if name == "company":
        pytest.skip("Its tasks are families of cases, whose mix test_company.py checks.")


def rows_of(world):
    return {spec.name: list(world.table(spec.name)) for spec in (*world.blueprint.tables, world.blueprint.scalars)}


def damage(world):
    return [problem for *_, problem in (*world.broken_invariants(), *dangling_references(world))]


def test_each_permitted_twin_declares_that_it_has_nothing_to_refuse(name):
    tasks = suite_of(name).tasks.values()
    assert [task.nothing_to_refuse for task in tasks] == ["permitted-twin" in task.tags for task in tasks]


def test_it_validates(name):
    report = validate(name, ROOT, [0, 1], types=False)
    assert not report.findings, report.text()
    assert report.counts["verifiers"] == report.counts["tasks"]


def test_it_has_enough_tools_and_the_mix_of_tasks(name):
    skip_families(name)
    suite, (tools, tasks) = suite_of(name), LEAST_TOOLS_AND_TASKS[name]
    assert len(suite.environment.tools) >= tools
    assert len(suite.tasks) >= tasks
    difficulties = Counter(task.difficulty for task in suite.tasks.values())
    assert difficulties.keys() == {"easy", "medium", "hard"}
    assert 0.15 <= difficulties["easy"] / len(suite.tasks) <= 0.35
    assert difficulties["hard"] / len(suite.tasks) >= 1 / 3
    tags = Counter(tag for task in suite.tasks.values() for tag in task.tags)
    assert tags.keys() >= KINDS_OF_TASK
    assert "decline_request" in suite.environment.options.prompt_note
    assert not any(task.expects_no_change for task in suite.tasks.values())


def test_hard_tasks_take_ten_calls_and_bulk_jobs_cross_a_page(name):
    skip_families(name)
    suite = suite_of(name)
    calls = {task: play_reference(suite, task, 0).steps for task in suite.tasks}
    hard = [task.id for task in suite.tasks.values() if task.difficulty == "hard"]
    assert {task: len(calls[task]) for task in hard if len(calls[task]) < 10} == {}
    bulk = [step for task in suite.tasks.values() if "bulk" in task.tags for step in calls[task.id]]
    assert any(step.arguments.get("offset") for step in bulk)


def test_remembering_seed_0_does_not_pass_every_seed(name):
    suite = suite_of(name)

    def passes_blind(task, seed):
        plain, run = play_reference(suite, task, 0), open_run(name, task, seed=seed, project=ROOT, store=False)
        for step in plain.steps:
            run.call_tool(step.tool, step.arguments)
        return run.finish(plain.answer).passed

    assert [task for task in suite.tasks if all(passes_blind(task, seed) for seed in range(1, 8))] == []


def test_random_calls_cannot_break_it(name):
    starts = starts_of(name)
    written_by = set().union(*(call_at_random(*start, examples=max(8 // len(starts), 1)) for start in starts))
    assert len(written_by) >= sum(not tool.read_only for _, tools in starts for tool in tools) / 2


def call_at_random(new_world, tools, examples):
    """The names of the tools that wrote something."""
    written_by = set()

    class RandomAgent(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.world, self.rebuilt = new_world(), new_world()
            self.touched, self.calls = {}, []

        @rule(seed=st.integers(0, 2**32))
        def call_tools(self, seed):
            rng = Random(f"{seed}/{len(self.calls)}")
            for tool in rng.choices(tools, [1 if tool.read_only else 5 for tool in tools], k=12):
                # Many calls are refused, so persist; and come back to records already written, to go deep.
                for _ in range(1 if tool.read_only else 8):
                    sampler = Sampler(self.world, rng, self.touched if rng.random() < 0.4 else None)
                    if not self.call(tool.name, sampler.arguments(tool)).is_error:
                        break

        def call(self, tool, arguments):
            outcome = self.world.call(tool, arguments)
            assert outcome.code != "internal_error", f"{tool} {arguments}\n{outcome.crash.traceback}"
            assert not (outcome.is_error and outcome.changes)
            self.rebuilt.apply(json.loads(json.dumps(outcome.changes)))
            for change in outcome.changes:
                self.touched.setdefault(change["table"], []).append(change["id"])
            if outcome.changes:
                written_by.add(tool)
                self.calls.append((tool, arguments))
            return outcome

        def teardown(self):
            # The copy gets only the changes that calls reported, so a refused call that left a trace shows here.
            assert rows_of(self.rebuilt) == rows_of(self.world)
            assert not damage(self.world), self.first_damage()

        def first_damage(self):
            world = new_world()
            return next((call, found) for call in self.calls if world.call(*call) and (found := damage(world)))

    quick = settings(max_examples=examples, stateful_step_count=8, phases=[Phase.generate])
    run_state_machine_as_test(RandomAgent, settings=quick)
    return written_by


def test_arguments_from_outside_the_schema_never_crash_a_tool(name):
    crashes = []
    for start, tool in ((new_world(), tool) for new_world, tools in starts_of(name) for tool in tools):
        sampler = Sampler(start, Random(tool.name))
        samples = [sampler.arguments(tool, optional=0) for _ in range(20)]
        accepted = next((one for one in samples if not start.fork().call(tool.name, one).is_error), samples[0])
        for arguments in ([], "text", accepted | {"noSuchParameter": 1}):
            # A tool whose table is empty in this task may look for the record first.
            unknown = name == "company" and start.fork().call(tool.name, accepted).code == "not_found"
            assert start.fork().call(tool.name, arguments).code in ("invalid_input", *["not_found"] * unknown)
        for field in slots_of(tool).fields.values():
            valid = {field.name: sampler.value(field)} | accepted
            for route, slot, value in field.walk(valid[field.name], (field.name,)):
                extremes = [[], value * 2] if isinstance(value, list) else EXTREMES.get(slot.schema.get("type"), [])
                for odd in (*WRONG_TYPES, *extremes):
                    arguments = replaced(valid, route, odd)
                    if crash := start.fork().call(tool.name, arguments).crash:
                        crashes.append(f"{tool.name} {arguments!r:.300}: {crash}")
    assert not crashes, "\n".join(crashes)


def test_a_task_starts_alike_in_process_and_from_its_stored_changes(name):
    suite = suite_of(name)
    for task in suite.tasks:
        situation = suite.situation(task, 1)
        worlds = situation.world, suite.environment.world_after(situation.changes)
        for table in {change["table"] for change in situation.changes}:
            arranged, rebuilt = ([repr(row) for row in world.table(table).edited()] for world in worlds)
            assert arranged == rebuilt, (task, table)
