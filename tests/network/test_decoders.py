"""Each decoder against a slow version written from its paper, one problem and one node at a time."""

import itertools

import pytest
import torch

from solver import Solver
from solver.expression import evaluate, parse
from solver.inputs.encoding import collate, padded
from solver.inputs.trees import to_choices
from solver.search.predict import search
from tests.tiny import tiny_encoder_config, tiny_model

PROBLEMS = [
    ("Tom has 5 apples and buys 7 more. How many in all?", "5+7"),
    ("小明有12个苹果，吃了4个，还剩多少个？", "12-4"),
    ("Ann has 6 boxes with 9 pens each and gives 8. How many are left?", "6*9-8"),
    ("小红有30支笔，又买了10支，平均分给5人，每人多少支？", "(30+10)/5"),
    ("3 boxes, 3 pens each, 2 more by 4 and 20 shared by 5", "(3*3+2)-(4-20/5)"),
    ("Tom has 11 pens.", "11"),
]
ENCODERS = {
    "compact": {"frozen": True, "piece_size": 8, "lstm_layers": 2, "lstm_residual": True, "marks_used": True},
    "bert with BiLSTM": {"quantity_token": "", "pool_words": True, "word_features": False, "lstm_layers": 2},
    "xlm-r with BiLSTM": {"encoder": tiny_encoder_config("xlm-roberta"), "pool_words": True},
    "bert alone": {"lstm_layers": 0, "word_features": False},
    "with attention": {"attention_layers": 1, "pool_words": True},
}


def batch_of(inputs, problems):
    encoded = [inputs.encode(inputs.read(text)) for text, _ in problems]
    targets = [
        to_choices(parse(expression), problem, inputs.config.operators)
        for problem, (_, expression) in zip(encoded, problems, strict=True)
    ]
    return encoded, targets


def memory_of(model, problem):
    batch = collate([problem])
    inputs = (torch.as_tensor(batch[name]) for name in ("piece_ids", "piece_words", "features"))
    return model.encoder(*inputs).states[0]


def gate(module, *inputs):
    x = torch.cat(inputs)
    (w1, w2), (b1, b2) = module.linear.weight.chunk(2), module.linear.bias.chunk(2)
    return torch.sigmoid(w1 @ x + b1) * torch.tanh(w2 @ x + b2)


def plain_tree_log_probability(model, problem, choices):
    d, z, pending = model.decoder, memory_of(model, problem), list(choices)
    embeddings = [*d.embedding, *(z[word] for word in problem.quantity_words)]
    w2 = torch.cat([d.attend_goal.weight, d.attend_memory.weight], 1)
    w4 = torch.cat([d.score_goal.weight, d.score_choice.weight], 1)

    def node(q):
        s = torch.cat(
            [d.attend.weight @ torch.tanh(w2 @ torch.cat([q, z_i]) + d.attend_memory.bias) for z_i in z]
        )
        v = sum(s_i * z_i for s_i, z_i in zip(s.softmax(0), z, strict=True))  # (2), (3)
        keys = [w4 @ torch.cat([q, v, e]) + d.score_choice.bias for e in embeddings]
        if d.used_mark is not None:
            used = {choice for choice in choices[: len(choices) - len(pending)] if choice >= d.operator_count}
            keys = [
                key + d.used_mark * (group in used) for key, group in zip(keys, problem.groups, strict=True)
            ]
        scores = [d.score.weight @ torch.tanh(key) for key in keys]
        choice = pending.pop(0)
        equal = [n for n, group in enumerate(problem.groups) if group == choice]
        log_p = torch.cat(scores).softmax(0)[equal].sum().log()  # (4)
        e = sum(embeddings[n] for n in equal) / len(equal)
        if choice >= d.operator_count:
            return log_p, e
        left_log_p, left = node(gate(d.left_goal, gate(d.left_seed, q, v, e)))  # (5)
        right_log_p, right = node(gate(d.right_goal, gate(d.right_seed, q, v, e), left))  # (6)
        return log_p + left_log_p + right_log_p, gate(d.merge, left, right, e)  # (7)

    return node(z.mean(0))[0]


