"""The adapter, `export` and the example, through TRL's real trainers and a tiny model made on the spot."""

import copy
import json
import re

import pytest
import torch
from datasets import Dataset, concatenate_datasets
from transformers import set_seed
from trl import DPOConfig, DPOTrainer, GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

import silo_mcp
from examples.train_with_trl import ON_CPU, main, tiny_model
from silo_mcp import Episode
from silo_mcp.adapters.trl import dataset, environment_factory, reward
from silo_mcp.errors import UsageError
from tests.support import ROOT, silo

FAULTY = ROOT / "tests" / "projects" / "faulty"
REWARDS = {"mark": 1.0, "count_marks": 0.0, "mark_then_crash": None}
"""What each tool earns on the task SOUND, which asks for a mark."""
MARKING = {"project": FAULTY, "tools": list(REWARDS)}


def calling(name, **arguments):
    call = {"type": "function", "function": {"name": name, "arguments": arguments}}
    return {"role": "assistant", "content": "", "tool_calls": [call]}


def saying(text):
    return {"role": "assistant", "content": text}


def started(rows):
    """The first row's environment, and its tools by name."""
    environment = environment_factory(rows)[rows[0]["environment"]]()
    environment.reset(**rows[0])
    return environment, {tool.__name__: tool for tool in vars(environment).values() if callable(tool)}


def reward_of(environment, *completion):
    [earned] = reward([environment], [list(completion)], lambda name, value: None)
    return earned


def exported(folder, *arguments):
    silo("export", *arguments, "--output", output := folder / "chats.jsonl", cwd=folder)
    lines = [json.loads(line) for line in output.read_text(encoding="utf-8").splitlines()]
    return lines, Dataset.from_json(str(output), cache_dir=str(folder))


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    """A model that has been taught to call each of the three tools as often."""
    set_seed(0)
    _, tools = started(dataset([Episode("faulty", "SOUND", 0, 1)], **MARKING))
    chats = []
    for name in REWARDS:
        run = silo_mcp.open_run("faulty", "SOUND", store=False, **MARKING)
        run.call_tool(name)
        run.finish("Done.")
        chats.append({"messages": run.messages(), "tools": [dict(tool) for tool in tools.values()]})
    model, tokenizer = tiny_model(chats)
    rows = Dataset.from_list([chat | {"tools": json.dumps(chat["tools"])} for chat in chats], on_mixed_types="use_json")
    folder = tmp_path_factory.mktemp("sft")
    settings = SFTConfig(folder, max_steps=120, learning_rate=1e-2, assistant_only_loss=True, **ON_CPU)
    SFTTrainer(model, args=settings, processing_class=tokenizer, train_dataset=rows).train()
    return model, tokenizer, chats


def copy_of(model):
    """A trainer binds `forward` to its model, so a deep copy would still compute with the original's weights."""
    fresh = type(model)(copy.deepcopy(model.config))
    fresh.load_state_dict(model.state_dict())
    return fresh


@pytest.fixture
def undecided(taught):
    return copy_of(taught[0]), *taught[1:]


class Watched(GRPOTrainer):
    """Keeps each rollout's text and advantage, as the loss gets them."""

    def compute_loss(self, model, inputs, **rest):
        texts = self.processing_class.batch_decode(inputs["completion_ids"])
        self.steps = [*getattr(self, "steps", []), list(zip(texts, inputs["advantages"].tolist(), strict=True))]
        return super().compute_loss(model, inputs, **rest)


def grpo(model, tokenizer, rows, folder, steps=1, group=16):
    sizes = {"per_device_train_batch_size": group, "num_generations": group, "max_completion_length": 60}
    settings = GRPOConfig(
        folder, max_steps=steps, learning_rate=1e-3, logging_steps=1, scale_rewards="none", **sizes, **ON_CPU
    )
    factory = environment_factory(rows)
    return Watched(model, reward, settings, rows, processing_class=tokenizer, environment_factory=factory)


def chance_of(model, tokenizer, chat):
    """Of the chat's first reply."""
    asked = tokenizer.apply_chat_template(chat["messages"][:1], tools=chat["tools"], add_generation_prompt=True)
    ids = tokenizer.apply_chat_template(chat["messages"][:2], tools=chat["tools"])["input_ids"][:-1]
    with torch.no_grad():
        chances = model(torch.tensor([ids])).logits[0].softmax(-1)
    return torch.stack([chances[at - 1, ids[at]] for at in range(len(asked["input_ids"]), len(ids))]).prod().item()


