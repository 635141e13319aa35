import ast
from collections import Counter

import stego
from tests.library.support import ROOT


def test_every_public_name_can_be_imported():
    imported = {}
    exec("from stego import *", imported)
    assert imported.keys() - {"__builtins__"} == set(stego.__all__)
    assert {name for names in stego._ON_DEMAND.values() for name in names} <= set(stego.__all__)
    assert stego.sealed.seal and stego.training.train


def test_no_two_classes_share_a_name():
    """The search has a class for each format, under the same name."""
    paths = (path for path in (ROOT / "stego").rglob("*.py") if "finding" not in path.relative_to(ROOT).parts)
    nodes = (node for path in paths for node in ast.walk(ast.parse(path.read_bytes())))
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
