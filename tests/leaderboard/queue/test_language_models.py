"""Tiny real seq2seq and causal models, each taught one reply."""

import io
import json
from fractions import Fraction

import pytest
import sentencepiece
import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import (
    GPT2Config,
    GPT2LMHeadModel,
    PreTrainedTokenizerFast,
    T5Config,
    T5ForConditionalGeneration,
)

from leaderboard.errors import RefusedSubmission
from leaderboard.queue import shots
from leaderboard.queue.language_model import LanguageModel
from solver.corpora import Problem, load_test_set
from tests.leaderboard.boards import EN, ZH, changed_copy

pytestmark = pytest.mark.usefixtures("jobs_here")

WORDS = ["<pad>", "</s>", "<unk>", "Question:", "Answer:", "8", "*", "7", "9"]
ID = {word: number for number, word in enumerate(WORDS)}
SPECIAL = {"vocab_size": len(WORDS), "eos_token_id": 1}


def taught(model, folder, example):
    optimizer = torch.optim.Adam(model.parameters(), 0.01)
    for _ in range(120):
        optimizer.zero_grad()
        model(**example(torch.randint(1, 70, ()).item())).loss.backward()
        optimizer.step()
    model.save_pretrained(folder)
    words = Tokenizer(models.WordLevel(ID, "<unk>"))
    words.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    padding = {"pad_token": "<pad>"} if model.config.is_encoder_decoder else {}  # GPT-2 has none either
    PreTrainedTokenizerFast(tokenizer_object=words, eos_token="</s>", **padding).save_pretrained(folder)
    return folder


def ids(text):
    return torch.tensor([[ID[word] for word in text.split()]])


def question(length):
    words = [
        WORDS[2] if draw > 8 else WORDS[max(draw, 5)] for draw in torch.randint(5, 40, [length]).tolist()
    ]
    return f"Question: {' '.join(words)} Answer:"


@pytest.fixture(scope="module")
def seq2seq(tmp_path_factory):
    torch.manual_seed(0)
    sizes = {"d_model": 16, "d_kv": 8, "d_ff": 16, "num_layers": 1, "num_heads": 2}
    config = T5Config(**SPECIAL, **sizes, decoder_start_token_id=0, dropout_rate=0.0)
    return taught(
        T5ForConditionalGeneration(config),
        tmp_path_factory.mktemp("seq2seq"),
        lambda length: {"input_ids": ids(question(length)), "labels": ids("8 * 7 </s>")},
    )


@pytest.fixture(scope="module")
def causal(tmp_path_factory):
    """As real ones do, it goes on after its answer to invent the next problem."""
    torch.manual_seed(0)
    config = GPT2Config(**SPECIAL, n_embd=16, n_layer=1, n_head=2, n_positions=80, bos_token_id=1)

    def example(length):
        tokens = ids(f"{question(length)} 8 * 7 Question: 9 </s>")
        return {
            "input_ids": tokens,
            "labels": tokens.masked_fill(torch.arange(length + 8) < length + 2, -100),
        }

    return taught(GPT2LMHeadModel(config).eval(), tmp_path_factory.mktemp("causal"), example)


@pytest.mark.parametrize("kind", ["seq2seq", "causal"])
def test_a_language_model_on_the_hub_is_scored_by_the_value_of_its_output(board, hub, request, kind):
    hub.add_repo("visitor/lm", request.getfixturevalue(kind))
    board.submit("LM", hub_id="visitor/lm", max_new_tokens=8)
    board.work()
    entry = board["LM"]
    assert (entry.error, entry.kind, entry.max_new_tokens) == ("", "transformers", 8)
    assert {each[:2] for each in board.predictions("LM")[EN].values()} == {("56", "8 × 7")}
    assert (
        entry.results[EN].score.correct == sum(each.answer == 56 for each in load_test_set(EN).problems) > 0
    )
    assert entry.parameters > 1000


def asked(*texts):
    return [Problem("id", text, "en", Fraction(0), None, "") for text in texts]


@pytest.mark.parametrize("prompt", ["Question: {problem}\nAnswer:", "Question：{problem}\nAnswer:"])
def test_generation_stops_at_a_repeated_question_in_either_width_of_colon(causal, prompt):
    [reply] = LanguageModel(causal, "Question: {problem}\nAnswer:", 8).answer(asked("short"))
    assert (reply.output, reply.cut_short) == ("8 * 7 Question:", False)
    model = LanguageModel(causal, prompt, 8)
    assert {model._first_reply(f"8 Question{colon} 9") for colon in ":："} == {"8 "}


TEMPLATE = (
    "{% for turn in messages %}"
    "{{ turn.content if loop.last else turn.role ~ ': ' ~ turn.content ~ ' ' }}{% endfor %}"
)


@pytest.fixture
def chat(causal, tmp_path):
    (changed_copy(causal, tmp_path / "chat") / "chat_template.jinja").write_text(TEMPLATE)
    return tmp_path / "chat"


@pytest.mark.parametrize(
    ("declared", "used"),
    [({}, True), ({"chat_template": False}, False), ({"prompt": "<|user|>{problem}<|assistant|>"}, False)],
)
def test_a_chat_template_is_used_unless_it_is_declined_or_in_the_prompt(board, chat, declared, used):
    entry = board.submit(folder=chat, **declared)
    assert (entry.chat_template, entry.max_new_tokens) == (used, 512 if used else 64)


def test_worked_examples_are_turns_of_a_chat_or_paragraphs_of_a_prompt(chat):
    examples = {"en": [shots.Shot("a", "2 and 3?", "5")]}
    inputs = [
        LanguageModel(chat, "Q: {problem}", 8, used, examples).input_for(*asked("4?"))
        for used in (True, False)
    ]
    assert inputs == ["user: Q: 2 and 3? assistant: 5 Q: 4?", "Q: 2 and 3? 5\n\nQ: 4?"]


