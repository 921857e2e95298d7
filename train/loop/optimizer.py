"""The optimizers and the learning-rate schedule."""

from typing import Any

import torch
from torch import Tensor, nn

from train.settings import Recipe

MOMENTUM = 0.9
COVARIANCE_DECAY = 0.95
COVARIANCE_EVERY = 2  # steps
ROOT_EVERY = 20  # steps
DAMPING = 1e-3  # of the mean eigenvalue
UPDATE_SIZE = 0.3  # root mean square of a step over the learning rate; about what AdamW takes


class Shampoo(torch.optim.AdamW):
    """One-sided Shampoo (after Gupta et al. 2018) for groups marked `whiten`, AdamW for the others.

    A matrix's momentum is multiplied by the inverse square root of its gradients' covariance on the input
    side. That learns much more from a step than AdamW, and the root is refreshed rarely enough for a CPU.
    """

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for weight in group["params"] if group.get("whiten") else ():
                if weight.grad is not None:
                    update = self._whitened(self.state[weight], weight.grad)
                    weight.mul_(1 - group["lr"] * group["weight_decay"]).sub_(update, alpha=group["lr"])
                    weight.grad = None  # so that AdamW passes over it
        return super().step(closure)

    @staticmethod
    def _whitened(state: dict[str, Tensor], gradient: Tensor) -> Tensor:
        if not state:
            state["step"] = torch.zeros(())
            state["momentum"] = torch.zeros_like(gradient)
            state["covariance"] = gradient.new_zeros(gradient.shape[1], gradient.shape[1])
        step = int(state["step"])
        state["step"] += 1
        if step % COVARIANCE_EVERY == 0:
            state["covariance"].addmm_(gradient.T, gradient, beta=COVARIANCE_DECAY)
        if step % ROOT_EVERY == 0 or step in (2, 6, 12):
            covariance = state["covariance"] / state["covariance"].diagonal().mean().clamp(min=1e-30)
            covariance.diagonal().add_(DAMPING)
            values, vectors = torch.linalg.eigh(covariance.cpu() if covariance.is_mps else covariance)
            state["root"] = ((vectors * values.clamp(min=DAMPING).rsqrt()) @ vectors.T).to(gradient.device)
        state["momentum"].lerp_(gradient, 1 - MOMENTUM)
        update = gradient.lerp(state["momentum"], MOMENTUM) @ state["root"]
        return update.mul_(UPDATE_SIZE * update.numel() ** 0.5 / update.norm().clamp(min=1e-30))


def build_optimizer(model: nn.Module, recipe: Recipe) -> torch.optim.Optimizer:
    groups: dict[tuple[float, float, bool], list[nn.Parameter]] = {}
    for name, weight in model.named_parameters():
        if weight.requires_grad:
            pretrained, matrix = name.startswith("encoder.transformer."), weight.ndim == 2
            rate = recipe.encoder_learning_rate if pretrained else recipe.learning_rate
            hidden = matrix and not pretrained and "embedding" not in name and min(weight.shape) > 1
            key = rate, recipe.weight_decay if matrix else 0.0, hidden and recipe.optimizer == "shampoo"
            groups.setdefault(key, []).append(weight)
    settings = [
        {"params": weights, "lr": rate, "weight_decay": decay, "whiten": whiten}
        for (rate, decay, whiten), weights in groups.items()
    ]
    if recipe.optimizer == "shampoo":
        # Fused on a GPU, an overflow in mixed precision would not skip the step.
        return Shampoo(settings, fused=next(model.parameters()).is_cpu)
    return torch.optim.AdamW(settings, fused=True)


def rate_factor(step: int, steps: int, recipe: Recipe) -> float:
    warming = (step + 1) / max(1.0, recipe.warmup_share * steps)
    decaying = (steps - step) / max(1.0, recipe.decay_share * steps)
    halvings = int(step / steps * recipe.epochs) // recipe.halve_every if recipe.halve_every else 0
    return max(0.0, min(1.0, warming, decaying)) * 0.5**halvings