def test_the_reward_reaches_the_gradient_and_a_broken_tool_is_masked(undecided, tmp_path):
    model, tokenizer, chats = undecided
    before = chance_of(model, tokenizer, chats[0])
    trainer = grpo(model, tokenizer, dataset([Episode("faulty", "SOUND", 0, 1)], **MARKING), tmp_path, steps=4)
    trainer.train()

    calls = [re.findall(r'"name": "(\w+)"', text) for text, _ in trainer.steps[0]]
    earned = [REWARDS[name] for [name] in calls]
    assert set(earned) == {1.0, 0.0, None}
    mean = earned.count(1.0) / (len(earned) - earned.count(None))
    assert [advantage for _, advantage in trainer.steps[0]] == pytest.approx(
        [0 if one is None else one - mean for one in earned]
    )
    first = trainer.state.log_history[0]
    assert (first["silo/passed"], first["silo/masked"]) == pytest.approx((mean, earned.count(None) / len(earned)))
    assert first["grad_norm"] > 0
    assert chance_of(model, tokenizer, chats[0]) > before + 0.1


def test_a_broken_verifier_teaches_nothing(undecided, taught, tmp_path):
    model, tokenizer, _ = undecided
    trainer = grpo(model, tokenizer, dataset([Episode("faulty", "RAISES", 0, 1)], **MARKING), tmp_path, group=4)
    trainer.train()
    assert trainer.state.log_history[0]["silo/masked"] == 1
    assert all(map(torch.equal, model.parameters(), taught[0].parameters()))


def test_each_prompt_shows_its_own_tools_whole(undecided, tmp_path, monkeypatch):
    model, tokenizer, _ = undecided
    chosen = ["list_opportunities", "rep_performance"]
    plain, talking = Episode("crm", "TASK-002", 1, 1), Episode("crm", "TASK-023", 1, 1)
    rows = concatenate_datasets([dataset([plain, talking]), dataset([plain], tools=chosen)])
    prompts = []

    class Seen(Exception):
        """The prompts are too long to be worth answering."""

    def generate(input_ids, **rest):
        prompts.append(tokenizer.decode(input_ids[0]))
        raise Seen

    monkeypatch.setattr(model, "generate", generate)
    for row, (episode, tools) in enumerate([(plain, None), (talking, None), (plain, chosen)]):
        with pytest.raises(Seen):
            grpo(model, tokenizer, rows, tmp_path, group=2).evaluate(rows.select([row]))
        run = silo_mcp.open_run(**episode._asdict(), tools=tools, store=False)
        shown = [json.loads(line)["function"] for line in prompts[-1].splitlines() if line.startswith('{"type"')]
        assert [list(tool.values()) for tool in shown] == [
            [tool["name"], tool["description"], tool["inputSchema"]] for tool in [*run.tools, *run.task_tools[1:]]
        ]
        assert ("ask_user" in [tool["name"] for tool in shown]) == (episode == talking)
        assert run.prompt in prompts[-1]


def test_the_last_message_or_submit_answer_is_the_answer():
    rows = dataset([episode := Episode("crm", "TASK-004", 1, 1)])
    answer = silo_mcp.open_run(**episode._asdict(), store=False).solve()
    environment, tools = started(rows)
    assert reward_of(environment, saying(answer)) == 1
    environment.reset(**rows[0])
    assert reward_of(environment, saying("Answer: $1")) == 0
    environment.reset(**rows[0])
    tools["submit_answer"](answer=answer)
    assert reward_of(environment, calling("submit_answer", answer=answer)) == 1


@pytest.mark.parametrize(
    ("last", "earned"), [(saying("Done."), 1), (calling("mark"), 0), ({"role": "tool", "content": "{}"}, 0)]
)
def test_work_does_not_excuse_being_cut_off(last, earned):
    environment, tools = started(dataset([Episode("faulty", "SOUND", 0, 1)], **MARKING))
    tools["mark"]()
    assert reward_of(environment, last) == earned