def test_a_trial_with_shots_from_training_data_logs_its_outputs(command, board, chat, tmp_path, public_data):
    options = [
        "--sets",
        ZH,
        "--shots",
        2,
        "--limit",
        3,
        "--max-new-tokens",
        8,
        "--log",
        tmp_path / "log.jsonl",
    ]
    status, output, errors = command("submit", chat, "--name", "LM", *options)
    assert (status, "/3 " in output, errors.count("math23k/")) == (0, True, 2)
    logged = list(map(json.loads, (tmp_path / "log.jsonl").read_text(encoding="utf-8").splitlines()))
    assert {row["id"]: row["read_as"] for row in logged} == {
        key: each.answer for key, each in board.predictions("LM")[ZH].items()
    }
    assert all(row["output"] for row in logged) and not list(board.path.parent.glob("*.files/logs/*"))


def test_no_worked_example_is_a_tested_problem(public_data):
    first, second = shots.choose("zh", 2, [])
    assert shots.choose("zh", 1, asked(first.text + "1")) == [second]


@pytest.mark.parametrize("with_index", [True, False])
def test_weights_named_as_a_lone_shard_are_scored(board, causal, tmp_path, with_index):
    shard = changed_copy(causal, tmp_path / "m") / "model.safetensors-00001-of-00001.safetensors"
    shard.with_name("model.safetensors").rename(shard)
    if with_index:
        index = {"metadata": {}, "weight_map": dict.fromkeys(load_file(shard), shard.name)}
        shard.with_name("model.safetensors.index.json").write_text(json.dumps(index))
    board.submit("LM", folder=shard.parent, max_new_tokens=8, limit=2)
    board.work()
    assert [each.answer for each in board.predictions("LM")[EN].values()] == ["56", "56"]


def test_a_model_with_only_a_sentencepiece_tokenizer_is_scored(board, tmp_path):
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(["Question: how many are 1 2 3 4 5 6 7 8 9 0? Answer:"] * 9),
        model_writer=(pieces := io.BytesIO()),
        **{"vocab_size": 40, "hard_vocab_limit": False, "minloglevel": 2, "num_threads": 1},
        **{"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1},
    )
    sizes = {"vocab_size": 160, "d_model": 8, "d_kv": 4, "d_ff": 8, "num_layers": 1, "num_heads": 1}
    T5ForConditionalGeneration(T5Config(**sizes, decoder_start_token_id=0)).save_pretrained(tmp_path / "m")
    (tmp_path / "m" / "spiece.model").write_bytes(pieces.getvalue())
    board.submit("LM", folder=tmp_path / "m", max_new_tokens=2, limit=2)
    board.work()
    assert (board["LM"].error, board["LM"].results[EN].score.total) == ("", 2)


def test_a_checkpoints_own_sampling_is_ignored_and_a_long_problem_is_cut(causal, tmp_path):
    sampling = changed_copy(
        causal, tmp_path / "m", "generation_config.json", do_sample=True, temperature=50.0
    )
    model = LanguageModel(sampling, "Question: {problem}\nAnswer:", 8)
    assert [each.prediction.answer for each in model.answer(asked("short", "long " * 500) * 4)] == ["56"] * 8


def test_another_prompt_makes_another_entry(board, seq2seq):
    board.submit("First", folder=seq2seq)
    board.submit("Second", folder=seq2seq, prompt="Solve {this}: {problem}")
    assert board.waiting() == ["First", "Second"]


@pytest.mark.parametrize(
    ("declared", "reason"),
    [
        ({"prompt": "Solve it"}, "needs {problem} once"),
        ({"prompt": "{problem}" + "x" * 4000}, "at most 4,000"),
        ({"max_new_tokens": 0}, "from 1 to 1,024"),
        ({"max_new_tokens": 2000}, "from 1 to 1,024"),
    ],
)
def test_a_bad_prompt_or_length_is_refused(board, seq2seq, declared, reason):
    with pytest.raises(RefusedSubmission, match=reason):
        board.submit(folder=seq2seq, **declared)


def failure(board, folder, **declared):
    board.submit("Broken", folder=folder, **declared)
    board.work()
    assert board.names() == []
    return board["Broken"].error


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"n_embd": 2**20}, "parameters, but the weights hold"),
        ({"model_type": "unheard-of"}, "not a standard seq2seq or causal model"),
        ({"model_type": "resnet"}, "not a standard seq2seq or causal model"),
    ],
)
def test_a_config_that_does_not_fit_its_weights_fails_with_the_reason(
    board, causal, tmp_path, settings, reason
):
    assert reason in failure(board, changed_copy(causal, tmp_path / "m", **settings))


def test_missing_tensors_are_not_filled_at_random(board, causal, tmp_path):
    path = changed_copy(causal, tmp_path / "m") / "model.safetensors"
    save_file({name: tensor.clone() for name, tensor in load_file(path).items() if "ln_f" not in name}, path)
    assert "The weights lack 2" in failure(board, path.parent)


def test_a_model_without_its_tokenizer_fails_with_the_reason(board, causal, tmp_path):
    for path in changed_copy(causal, tmp_path / "m").glob("tokenizer*"):
        path.unlink()
    assert "add the tokenizer's files" in failure(board, tmp_path / "m")


def test_more_new_tokens_than_positions_fails_with_the_reason(board, causal):
    assert "80 positions, too few for 100" in failure(board, causal, max_new_tokens=100)
