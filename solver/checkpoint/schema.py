"""Everything that a checkpoint says about itself: each field's type, default, limits and meaning.

A file that lacks a field takes its default, so a new field's default must keep the old behaviour.
"""

import json
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator
from typing_extensions import TypedDict

from solver.expression import OPERATORS

MODEL_TYPE = "mwp-solver"
FORMAT_VERSION = 2
ATTENTION_HEADS = 4

Decoder = Literal["tree", "copy", "step"]
_Rate = Annotated[float, Field(ge=0, le=0.9)]
_Constant = Annotated[str, Field(pattern=r"^-?[0-9]{1,15}(\.[0-9]{1,15}|/[1-9][0-9]{0,14})?$")]


def _known_operator(name: str) -> str:
    if name not in OPERATORS:
        raise ValueError(f"the operators are {' '.join(OPERATORS)}")
    return name


class Settings(BaseModel):
    """Refuses a value of another type, and converts none."""

    model_config = ConfigDict(strict=True, allow_inf_nan=False, defer_build=True)


class Shape(Settings):
    """Settings that a recipe and a checkpoint share, and that trained weights fix."""

    lowercase: bool = Field(False, description="Lower-cases the text.")
    quantity_token: str = Field(
        "", description="The word piece read in place of each quantity; empty to read quantities as written."
    )
    pool_words: bool = Field(False, description="Averages word pieces into words.")
    word_features: bool = Field(
        False, description="Tells the model each number's form, size and rank, and where the question is."
    )
    piece_size: int = Field(
        0, ge=0, le=4096, description="Width of a trained embedding added to a frozen encoder's output."
    )
    lstm_layers: int = Field(0, ge=0, le=8, description="BiLSTM layers on top of the pretrained encoder.")
    lstm_size: int = Field(256, ge=1, le=2048, description="Width of the BiLSTM in each direction.")
    lstm_residual: bool = Field(False, description="Adds each BiLSTM layer's input to its output.")
    attention_layers: int = Field(
        0, ge=0, le=8, description="Attention layers after the BiLSTM, which link the mentions of one thing."
    )
    hidden_size: int = Field(256, ge=2, le=4096, description="Width of the decoder.")
    marks_used: bool = Field(False, description="Tells the tree decoder which numbers it has already picked.")
    target_size: int = Field(100, ge=1, le=4096, description="Width of the copy decoder's token embedding.")
    operators: list[Annotated[str, AfterValidator(_known_operator)]] = Field(
        ["+", "-", "*", "/", "^"],
        min_length=1,
        max_length=len(OPERATORS),
        description="The operators that the decoder can write.",
    )
    constants: list[_Constant] = Field(
        ["1", "2", "3.14"],
        max_length=200,
        description="The numbers that the decoder can write beside the problem's own.",
    )


class Adjustable(Settings):
    """Settings that a recipe and a checkpoint share, and that further training may change."""

    frozen: bool = Field(False, description="Leaves the pretrained encoder as it is.")
    thawed_layers: int = Field(
        0, ge=0, le=48, description="The top layers of a frozen encoder that are trained all the same."
    )
    dropout: _Rate = Field(0.1, description="Dropout in the layers above the pretrained encoder.")
    word_dropout: _Rate = Field(0.0, description="The share of words that training blanks.")
    beam_size: int = Field(5, ge=1, le=50, description="Hypotheses that the search keeps.")
    beam_floor: float = Field(
        0.0, ge=0, le=1, description="Drops a hypothesis with less than this share of the best one's chance."
    )
    max_nodes: int = Field(31, ge=1, le=201, description="The most numbers and operators in one expression.")
    choose_by: Literal["tree", "answer"] = Field(
        "tree", description="`tree` takes the likeliest tree; `answer` adds up the trees of each value."
    )
    int8: bool = Field(False, description="Stores the encoder's matrices as int8 and the others as float16.")
    int8_top: bool = Field(False, description="Extends `int8` to the layers between encoder and decoder.")


class Transformer(TypedDict):
    """All that is handed to transformers of a checkpoint's own words."""

    model_type: Literal["bert", "xlm-roberta"]
    vocab_size: Annotated[int, Field(ge=1, le=1_000_000)]
    hidden_size: Annotated[int, Field(ge=1, le=4096)]
    num_hidden_layers: Annotated[int, Field(ge=1, le=48)]
    num_attention_heads: Annotated[int, Field(ge=1, le=64)]
    intermediate_size: Annotated[int, Field(ge=1, le=16_384)]
    max_position_embeddings: Annotated[int, Field(ge=16, le=8194)]
    type_vocab_size: Annotated[int, Field(ge=1, le=16)]
    pad_token_id: Annotated[int, Field(ge=0, le=1)]
    hidden_act: Literal["gelu", "gelu_new", "relu"]
    layer_norm_eps: Annotated[float, Field(ge=0, le=1)]
    hidden_dropout_prob: _Rate
    attention_probs_dropout_prob: _Rate


class SolverConfig(Adjustable, Shape):
    """The contents of config.json. Anything else in the file is ignored."""

    model_type: str = MODEL_TYPE
    format_version: int = Field(FORMAT_VERSION, ge=1, le=FORMAT_VERSION)
    encoder: Transformer = Field(description="The pretrained encoder's own settings.")
    decoder_type: Decoder = Field("tree", description="Which decoder writes the expression.")
    prompt_table: list[dict[str, Any]] = Field([], max_length=2000, description="The constant prompts.")
    answer_weights: dict[str, Annotated[float, Field(ge=-100, le=100)]] = Field(
        {}, description="The weight of each cue in ranking answers."
    )
    sure_threshold: float = Field(0.9, ge=0, le=2, description="The least confidence of a sure answer.")
    training: dict[str, Any] = Field({}, description="The record from which the model card is made.")
    use_cache: bool = Field(False, exclude=True)  # transformers' Trainer sets it on any model's config

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        if self.encoder["hidden_size"] % self.encoder["num_attention_heads"]:
            raise ValueError("encoder.hidden_size is not a multiple of encoder.num_attention_heads")
        if self.thawed_layers > self.encoder["num_hidden_layers"]:
            raise ValueError("thawed_layers is more than encoder.num_hidden_layers")
        if not self.quantity_token and not self.pool_words:
            raise ValueError("pool_words must be true when quantity_token is empty")
        if (self.attention_layers or self.decoder_type == "step") and self.hidden_size % ATTENTION_HEADS:
            raise ValueError(f"hidden_size is not a multiple of {ATTENTION_HEADS}")
        return self

    @property
    def piece_window(self) -> int:
        """The most word pieces that the transformer reads at once."""
        return self.encoder["max_position_embeddings"] - 2

    def to_dict(self) -> dict[str, Any]:
        return self.model_dump()

    def to_json_string(self) -> str:
        return json.dumps(self.to_dict(), indent=1, ensure_ascii=False) + "\n"


def first_fault(error: ValidationError) -> str:
    """One line that names the field, its value and the rule that it breaks."""
    fault = error.errors()[0]
    name = ".".join(part for part in fault["loc"] if isinstance(part, str))[:80]
    rule = fault["msg"].removeprefix("Value error, ").replace("Input should", "it should", 1)
    if fault["type"] == "missing":
        return f"{name} is missing"
    return f"{name} cannot be {fault['input']!r:.60}: {rule[0].lower()}{rule[1:]}" if name else rule
