"""Small real models, built without a download."""

import string

import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from solver.checkpoint.schema import SolverConfig
from solver.inputs.encoding import InputEncoder
from solver.network.model import SolverModel
from solver.network.storage import save_checkpoint
from solver.text import default_prompt_table

WORDS = "has have apples pens more each how many are left in all and gives buys boxes with shared by tom ann"
HAN = "小明红有个苹果支笔吃了又买还剩多少一共每盒平均分给人比几米时钟"


def tiny_tokenizer():
    letters = string.ascii_lowercase + string.digits
    pieces = [*WORDS.split(), *HAN, *letters, *(f"##{letter}" for letter in letters), *string.punctuation]
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *dict.fromkeys(pieces)]
    tokenizer = Tokenizer(models.WordPiece({piece: n for n, piece in enumerate(vocabulary)}))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    tokenizer.add_special_tokens(vocabulary[:5])
    return tokenizer


def tiny_encoder_config(model_type="bert"):
    return {
        "model_type": model_type,
        "vocab_size": tiny_tokenizer().get_vocab_size(),
        "hidden_size": 32,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "intermediate_size": 64,
        "max_position_embeddings": 128,
        "type_vocab_size": 2,
        "pad_token_id": 0,
        "hidden_act": "gelu",
        "layer_norm_eps": 1e-12,
        "hidden_dropout_prob": 0.0,
        "attention_probs_dropout_prob": 0.0,
    }


def tiny_model(**changes):
    torch.manual_seed(0)
    settings = {
        "encoder": tiny_encoder_config(),
        "quantity_token": "8",
        "word_features": True,
        "prompt_table": default_prompt_table(),
        "lstm_layers": 1,
        "lstm_size": 16,
        "hidden_size": 32,
        "target_size": 8,
        "dropout": 0.0,
        "max_nodes": 9,
    }
    config = SolverConfig(**settings | changes)
    return SolverModel(config).eval(), InputEncoder(config, tiny_tokenizer())


def save_tiny_checkpoint(folder, **changes):
    model, inputs = tiny_model(**changes)
    save_checkpoint(model, inputs.tokenizer, folder)
    return folder
