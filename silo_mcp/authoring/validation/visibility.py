"""Whether the reference uses only what an agent could have seen, and sends only what one could have sent."""

import json
from collections.abc import Iterator

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from jsonschema.validators import validator_for

from silo_mcp.authoring.validation.alternatives import subject_of
from silo_mcp.authoring.validation.bench import Bench
from silo_mcp.authoring.validation.slots import leaves
from silo_mcp.authoring.validation.wording import mentions
from silo_mcp.authoring.validation.wrong_answers import parts_of_answer
from silo_mcp.grading.answers.parts import AskRecord, AskRecords
from silo_mcp.grading.gold_task import GoldTask
from silo_mcp.text import one_line


def off_schema(bench: Bench) -> Iterator[tuple[str, str]]:
    """The subject and a sentence for each call that a tool took, though its published schema forbids it."""
    for number, step in enumerate(bench.reference.steps, 1):
        # A mirror has already held the call to its schema.
        if not step.outcome.is_error and not bench.tools[step.tool].declaration.input_schema:
            schema = bench.tools[step.tool].input_schema
            errors = validator_for(schema, Draft202012Validator)(schema).iter_errors(step.arguments)
            # A `Ref` is published as text, and is also meant to take an `int` key as results show it.
            keys = [route for route, slot, value in bench.values_in(step) if slot.target and type(value) is int]
            if error := best_match(one for one in errors if tuple(one.absolute_path) not in keys):
                subject = subject_of(step, tuple(error.absolute_path))
                yield subject, f"Call {number} breaks the schema of {subject}: {one_line(error.message, 200)}."


def unseen(bench: Bench) -> Iterator[tuple[str, str]]:
    """The subject and a sentence for each id that came from nowhere."""
    if bench.task.solve is GoldTask.solve:  # Gold calls state an outcome, and leave the look-ups out.
        return
    options, steps = bench.suite.environment.options, bench.reference.steps
    told = [bench.situation.prompt, bench.situation.private_notes, options.policy, options.instructions]
    results: list[object] = []
    values: set[object] = set()

    def was_seen(key: object) -> bool:
        if key in values:
            return True
        tools = [tool.describe() for tool in bench.tools.values()]
        # An id can also be inside prose, a map's key or a tool's own description.
        texts = (json.dumps(source, ensure_ascii=False).replace("\\n", " ") for source in (told, results, tools))
        return any(mentions(text, key) for text in texts)

    heard = [message for message in bench.messages if message.speaker == "user"]
    for number, step in enumerate(steps, 1):
        told += [message.text for message in heard if message.after_call == number - 1]
        for route, slot, value in bench.values_in(step) if step.tool in bench.tools else ():
            if slot.table_of(value, bench.reference.worlds[step]) and not was_seen(value):
                message = f"Call {number} gives {step.tool} the id {value}, which was in no prompt or earlier result."
                yield f"{step.tool}.{route[0]}", message
        results.append(step.outcome.output)
        values.update(leaves(step.outcome.output))
    told += [message.text for message in heard]
    if bench.task.asks and not steps:
        yield "answer", "The reference answers without calling any tool."
        return
    for name, value in (parts_of_answer(bench, bench.reference) or {}).items():
        part = bench.task.asks[name]
        if isinstance(part, AskRecord | AskRecords):
            names = bench.reference.world.names_in(part.table)
            for key in [value] if isinstance(part, AskRecord) else sorted(value):
                if not was_seen(key) and not was_seen(names[key] or key):
                    yield "answer", f"The answer names {key}, which was in no prompt or result."
