import ast

import pytest

from zice.storage import code_digest

MODULE = '''"""A module."""

def colour():
    """A function.

    It's "quoted".
    """
    return "#fff", """a: # b"""  # white
'''


@pytest.mark.parametrize(
    ("old", "new", "matters"),
    [
        ("A module", "Other words", False),
        ('"quoted"', "plain", False),
        ("# white", "\n\n    # it's white", False),
        ("#fff", "#000", True),
        ("# b", "# c", True),
        ("return", "yield", True),
    ],
)
def test_only_an_edit_to_code_changes_the_digest(tmp_path, monkeypatch, old, new, matters):
    monkeypatch.setattr(code_digest, "PACKAGE", tmp_path)
    monkeypatch.setattr(code_digest, "_source_file", code_digest._source_file.__wrapped__)
    (tmp_path / "before.py").write_text(MODULE)
    (tmp_path / "after.py").write_text(MODULE.replace(old, new))
    before, after = map(code_digest.code_digest, ["zice.before", "zice.after"])
    assert (before != after) == matters


def test_every_statement_of_the_package_is_digested():
    for file in code_digest.PACKAGE.rglob("*.py"):
        tree = ast.parse(file.read_bytes())
        for node in ast.walk(tree):
            if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
                node.body = node.body[1:] if ast.get_docstring(node) else node.body
        names = [node.id for node in ast.walk(tree) if isinstance(node, ast.Name)]
        texts = [
            node.value
            for node in ast.walk(tree)
            if isinstance(node, ast.Constant) and isinstance(node.value, str)
        ]
        digested = code_digest._read(file).decode()
        assert all(word in digested for word in [*names, *filter(str.isidentifier, texts)]), file