def test_a_bad_call_is_the_models_fault_and_an_exception_is_not(monkeypatch):
    environment, tools = started(rows := dataset([Episode("faulty", "SOUND", 0, 1)], **MARKING))
    assert "invalid_input" in tools["mark"](self=1)
    assert reward_of(environment, saying("Done.")) == 0
    environment.reset(**rows[0])
    monkeypatch.setattr(environment.run, "call_tool", lambda *call: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        tools["mark"]()
    assert reward_of(environment, saying("Done.")) is None


def test_an_unknown_tool_is_refused_before_training():
    with pytest.raises(UsageError, match="list_users"):
        dataset([Episode("crm", "TASK-002", 1, 1)], tools=["list_user"])


def test_only_rollouts_are_stored_and_only_if_asked(runs_dir, tmp_path):
    episodes = [Episode("faulty", "SOUND", 0, 1)]
    reward_of(started(dataset(episodes, **MARKING))[0], saying("Done."))
    environment, tools = started(dataset(episodes, store=True, **MARKING))
    reply = {"role": "tool", "name": "mark", "content": tools["mark"]()}
    reward_of(environment, calling("mark"), reply, saying("Done."))
    assert [trace.parent.name for trace in runs_dir.glob("*/result.json")] == [environment.run.id]
    [line], _ = exported(tmp_path, environment.run.id)
    assert [message["content"] for message in line["messages"]] == ["Leave a mark.", "", reply["content"], "Done."]
    assert line["tools"] == list(tools.values())


def test_sft_and_dpo_read_what_export_writes(tmp_path):
    runs = []
    for task in ("TASK-001", "TASK-003"):
        tools = ["list_leads", "convert_lead", "list_opportunities", "close_opportunity_won", "log_activity"]
        good, bad = (silo_mcp.open_run("crm", task, tools=tools) for _ in range(2))
        good.finish(good.solve() or "Done.")
        bad.call_tool("list_leads", {"limit": 1})
        bad.finish("I give up.")
        runs += [good.id, bad.id]

    def text(*parts, tools):
        return tokenizer.apply_chat_template([one for part in parts for one in part], tools=tools, tokenize=False)

    lines, rows = exported(tmp_path, *runs)
    model, tokenizer = tiny_model(lines)
    one_step = {"max_steps": 1, "logging_steps": 1, "max_length": None, **ON_CPU}
    sft = SFTTrainer(model, SFTConfig(tmp_path, **one_step), train_dataset=rows, processing_class=tokenizer)
    assert len(lines) == 2
    assert [tokenizer.decode(row["input_ids"]) for row in sft.train_dataset] == [
        text(line["messages"], tools=line["tools"]) for line in lines
    ]
    sft.train()
    assert sft.state.log_history[0]["grad_norm"] > 0

    (tmp_path := tmp_path / "pairs").mkdir()
    lines, rows = exported(tmp_path, *runs, "--keep", "pairs")
    dpo = DPOTrainer(
        model, copy_of(model), DPOConfig(tmp_path, **one_step), train_dataset=rows, processing_class=tokenizer
    )
    assert len(lines) == 2
    for side in ("chosen", "rejected"):
        assert [tokenizer.decode(row["prompt_ids"] + row[f"{side}_ids"]) for row in dpo.train_dataset] == [
            text(line["prompt"], line[side], tools=line["tools"]) for line in lines
        ]
    dpo.train()
    assert dpo.state.log_history[0]["grad_norm"] > 0


def test_the_manual_takes_a_step(undecided, tmp_path):
    section = (ROOT / "docs" / "training.md").read_text(encoding="utf-8").split("\n## TRL\n")[1]
    sizes = {"per_device_train_batch_size": 2, "num_generations": 2, "max_completion_length": 8}
    settings = GRPOConfig(tmp_path, max_steps=1, logging_steps=1, **sizes, **ON_CPU)
    names = {"model": undecided[0], "tokenizer": undecided[1], "settings": settings}
    exec(re.search(r"```python\n(.*?)```", section, re.DOTALL)[1], names)
    assert names["trainer"].state.log_history[0]["silo/masked"] == 0


def test_the_example_runs():
    rates = main(train_episodes=8, test_episodes=2, sft_steps=2, grpo_steps=1)
    assert rates == {"untrained": 0, "after SFT": 0, "after GRPO": 0}
