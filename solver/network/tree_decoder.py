"""The goal-driven tree decoder (Xie and Sun 2019; MWP-BERT, section 3.3.2).

A node's *goal* attends to the problem and picks a choice. An operator splits its goal into a left goal
and, once the left subtree is known, a right goal. A finished subtree is summed up in one vector.
With `marks_used`, which the papers lack, a number's score also depends on whether the tree already holds it.

Training never walks a tree node by node. Subtree vectors depend only on the gold tokens, so they come
first, all nodes of one height at once; then the goals, all nodes of one depth at once.
The search walks it in `solver.search.networks`, through `step`, `split`, `merge` and `right_goal`.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn

from solver.checkpoint.schema import SolverConfig
from solver.network.choices import grouped_log_probabilities, target_loss
from solver.network.encoder import Memory
from solver.network.layers import Dropout, Gate, linear


class _Problems(NamedTuple):
    roots: Tensor  # [B, hidden]: each problem's first goal
    choices: Tensor  # [B, choices, hidden], averaged over equal values
    states: Tensor  # [B, words, hidden]
    mask: Tensor  # [B, words]
    memory_keys: Tensor  # [B, words, hidden / 2]
    choice_keys: Tensor  # [B, choices, hidden]
    groups: Tensor  # [B, choices]


@dataclass
class _Node:
    number: int
    problem: int
    place: int  # in the prefix order
    choice: int
    children: tuple["_Node", ...] = ()
    height: int = 0


class TreeDecoder(nn.Module):
    def __init__(self, config: SolverConfig) -> None:
        super().__init__()
        size, rate = config.hidden_size, config.dropout
        self.operator_count = len(config.operators)
        self.embedding = nn.Parameter(torch.randn(self.operator_count + len(config.constants), size) * 0.5)
        self.dropout = Dropout(rate)
        self.attend_memory = linear(size, size // 2)
        self.attend_goal = linear(size, size // 2, bias=False)
        self.attend = linear(size // 2, 1, bias=False)
        self.score_choice = linear(size, size)
        self.score_goal = linear(2 * size, size, bias=False)
        self.score = linear(size, 1, bias=False)
        self.left_seed, self.left_goal = Gate(3, size, rate), Gate(1, size, rate)
        self.right_seed, self.right_goal = Gate(3, size, rate), Gate(2, size, rate)
        self.merge = Gate(3, size, rate)
        self.used_mark = nn.Parameter(torch.randn(size) * 0.5) if config.marks_used else None

    def prepare(self, memory: Memory, quantity_words: Tensor, groups: Tensor) -> _Problems:
        batch, _, size = memory.states.shape
        quantities = memory.states.gather(1, quantity_words[..., None].expand(-1, -1, size))
        choices = torch.cat([self.embedding.expand(batch, -1, -1), quantities], 1)
        keys = [self.score_choice(self.embedding).expand(batch, -1, -1), self.score_choice(quantities)]
        equal = (groups[:, :, None] == groups[:, None, :]).to(choices.dtype)
        averaged = equal @ choices / equal.sum(-1, keepdim=True)
        memory_keys = self.attend_memory(memory.states)
        return _Problems(memory.mean(), averaged, *memory, memory_keys, torch.cat(keys, 1), groups)

    def _context(self, problems: _Problems, rows: Tensor, goals: Tensor) -> Tensor:  # [n], [n, H] -> [n, H]
        keys = problems.memory_keys.index_select(0, rows) + self.attend_goal(goals)[:, None]
        scores = self.attend(keys.tanh_()).squeeze(-1).masked_fill(~problems.mask[rows], -torch.inf)
        return (scores.softmax(-1)[:, None] @ problems.states.index_select(0, rows)).squeeze(1)

    def _scores(
        self, problems: _Problems, rows: Tensor, goals: Tensor, contexts: Tensor, earlier: Tensor
    ) -> Tensor:
        """`earlier` is [n, any]: the choices made before each node, padded with -1."""
        query = self.score_goal(self.dropout(torch.cat([goals, contexts], -1)))
        keys = problems.choice_keys.index_select(0, rows) + query[:, None]
        if self.used_mark is not None:
            groups = problems.groups[rows]
            used = (groups[..., None] == earlier[:, None]).any(-1) & (groups >= self.operator_count)
            keys = keys.addcmul(used[..., None].to(keys.dtype), self.used_mark.to(keys.dtype))
        return self.score(keys.tanh_()).squeeze(-1)  # [n, choices]

    def loss(self, problems: _Problems, targets: Tensor) -> Tensor:
        """`targets` is [B, nodes]: choices in prefix order, padded with -1."""
        nodes, roots = self._nodes(targets.tolist())

        def index(values: Sequence[int] | Sequence[tuple[int, ...]]) -> Tensor:
            return targets.new_tensor(values)

        rows, gold = index([node.problem for node in nodes]), index([node.choice for node in nodes])
        tokens = subtrees = problems.choices[rows, gold]
        by_height = defaultdict(list)
        for node in nodes:
            by_height[node.height].append(node)
        for height in range(1, len(by_height)):
            own, left, right = index(
                [(n.number, *(c.number for c in n.children)) for n in by_height[height]]
            ).T
            merged = self.merge(subtrees[left], subtrees[right], tokens[own])
            subtrees = subtrees.index_copy(0, own, merged.to(subtrees.dtype))

        level, goals, visited = roots, problems.roots, []
        while True:
            numbers = index([node.number for node in level])
            contexts = self._context(problems, rows[numbers], goals)
            visited.append((numbers, goals, contexts))
            parents = [place for place, node in enumerate(level) if node.children]
            if not parents:
                break
            lefts, rights = zip(*(level[place].children for place in parents), strict=True)
            left_goals, seeds = self.split(goals[parents], contexts[parents], tokens[numbers[parents]])
            left_subtrees = subtrees[index([node.number for node in lefts])]
            goals = torch.cat([left_goals, self.right_goal(seeds, left_subtrees)])
            level = [*lefts, *rights]

        numbers, goals, contexts = (torch.cat(parts) for parts in zip(*visited, strict=True))
        later = (
            torch.arange(targets.shape[1], device=targets.device) >= index([n.place for n in nodes])[:, None]
        )
        earlier = targets[rows].masked_fill(later, -1)
        scores = self._scores(problems, rows[numbers], goals, contexts, earlier[numbers])
        return target_loss(scores, problems.groups[rows[numbers]], gold[numbers])

    def _nodes(self, targets: list[list[int]]) -> tuple[list[_Node], list[_Node]]:
        nodes: list[_Node] = []
        stack: list[_Node] = []  # ends up holding each problem's root
        for problem, choices in enumerate(targets):
            for place, choice in reversed([pair for pair in enumerate(choices) if pair[1] >= 0]):
                node = _Node(len(nodes), problem, place, choice)
                if choice < self.operator_count:
                    node.children = stack.pop(), stack.pop()
                    node.height = 1 + max(child.height for child in node.children)
                nodes.append(node)
                stack.append(node)
        return nodes, stack

    def step(self, rows: Tensor, goals: Tensor, earlier: Tensor, *prepared: Tensor) -> tuple[Tensor, Tensor]:
        """Each goal's log-probabilities over the choices, and what it read in the problem."""
        problems = _Problems(*prepared)
        contexts = self._context(problems, rows, goals)
        scores = self._scores(problems, rows, goals, contexts, earlier)
        log_p = grouped_log_probabilities(scores.cpu(), problems.groups[rows].cpu())  # MPS has no float64
        return log_p, contexts

    def split(self, goals: Tensor, contexts: Tensor, operators: Tensor) -> tuple[Tensor, Tensor]:
        """An operator's left goal, and the seed of its right goal."""
        parent = goals, contexts, operators
        return self.left_goal(self.left_seed(*parent)), self.right_seed(*parent)
