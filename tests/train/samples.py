"""Problems, an encoder and a recipe that train in about a second."""

import csv
import json
import random

TINY_RECIPE = """
data = {{ {problems} = 1 }}
dev_share = 0.125
train_size = 36
encoder = {encoder}
quantity_token = "8"
prompts = true
lstm_layers = 1
lstm_size = 16
lstm_residual = true
max_grad_norm = 5
hidden_size = 32
target_size = 8
max_nodes = 5
epochs = 12
batch_size = 8
learning_rate = 1e-2
encoder_learning_rate = 1e-3
"""
STEPS_PER_EPOCH = 5

_PATTERNS = [
    ("{a} pens and {b} more. All?", "{a}+{b}"),
    ("{a}个苹果，吃了{b}个，剩？", "{a}-{b}"),
    ("{a} boxes with {b} each. Pens?", "{a}*{b}"),
    ("{a}支笔平均分给{b}人，每人？", "{a}/{b}"),
]


def problem_rows(count):
    draw = random.Random(0)
    numbers = [{"a": 20 + n, "b": draw.randint(3, 9)} for n in range(count)]
    return [[part.format(**pair) for part in _PATTERNS[n % 4]] for n, pair in enumerate(numbers)]


def write_csv(path, rows, header=("text", "expression")):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def save_tiny_encoder(folder):
    import torch
    from transformers import AutoConfig, AutoModelForMaskedLM, BertTokenizer

    from tests.tiny import tiny_encoder_config, tiny_tokenizer

    torch.manual_seed(0)
    AutoModelForMaskedLM.from_config(AutoConfig.for_model(**tiny_encoder_config())).save_pretrained(folder)
    BertTokenizer(vocab=tiny_tokenizer().get_vocab()).save_pretrained(folder)
    return folder


def config_of(folder):
    return json.loads((folder / "config.json").read_text(encoding="utf-8"))


def record_of(folder):
    return config_of(folder)["training"]


def weights_of(folder):
    return (folder / "model.safetensors").read_bytes()
