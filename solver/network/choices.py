"""Both decoders pick among *choices*: operators, constants, quantities. Equal values count as one choice."""

import torch
from torch import Tensor


def grouped_log_probabilities(scores: Tensor, groups: Tensor) -> Tensor:  # [n, C], [n, C] -> [n, C]
    """Each value's whole probability, at its first choice; -inf at its other choices and at padding."""
    log_p = scores.float().masked_fill(groups < 0, -torch.inf).log_softmax(-1).double()
    return torch.zeros_like(log_p).scatter_add_(1, groups.clamp(min=0), log_p.exp()).log()


def target_loss(scores: Tensor, groups: Tensor, targets: Tensor) -> Tensor:  # [n, C], [n, C], [n] -> []
    """Summed negative log-likelihood, where any choice of the target's value is right."""
    scores = scores.float().masked_fill(groups < 0, -torch.inf)
    right = scores.masked_fill(groups != targets[:, None], -torch.inf)
    return (scores.logsumexp(-1) - right.logsumexp(-1)).sum()
