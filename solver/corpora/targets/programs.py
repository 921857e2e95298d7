"""Reads a Python solution of plain assignments as a tree. The program is parsed and never run."""

import ast
import re
import warnings
from fractions import Fraction
from functools import partial, reduce
from itertools import islice

from solver.corpora.records import value_of
from solver.corpora.targets.rounding import FACTORS, divided, rounded
from solver.expression import Number, Operation, Tree, walk

NOT_PLAIN = "program is not plain arithmetic"
MAX_NODES = 60  # a program that reuses its variables can unfold into a huge tree

_BINARY = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^", ast.Mod: "mod"}
_DOCSTRING = re.compile(r"(\"\"\"|''').*?\1", re.DOTALL)
_ONE = Number(Fraction(1))

Variables = dict[str, Tree]


def program_tree(source: str) -> Tree | None:
    """What the first function returns. It is read line by line, since many have lost their indentation."""
    _, *body = _DOCSTRING.sub("", source[max(0, source.find("def ")) :]).split("\n")
    variables: Variables = {}
    try:
        for line in filter(None, (line.partition("#")[0].strip() for line in body)):
            with warnings.catch_warnings(action="ignore"):
                statements = ast.parse(line).body
            match statements:
                case [ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value)] if value:
                    variables[name] = _tree(value, variables)
                case [ast.AugAssign(ast.Name(name), operator, value)]:
                    variables[name] = _tree(ast.BinOp(ast.Name(name), operator, value), variables)
                case [ast.Return(value)] if value:
                    return _tree(value, variables)
                case [ast.Import() | ast.ImportFrom()]:
                    pass
                case _:
                    break
    except (SyntaxError, ValueError, RecursionError):
        return None
    return None


def _tree(node: ast.expr, variables: Variables) -> Tree:
    tree = _translated(node, variables)
    if tree is None or any(islice(walk(tree), MAX_NODES, None)):
        raise ValueError(NOT_PLAIN)
    return tree


def _translated(node: ast.expr, variables: Variables) -> Tree | None:
    read = partial(_tree, variables=variables)
    match node:
        case ast.Constant(int() | float() as number):
            return Number(Fraction(repr(number)))
        case ast.Name(name):
            return variables.get(name)
        case ast.Attribute(ast.Name("math"), "pi"):
            return Number(Fraction("3.14"))
        case ast.UnaryOp(ast.USub(), ast.BinOp(ast.UnaryOp(ast.USub(), top), ast.FloorDiv(), bottom)):
            return divided("ceil", read(top), read(bottom))
        case ast.BinOp(left, ast.FloorDiv(), right):
            return _floor_division(read(left), read(right))
        case ast.BinOp(left, operator, right) if type(operator) in _BINARY:
            return Operation(_BINARY[type(operator)], read(left), read(right))
        case ast.Call(ast.Name(name) | ast.Attribute(ast.Name("math"), name), arguments, []):
            return _call(name, list(map(read, arguments)))
    return None


def _floor_division(top: Tree, bottom: Tree) -> Tree:
    match top:
        case Operation("-", Operation("+", dividend, divisor), one) if (divisor, one) == (bottom, _ONE):
            return divided("ceil", dividend, bottom)
    return divided("floor", top, bottom)


def _call(name: str, arguments: list[Tree]) -> Tree | None:
    match name, arguments:
        case "int" | "floor" | "ceil", [tree]:
            return rounded("ceil" if name == "ceil" else "floor", tree)
        case ("float", [tree]) | ("round", [tree, _]):
            return tree
        case "round", [tree] if rounded("floor", tree) == tree:
            return tree
        case "abs", [Operation("-", left, right) as tree]:
            return tree if (value_of(tree) or 0) >= 0 else Operation("-", right, left)
        case _, [_, _, *_] if name in FACTORS:
            return reduce(partial(Operation, name), arguments)
    return None
