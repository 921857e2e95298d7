import copy

import pytest
import torch
from torch import nn

from solver.network.layers import speed_up_linear_layers


def usual_and_fast(bias=True):
    torch.manual_seed(0)
    usual = nn.Sequential(nn.Linear(384, 256, bias))
    fast = copy.deepcopy(usual)
    speed_up_linear_layers(fast)
    return usual, fast


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("shape", [(1,), (200,), (4, 50), (0,)])
@pytest.mark.parametrize("stride", [1, 2])
def test_a_fast_linear_layer_infers_what_the_usual_one_does(bias, shape, stride):
    usual, fast = usual_and_fast(bias)
    x = torch.randn(*shape, 384 * stride)[..., ::stride]
    with torch.inference_mode():
        torch.testing.assert_close(fast(x), usual(x))


def test_a_fast_linear_layer_trains_as_the_usual_one_does():
    usual, fast = usual_and_fast()
    x = torch.randn(200, 384)
    for model in usual, fast:
        model(x).square().sum().backward()
    assert torch.equal(fast[0].weight.grad, usual[0].weight.grad)
    assert fast.state_dict().keys() == usual.state_dict().keys()
