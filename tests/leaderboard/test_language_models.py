"""Tiny real seq2seq and causal models, each taught one reply."""

import pytest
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
from leaderboard.queue.language_model import LanguageModel
from solver.corpora import load_test_set
from tests.leaderboard.boards import EN, changed_copy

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


def test_a_checkpoints_own_sampling_is_ignored_and_a_long_problem_is_cut(causal, tmp_path):
    sampling = changed_copy(
        causal, tmp_path / "m", "generation_config.json", do_sample=True, temperature=50.0
    )
    model = LanguageModel(sampling, "Question: {problem}\nAnswer:", 8)
    assert [each.answer for each in model.answer(["short", "long " * 500] * 4)] == ["56"] * 8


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
