"""What has been released is kept for good. If a pinned line is gone, mend akpy and never the pins."""

import ast

import pytest

from tests.shared import ROOT
from tests.system.surface import PINS, PUBLIC_MODULES, pinned


@pytest.mark.parametrize("path", PINS, ids=lambda path: path.stem)
def test_all_that_is_pinned_is_still_there(path):
    assert pinned(path) and sorted(pinned(path) - set(PINS[path]())) == []


@pytest.mark.parametrize("path", PINS, ids=lambda path: path.stem)
def test_nothing_becomes_public_by_accident(path):
    new = sorted(set(PINS[path]()) - pinned(path))
    assert new == [], "make it private, or pin it with `python -m tests.system.surface`"


def test_only_the_public_modules_have_a_list_of_public_names():
    listing = set()
    for path in (path for package in ("akpy", "playdead") for path in (ROOT / package).rglob("*.py")):
        if "__all__" in (text := path.read_text(encoding="utf-8")) and any(
            isinstance(node, ast.Name) and node.id == "__all__" for node in ast.walk(ast.parse(text))
        ):
            listing.add(".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"))
    assert listing == set(PUBLIC_MODULES)
