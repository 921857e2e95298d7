from itertools import combinations
from xml.etree import ElementTree

from hypothesis import given, settings
from hypothesis import strategies as st

from solver.expression import Number, Operation, parse, walk
from solver.ui.solve.tree_svg import tree_svg

numbers = st.builds(Number, st.fractions(-(10**7), 10**7, max_denominator=1000))
trees = st.recursive(
    numbers,
    lambda sub: st.builds(Operation, st.sampled_from(["+", "-", "*", "/", "mod", "ceil"]), sub, sub),
    max_leaves=12,
)


def drawn(tree):
    return ElementTree.fromstring(tree_svg(tree))


def texts(svg, kind):
    return [group.find("{*}text").text for group in svg.findall("{*}g") if kind in group.get("class")]


def test_every_node_shows_its_value():
    svg = drawn(parse("50 - 4 * 6"))
    assert texts(svg, "mwp-node") == ["26", "50", "24", "4", "6"]
    assert texts(svg, "mwp-fork") == ["−", "×"]
    assert svg.get("aria-label") == "50 − 4 × 6 = 26"


@settings(max_examples=40)
@given(trees)
def test_boxes_stay_inside_the_picture_and_never_overlap(tree):
    svg = drawn(tree)
    boxes = [
        [float(rect.get(key)) for key in ("x", "y", "width", "height")] for rect in svg.findall(".//{*}rect")
    ]
    assert len(boxes) == sum(
        1 if isinstance(node, Number) else 2 for node in walk(tree)
    )  # a sign has a box too
    for x, y, width, height in boxes:
        assert 0 <= x <= float(svg.get("width")) - width
        assert 0 <= y <= float(svg.get("height")) - height
    for left, right in combinations(sorted(boxes), 2):
        assert left[1] != right[1] or left[0] + left[2] < right[0]


def test_a_chain_of_ten_operations_fits_a_phone_at_full_size():
    assert float(drawn(parse("+".join("12345678912"))).get("width")) <= 320


def test_a_long_value_is_rounded_and_stays_exact_in_its_tooltip():
    svg = drawn(parse("123456789 * 987654321"))
    assert texts(svg, "mwp-root") == ["≈1.21933e+17"]
    assert svg.find(".//{*}title").text == str(123456789 * 987654321)


def test_a_node_without_a_value_is_still_drawn():
    assert texts(drawn(parse("1 / (2 - 2)")), "mwp-node") == ["?", "1", "0", "2", "2"]


def test_a_label_stays_text():
    assert texts(drawn(Number(parse("1").value, '<b a="">')), "mwp-node") == ['<b a="">']
