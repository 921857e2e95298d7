"""The one model class: an encoder and one of two decoders, as the config says."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from solver.network.config import SolverConfig
from solver.network.copy_decoder import CopyDecoder
from solver.network.encoder import Encoder
from solver.network.layers import speed_up_linear_layers
from solver.network.tree_decoder import TreeDecoder
from solver.search.beam import Hypothesis, beam_search


class SolverModel(PreTrainedModel):
    config: SolverConfig
    config_class = SolverConfig
    main_input_name = "piece_ids"

    def __init__(self, config: SolverConfig) -> None:
        super().__init__(config)
        self.encoder = Encoder(config)
        self.decoder = TreeDecoder(config) if config.decoder_type == "tree" else CopyDecoder(config)
        speed_up_linear_layers(self)
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        """Every layer has initialised itself."""

    def prepare(self, batch: dict[str, Tensor]) -> Any:
        """Encodes a batch from `inputs.collate` into what the decoder works on."""
        memory = self.encoder(
            batch["piece_ids"], batch["piece_words"], batch["features"], batch.get("piece_states")
        )
        return self.decoder.prepare(memory, batch["quantity_words"], batch["groups"])

    def forward(self, batch: dict[str, Tensor], targets: Tensor) -> dict[str, Tensor]:
        """The loss is the mean negative log-probability of a problem's gold tree."""
        return {"loss": self.decoder.loss(self.prepare(batch), targets) / len(targets)}

    @torch.inference_mode()
    def search(self, batch: dict[str, Tensor]) -> list[list[Hypothesis]]:
        batch = {name: tensor.to(self.device) for name, tensor in batch.items()}
        return beam_search(self.decoder, self.prepare(batch), self.config, self.device)
