"""Every setting of a run: its type, default, limits and meaning. The model's own come from the checkpoint's.

A stopped run whose record lacks a setting takes its default, so a new default must keep the old behaviour.
"""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field, field_validator

from solver.checkpoint.schema import Adjustable, Decoder, Shape

FOLDS = 5
_Share = Annotated[float, Field(ge=0, le=1)]
_Count = Annotated[int, Field(ge=0)]
_Amount = Annotated[float, Field(ge=0)]


class Recipe(Adjustable, Shape):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = ""
    description: str = Field("", description="The recipe's line in the list of recipes.")
    objective: Literal["solve", "mlm"] = Field(
        "solve", description="`solve` trains a solver; `mlm` trains an encoder to guess masked words."
    )

    data: dict[str, Annotated[float, Field(ge=0, lt=1000)]] = Field(
        {}, description="Each set or file to train on, with the times that a row is seen in an epoch."
    )
    dev: list[str] = Field([], description="The sets to measure on; empty for the dev splits of `data`.")
    dev_share: _Share = Field(0.1, description="The share of your own rows that is held out for dev.")
    keep_twins: bool = Field(
        False, description="Keeps your rows that repeat test problems, and marks those sets as seen."
    )
    fold: int = Field(
        0, ge=0, le=FOLDS, description="The fold of Math23K to hold out; 0 for its usual split."
    )
    train_size: _Count = Field(0, description="Trains on a random sample of this many rows; 0 for all.")
    dev_size: _Count = Field(0, description="Measures on this many rows of each dev set; 0 for all.")
    story_variants: int = Field(
        8, gt=0, description="Problems drawn for each question of a story, in each language."
    )
    order_operands: bool = Field(False, description="Puts the operands of + and × in the order of the text.")
    unpunctuated_share: _Share = Field(0.0, description="The share of rows shown without punctuation.")
    spelled_share: _Share = Field(0.0, description="The share of rows shown with their numbers as words.")
    mask_share: _Share = Field(0.1, description="The share of word pieces that `mlm` masks.")
    replace_share: _Share = Field(0.1, description="The share of word pieces that `mlm` replaces.")

    start_from: str = Field(
        "",
        description="A checkpoint to train onward. It fixes the layers, vocabulary, operators and constants.",
    )
    first_stage: int = Field(
        1, ge=1, description="Skips the stages before this one; `start_from` then names their result."
    )
    encoder_from: str = Field(
        "", description="A checkpoint whose vocabulary and trained encoder go under a new decoder."
    )
    encoder: str = Field(
        "", description="A BERT or XLM-R in safetensors: a folder or `user/name[@revision]`."
    )
    encoder_layers: _Count = Field(0, description="Keeps only the encoder's first layers; 0 for all.")
    common_words_from: str = Field(
        "",
        description="Prunes the vocabulary to the data, common Chinese and this model's commonest words.",
    )
    prompts: bool = Field(
        False, description="Adds facts such as 1 hour = 60 minutes to problems that need them."
    )
    decoder: Decoder = Field("tree", description="Which decoder writes the expression.")

    epochs: float = Field(1.0, gt=0, description="Passes over the mix in `data`.")
    batch_size: int = Field(32, gt=0, description="Problems in a batch, for each process.")
    accumulation_steps: int = Field(1, gt=0, description="Batches whose gradients make one step.")
    optimizer: Literal["adamw", "shampoo"] = Field(
        "adamw", description="`shampoo` whitens the gradients of the new layers' matrices."
    )
    learning_rate: float = Field(
        1e-3, gt=0, description="The rate of the layers above the pretrained encoder."
    )
    encoder_learning_rate: _Amount = Field(3e-5, description="The rate of the pretrained encoder.")
    weight_decay: _Amount = Field(0.0, description="Decoupled weight decay, on matrices only.")
    warmup_share: _Share = Field(0.0, description="The rate rises over this first share of the run.")
    decay_share: _Share = Field(1.0, description="The rate falls to zero over this last share of the run.")
    halve_every: _Count = Field(0, description="Halves the rate every so many epochs; 0 never does.")
    max_grad_norm: _Amount = Field(1.0, description="Gradients are clipped to this norm.")
    cpu_bfloat16: bool = Field(False, description="Mixed precision on a CPU with AVX-512 BF16.")
    seed: int = Field(1, ge=0, lt=2**32, description="Fixes the first weights, the rows' order and dropout.")

    calibrate_on: list[str] = Field(
        [], description="The dev sets that ranking and `sure` are fitted on; empty for all."
    )
    sure_precision: _Share = Field(
        0.9, description="The share of sure answers that must be right on those sets."
    )
    evaluations_per_epoch: float = Field(1.0, gt=0, description="How often the dev sets are measured.")
    patience: _Count = Field(
        0, description="Stops after this many evaluations without a better dev accuracy; 0 never does."
    )
    average_last: _Count = Field(
        0, description="Ends by averaging the weights of this many last evaluations, kept if dev is no worse."
    )
    compare_size: _Count = Field(
        0, description="Reports accuracy before and after, on dev and this many rows of each old dev set."
    )
    save_minutes: _Amount = Field(3.0, description="The time between resume points.")

    @field_validator("data")
    @classmethod
    def _without_unseen(cls, data: dict[str, float]) -> dict[str, float]:
        return {name: weight for name, weight in data.items() if weight}
