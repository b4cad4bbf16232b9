"""Episodes for TRL's `GRPOTrainer`: a `dataset`, its `environment_factory`, and the `reward` function.

It is tested with TRL 1.21.0, which calls its environments experimental.

- The model sees each tool's whole schema, then `submit_answer` and, if the task has a user, `ask_user`.
- A message without a call ends the rollout and is its answer. The user never replies to it, so in a conversation the
  model must use `ask_user` and `submit_answer`.
- A rollout that TRL stops in the middle of its calls, at `max_tool_calling_iterations` or `max_completion_length`, ends
  as `max_tool_calls` and earns 0. A last message that is cut short is graded as it stands. Tool results count towards
  the length.
- A masked rollout has no advantage, but a KL term (`beta`) still applies to it.
- TRL masks only when every reward function gives None. So yours should too when
  `environments[i].run.finish().training_reward` is None. List yours after `reward`, which ends the run.
- TRL itself answers a call to an unknown tool, so that call is not in the trace.
"""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from datasets import Dataset

from silo_mcp import Episode, Run, open_run

__all__ = ["Environment", "dataset", "environment_factory", "reward"]

Row = Mapping[str, Any]
Message = dict[str, Any]
Schema = dict[str, Any]


def dataset(episodes: Iterable[Episode], **options: Any) -> Dataset:
    """A row for each episode. `options` are those of `open_run`, such as `tools`; `store` is False unless given."""
    # As text, so that data sets with different options have the same columns and can be joined.
    written = json.dumps({"store": False} | options, default=_plain)
    rows = []
    for episode in episodes:
        run = _open(row := episode._asdict() | {"options": written}, store=False)
        # TRL fixes an environment's tools, so tasks that offer different ones need different environments.
        tools = hashlib.sha256(json.dumps(_schemas(run)).encode()).hexdigest()[:12]
        rows.append(row | {"prompt": run.messages(), "environment": f"{episode.env}-{tools}"})
    return Dataset.from_list(rows)


def environment_factory(*datasets: Iterable[Row]) -> dict[str, Callable[[], "Environment"]]:
    """The trainer's `environment_factory`. Give it every data set that the trainer will see."""
    samples = {row["environment"]: row for rows in datasets for row in rows}
    return {name: _environment_with(_schemas(_open(row, store=False))) for name, row in samples.items()}


def reward(
    environments: Sequence["Environment"],
    completions: Sequence[list[Message]],
    log_metric: Callable[[str, float], object],
    **columns: object,
) -> list[float | None]:
    """Each rollout's `training_reward`. TRL leaves a None out of its group's mean, and gives it no advantage.

    It logs `silo/masked`, the share that was masked, and `silo/passed`, the pass rate of the rest.
    This is not the environment's `get_reward`, which never sees the last message, and so the answer.
    """
    results = []
    for environment, completion in zip(environments, completions, strict=True):
        last, conversation = completion[-1], [*environment.prompt, *completion]
        if last["role"] != "assistant" or last.get("tool_calls"):  # TRL stopped it at a limit on turns or tokens
            environment.run.end("max_tool_calls")
        results.append(environment.run.finish(last.get("content"), conversation=conversation))
    rewards = [result.training_reward for result in results]
    log_metric("silo/masked", rewards.count(None) / len(rewards))
    if graded := [result for result in results if result.training_reward is not None]:
        log_metric("silo/passed", sum(result.passed for result in graded) / len(graded))
    return rewards


class Environment:
    """Holds one rollout's `run` at a time. TRL takes any other public method for a tool."""

    run: Run
    prompt: list[Message]

    def reset(self, **row: Any) -> None:
        self.run, self.prompt = _open(row), list(row["prompt"])


class _Tool(Schema):
    """A tool's schema, which can also be called.

    Transformers derives a function's schema from its hints, without patterns, bounds or the fields of nested objects.
    It passes a dict to the chat template as it is.
    """

    def __init__(self, schema: Schema, environment: Environment) -> None:
        super().__init__(schema)
        self.__name__, self._environment = schema["function"]["name"], environment

    def __call__(self, /, **arguments: Any) -> str:
        run = self._environment.run
        try:
            return run.call_tool(self.__name__, arguments).text
        except Exception as error:  # TRL would show it to the model, and score what follows
            run.end("interrupted", failure={"error": f"{type(error).__name__}: {error}"})
            raise


def _environment_with(schemas: list[Schema]) -> type[Environment]:
    """TRL lists the methods of the class, in order of name, and then takes each from the instance."""
    # Numbered, so that the tools keep their order and one may be called `reset`.
    slots = {f"tool_{number:05}": schema for number, schema in enumerate(schemas)}

    def add_tools(environment: Environment) -> None:
        vars(environment).update({slot: _Tool(schema, environment) for slot, schema in slots.items()})

    return type("Environment", (Environment,), {"__init__": add_tools, **dict.fromkeys(slots, lambda self: None)})


def _open(row: Row, **overrides: Any) -> Run:
    options = json.loads(row["options"]) | overrides
    return open_run(row["env"], row["task"], seed=row["seed"], size=row["size"], **options)


def _schemas(run: Run) -> list[Schema]:
    """The same list as `export` writes. The prompt already holds the task."""
    tools = [*run.tools, *(tool for tool in run.task_tools if tool["name"] != "get_task")]
    functions = [{"name": t["name"], "description": t["description"], "parameters": t["inputSchema"]} for t in tools]
    return [{"type": "function", "function": function} for function in functions]


def _plain(option: object) -> object:
    """A set of names, or a path."""
    return sorted(option) if isinstance(option, Iterable) else str(option)