def plain_copy_log_probability(model, problem, choices):
    d, m = model.decoder, memory_of(model, problem)
    s, cell = torch.tanh(d.initial(m.mean(0))).chunk(2)
    total, size = 0, len(s)
    for choice in [None, *choices]:  # None is the start token
        u = torch.stack([torch.tanh(m_i @ d.copy.weight.T) @ s for m_i in m]) / size**0.25  # (1)
        b = sum(q_i * m_i for q_i, m_i in zip(u.softmax(0), m, strict=True))  # (2), (3)
        v = torch.stack([m_i @ d.attend.weight.T @ s for m_i in m]) / size**0.5  # (4)
        c = sum(d_i * m_i for d_i, m_i in zip(v.softmax(0), m, strict=True))  # (5), (6)
        e = d.start_token
        if choice is not None:
            p = d.generate.weight @ s + d.generate.bias  # (7)
            equal = [n for n, group in enumerate(problem.groups) if group == choice]
            total += torch.cat([p, u[problem.quantity_words]]).softmax(0)[equal].sum().log()
            e = d.embedding.weight[min(choice, d.vocabulary)]
        s, cell = d.cell(d.fuse.weight @ torch.cat([e, b, c]), (s, cell))  # (8)
    return total


PLAIN = {"tree": plain_tree_log_probability, "copy": plain_copy_log_probability}


def sharpened(model):
    """Fresh weights give nearly flat scores, under which a wrong equation would go unseen."""
    for weight in model.decoder.parameters():
        weight.data *= 3
    return model


@pytest.mark.parametrize(("decoder", "marks_used"), [("tree", False), ("tree", True), ("copy", False)])
def test_batched_loss_and_gradients_follow_the_paper(decoder, marks_used):
    model, inputs = tiny_model(decoder_type=decoder, marks_used=marks_used)
    encoded, targets = batch_of(inputs, PROBLEMS)
    weights = list(sharpened(model).decoder.parameters())
    fast = model(collate(encoded), padded(targets, -1))["loss"]
    plain = -sum(PLAIN[decoder](model, *pair) for pair in zip(encoded, targets, strict=True)) / len(encoded)
    torch.testing.assert_close(fast, plain)
    gradients = torch.autograd.grad(fast, weights), torch.autograd.grad(plain, weights)
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize("decoder", PLAIN)
def test_beam_scores_follow_the_paper_for_deep_trees(decoder):
    model, inputs = fitted(ENCODERS["compact"], decoder, steps=40)
    encoded, _ = batch_of(inputs, PROBLEMS)
    beams = search(model, collate(encoded))
    assert max(len(hypothesis.choices) for beam in beams for hypothesis in beam) >= 7
    for problem, beam in zip(encoded, beams, strict=True):
        for hypothesis in beam:
            plain = PLAIN[decoder](model, problem, hypothesis.choices).item()
            assert hypothesis.log_probability == pytest.approx(plain, abs=1e-3)


@pytest.mark.parametrize("decoder", PLAIN)
def test_a_wide_beam_finds_exactly_the_well_formed_trees(decoder):
    settings = {"operators": ["+", "-"], "constants": ["1"], "max_nodes": 4, "beam_size": 50}
    model, inputs = tiny_model(decoder_type=decoder, **settings)
    [beam] = search(model, collate([inputs.encode(inputs.read("Tom has 5 apples and 5 pens."))]))
    numbers = (2, 3)  # the constant, and both fives as one choice
    expected = [(number,) for number in numbers] + list(itertools.product((0, 1), numbers, numbers))
    assert sorted(hypothesis.choices for hypothesis in beam) == sorted(expected)
    assert beam == sorted(beam, key=lambda hypothesis: -hypothesis.log_probability)


def fitted(encoder, decoder, steps):
    model, inputs = tiny_model(decoder_type=decoder, max_nodes=11, **encoder)
    encoded, targets = batch_of(inputs, PROBLEMS)
    batch = collate(encoded), padded(targets, -1)
    optimizer = torch.optim.Adam(model.train().parameters(), lr=6e-3)
    for _ in range(steps):
        optimizer.zero_grad()
        loss = model(*batch)["loss"]
        if loss < 0.08:
            break
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
    return model.eval(), inputs


@pytest.mark.parametrize("decoder", [*PLAIN, "step"])
@pytest.mark.parametrize("encoder", ENCODERS)
def test_every_encoder_and_decoder_fit_a_small_set(encoder, decoder):
    solver = Solver(*fitted(ENCODERS[encoder], decoder, steps=600))
    answers = [solution.answer for solution in solver.solve_batch([text for text, _ in PROBLEMS])]
    assert answers == [evaluate(parse(expression)) for _, expression in PROBLEMS]


@pytest.mark.parametrize("decoder", [*PLAIN, "step"])
def test_the_loss_runs_in_mixed_precision(decoder):
    model, inputs = tiny_model(decoder_type=decoder, lstm_layers=0)
    encoded, targets = batch_of(inputs, PROBLEMS)
    full = model(collate(encoded), padded(targets, -1))["loss"]
    with torch.autocast("cpu", torch.bfloat16):
        mixed = model(collate(encoded), padded(targets, -1))["loss"]
    mixed.backward()
    assert mixed.item() == pytest.approx(full.item(), rel=0.02)
