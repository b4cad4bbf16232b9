"""Train a tiny model from nothing on one CRM task, on two cores: first on exported runs, then with GRPO.

The task asks for a total that differs in every episode. The model has to call the right tool and copy the right figure
from its reply, and no answer of the `test` split occurs in training. Nothing is downloaded.

Run it after `pip install '.[trl]'`. It shows that the parts work together; such a model can do no other task.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import torch
from datasets import Dataset
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import GPT2Config, GPT2LMHeadModel, PreTrainedTokenizerFast, set_seed
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer
from trl.chat_template_utils import qwen2_5_chat_template

import silo_mcp
from silo_mcp.adapters.trl import dataset, environment_factory, reward

TASK, TOOLS = "TASK-004", ["pipeline_summary", "rep_performance"]
ON_CPU = {"use_cpu": True, "bf16": False, "activation_checkpointing": False, "report_to": "none", "save_strategy": "no"}


def demonstrations(episodes, folder):
    """The reference solution's runs, as `silo-mcp export` writes them."""
    runs, output = [], folder / "demonstrations.jsonl"
    for episode in episodes:
        with silo_mcp.open_run(**episode._asdict(), tools=TOOLS, runs_dir=folder) as run:
            run.finish(run.solve())
        runs.append(run.id)
    command = [sys.executable, "-m", "silo_mcp", "export", *runs, "--runs-dir", folder, "--output", output]
    subprocess.run(command, check=True)
    return Dataset.from_json(str(output), cache_dir=str(folder))


def tiny_model(chats):
    """A random one-layer GPT-2 and its tokenizer. A token is a digit or up to a whole line, which keeps chats short."""
    special = {"pad_token": "<|endoftext|>", "bos_token": "<|im_start|>", "eos_token": "<|im_end|>"}
    pieces = Tokenizer(models.BPE())
    as_bytes = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    breaks = pre_tokenizers.Split(Regex(r"[\d\n]|<\|\w+\|>"), "isolated")
    pieces.pre_tokenizer, pieces.decoder = pre_tokenizers.Sequence([breaks, as_bytes]), decoders.ByteLevel()
    blank = PreTrainedTokenizerFast(tokenizer_object=pieces, chat_template=qwen2_5_chat_template)
    texts = [blank.apply_chat_template(chat["messages"], tools=chat["tools"], tokenize=False) for chat in chats]
    learner = trainers.BpeTrainer(
        vocab_size=2000, special_tokens=[*special.values()], initial_alphabet=as_bytes.alphabet(), show_progress=False
    )
    pieces.train_from_iterator(texts, learner)
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=pieces, chat_template=qwen2_5_chat_template, **special)
    config = GPT2Config(
        vocab_size=len(tokenizer),
        n_positions=2048,
        n_embd=64,
        n_inner=64,
        n_layer=1,
        n_head=2,
        activation_function="relu",
        initializer_range=0.05,
        tie_word_embeddings=False,
        **dict.fromkeys(["embd_pdrop", "attn_pdrop", "resid_pdrop"], 0.0),
        **{f"{name}_id": tokenizer.convert_tokens_to_ids(token) for name, token in special.items()},
    )
    return GPT2LMHeadModel(config), tokenizer


def main(train_episodes=800, test_episodes=200, sft_steps=200, grpo_steps=40):
    set_seed(0)
    torch.set_num_threads(1)  # a model this small gains little from more
    episodes = silo_mcp.episodes("crm", split="train", count=train_episodes, tasks=[TASK])
    train = dataset(episodes, tools=TOOLS)
    test = dataset(silo_mcp.episodes("crm", split="test", count=test_episodes, tasks=[TASK]), tools=TOOLS)

    with tempfile.TemporaryDirectory() as folder:
        chats = demonstrations(episodes, Path(folder))
        model, tokenizer = tiny_model(chats)

        def grpo():
            settings = GRPOConfig(
                folder,
                max_steps=grpo_steps,
                learning_rate=2e-4,
                per_device_train_batch_size=32,
                num_generations=8,
                per_device_eval_batch_size=50,
                num_generations_eval=1,
                max_completion_length=200,
                max_tool_calling_iterations=2,
                **ON_CPU,
            )
            return GRPOTrainer(
                model,
                args=settings,
                processing_class=tokenizer,
                train_dataset=train,
                eval_dataset=test,
                environment_factory=environment_factory(train, test),
                reward_funcs=reward,
            )

        def pass_rate():
            trainer = grpo()
            trainer.evaluate()
            return trainer.state.log_history[-1]["eval_silo/passed"]

        rates = {"untrained": pass_rate()}
        # A model that never passes has no reward to learn from, so it starts by imitating.
        settings = SFTConfig(
            folder, max_steps=sft_steps, learning_rate=3e-3, assistant_only_loss=True, logging_steps=20, **ON_CPU
        )
        SFTTrainer(model, args=settings, processing_class=tokenizer, train_dataset=chats).train()
        rates["after SFT"] = pass_rate()
        grpo().train()
        rates["after GRPO"] = pass_rate()
    print("Pass rate on the test split:", ", ".join(f"{rate:.1%} {stage}" for stage, rate in rates.items()))
    return rates


if __name__ == "__main__":
    main()
