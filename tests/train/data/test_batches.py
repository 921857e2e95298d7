from collections import Counter

import numpy as np

from train.data.batches import MixSampler


def epoch_of(sampler, number):
    sampler.epoch = number
    return list(sampler)


def test_each_set_is_drawn_at_its_weight():
    rows = Counter(MixSampler([10, 20, 40], [3, 1, 0.25], [1] * 70, batch_size=4, seed=1))
    assert [rows[n] for n in range(30)] == [3] * 10 + [1] * 20
    assert sum(rows[n] for n in range(30, 70)) == 10


def test_a_light_set_shows_every_row_before_it_repeats_one():
    sampler = MixSampler([40], [0.25], [1] * 40, batch_size=5, seed=1)
    assert sorted(row for number in range(4) for row in epoch_of(sampler, number)) == list(range(40))


def test_the_order_depends_on_seed_and_epoch_alone():
    one, same, other = (MixSampler([50], [1], [1] * 50, batch_size=5, seed=seed) for seed in (1, 1, 2))
    assert epoch_of(one, 0) != epoch_of(one, 3) == epoch_of(same, 3) != epoch_of(other, 3)


def test_batches_are_full_and_of_similar_length():
    lengths = np.random.default_rng(0).integers(10, 200, 795)
    sampler = MixSampler([795], [1], lengths, batch_size=8, seed=1)
    assert len(sampler) == 800 and set(sampler) == set(range(795))
    batches = lengths[list(sampler)].reshape(-1, 8)
    assert 8 * batches.max(1).sum() < 1.03 * batches.sum()
    assert list(batches[:, 0]) != sorted(batches[:, 0])
