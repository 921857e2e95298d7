"""An expression tree drawn as SVG: each node's value in a box, its operator on the fork below.

Subtrees are pushed together until their outlines touch (Reingold and Tilford's rule), so a long chain of
operations stays narrow. The drawing reads in plain line art by itself, and style.css colours it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from itertools import zip_longest

from solver.errors import ExpressionError
from solver.expression import OPERATORS, Number, Tree, evaluate_flagged, to_infix
from solver.expression.steps import value_text, works_in_fractions

# In pixels.
FONT_SIZE = 16
CHARACTER_WIDTH = 10  # of a bold digit, in the wider system fonts
BOX_HEIGHT = 30
BOX_PADDING = 18
MIN_BOX_WIDTH = 36
GAP = 10
FORK_DROP = 50  # from the top of a box to the centre of its operator
FORK_RADIUS = 12
LONG_FORK_RADIUS = 21  # half the width of a sign such as mod
FORK_WIDTHS = (88, 68, 48)  # the least; a tree gets the roomiest with which it fits a phone
PHONE_WIDTH = 310
CORNER = 9
LEVEL_HEIGHT = 70
MARGIN = 2

MAX_LABEL = 12  # characters; a longer value is rounded, and stays exact in its tooltip
MIN_SCALE = 0.75  # a tree that would have to shrink further scrolls instead


@dataclass(frozen=True)
class _Placed:
    node: Tree
    text: str
    tooltip: str
    outline: list[tuple[float, float]]  # left and right edge of each level, from this node's centre
    children: tuple["_Placed", ...] = ()
    spread: float = 0  # from this node's centre to either child's


def tree_svg(tree: Tree, *, mark_origins: bool = False) -> str:
    """`mark_origins` gives a dashed box to each number that is not in the problem's text."""
    for fork_width in FORK_WIDTHS:
        root = _place(tree, works_in_fractions(tree), fork_width)
        left = min(edge for edge, _ in root.outline) - MARGIN
        width = max(edge for _, edge in root.outline) + MARGIN - left
        if width <= PHONE_WIDTH:
            break
    height = (len(root.outline) - 1) * LEVEL_HEIGHT + BOX_HEIGHT + 2 * MARGIN
    description = f"{to_infix(tree)} {root.text if root.text.startswith('≈') else '= ' + root.text}"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="mwp-tree" role="img" '
        f'aria-label="{escape(description)}" viewBox="0 0 {width:g} {height}" width="{width:g}" '
        f'height="{height}" style="min-width:{width * MIN_SCALE:.0f}px" font-size="{FONT_SIZE}" '
        f'text-anchor="middle" fill="currentColor">'
        f"{''.join(_draw(root, -left, MARGIN, mark_origins, is_root=True))}</svg>"
    )


def _place(node: Tree, fractions: bool, fork_width: int) -> _Placed:
    text, tooltip = _texts(node, fractions)
    half = max(MIN_BOX_WIDTH, _text_width(text) + BOX_PADDING) / 2
    if isinstance(node, Number):
        return _Placed(node, text, tooltip, [(-half, half)])
    left, right = _place(node.left, fractions, fork_width), _place(node.right, fractions, fork_width)
    touching = max(a[1] - b[0] for a, b in zip(left.outline, right.outline, strict=False))
    spread = max(touching + GAP, fork_width, 2 * (_half_fork(node.operator) + CORNER)) / 2
    outline = [(-half, half)]
    for a, b in zip_longest(left.outline, right.outline):
        edges = [edge - spread for edge in a or ()] + [edge + spread for edge in b or ()]
        outline.append((min(edges), max(edges)))
    return _Placed(node, text, tooltip, outline, (left, right), spread)


def _texts(node: Tree, fractions: bool) -> tuple[str, str]:
    try:
        value, approximate = evaluate_flagged(node)
    except ExpressionError as error:
        return "?", str(error)
    text = ("≈" if approximate else "") + value_text(node, fractions)
    return (text, "") if len(text) <= MAX_LABEL else (f"≈{float(value):.6g}", text)


def _text_width(text: str) -> float:
    widths = {".": 0.5, "/": 0.6, "%": 1.6, "≈": 1.3}
    return CHARACTER_WIDTH * sum(widths.get(sign, 1 if sign.isascii() else 1.6) for sign in text)


def _draw(placed: _Placed, x: float, y: float, mark_origins: bool, is_root: bool = False) -> Iterator[str]:
    node, half = placed.node, placed.outline[0][1]
    if isinstance(node, Number):
        kind = "mwp-known" if mark_origins and node.origin != "text" else "mwp-given"
    else:
        kind = "mwp-root" if is_root else "mwp-worked"
        yield _fork(node.operator, x, y, placed.spread)
    dashes = ' stroke-dasharray="4 3"' if kind == "mwp-known" else ""
    tooltip = f"<title>{escape(placed.tooltip)}</title>" if placed.tooltip else ""
    yield (
        f'<g class="mwp-node {kind}">{tooltip}<rect x="{x - half:g}" y="{y:g}" width="{2 * half:g}" '
        f'height="{BOX_HEIGHT}" rx="{BOX_HEIGHT // 2 if placed.children else 6}" fill="none" '
        f'stroke="currentColor"{dashes}/>{_text(placed.text, x, y + BOX_HEIGHT / 2)}</g>'
    )
    for child, side in zip(placed.children, (-1, 1), strict=False):
        yield from _draw(child, x + side * placed.spread, y + LEVEL_HEIGHT, mark_origins)


def _half_fork(operator: str) -> int:
    return LONG_FORK_RADIUS if len(OPERATORS[operator].sign) > 1 else FORK_RADIUS


def _fork(operator: str, x: float, y: float, spread: float) -> str:
    centre, half = y + FORK_DROP, _half_fork(operator)
    path = f"M{x:g} {y + BOX_HEIGHT:g}V{centre - FORK_RADIUS:g}"
    for side in (-1, 1):
        path += (
            f"M{x + side * half:g} {centre:g}H{x + side * (spread - CORNER):g}"
            f"q{side * CORNER} 0 {side * CORNER} {CORNER}V{y + LEVEL_HEIGHT:g}"
        )
    return (
        f'<g class="mwp-fork{" mwp-long-sign" * (half > FORK_RADIUS)}">'
        f'<path d="{path}" fill="none" stroke="currentColor"/>'
        f'<rect x="{x - half:g}" y="{centre - FORK_RADIUS:g}" width="{2 * half}" height="{2 * FORK_RADIUS}" '
        f'rx="{FORK_RADIUS}" fill="none" stroke="currentColor"/>'
        f"{_text(OPERATORS[operator].sign, x, centre - 1)}</g>"
    )


def _text(text: str, x: float, y: float) -> str:
    return f'<text x="{x:g}" y="{y:g}" dy=".35em">{escape(text)}</text>'
