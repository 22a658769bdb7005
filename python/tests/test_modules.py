"""The package's modules can be read one after another."""

import ast
from collections.abc import Iterator
from graphlib import TopologicalSorter
from pathlib import Path

import octex

MODULES = {file.stem: file for file in Path(octex.__file__).parent.glob("*.py")}


def imported(file: Path) -> Iterator[str]:
    """Also those in functions and under TYPE_CHECKING. A public name comes from `__init__`."""
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), f"{file.name} has a relative import"
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                package, module, *_ = f"{prefix}{alias.name}.".split(".")
                if package == "octex":
                    yield module if module in MODULES else "__init__"


def test_no_module_imports_itself_through_others() -> None:
    sorter = TopologicalSorter({name: set(imported(file)) for name, file in MODULES.items()})
    order = list(sorter.static_order())  # It raises CycleError.
    assert order.index("_errors") < order.index("_build") < order.index("__init__")
