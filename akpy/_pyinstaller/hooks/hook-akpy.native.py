"""Compiles the mixer and all nodes into a game, so that it needs no compiler."""

import shutil
from pathlib import Path
from typing import Any

from PyInstaller import isolated
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import logger


def hook(api: Any) -> None:
    modules = _modules_with_nodes(api.module_graph)
    folder = Path(CONF["workpath"], "akpy")
    shutil.rmtree(folder, ignore_errors=True)
    logger.info("akpy: compiling the mixer and the nodes of %s", ", ".join(["akpy", *modules]))
    isolated.call(_package, modules, str(folder))
    api.add_datas([(str(folder), "akpy/native/packaged")])


def _modules_with_nodes(graph: Any) -> list[str]:
    users = graph.get_code_using("akpy.graph").items()
    modules = sorted(name for name, code in users if "node" in code.co_names and not name.startswith("akpy."))
    for name in modules:
        if type(graph.find_node(name)).__name__ == "Script":
            raise SystemExit(
                f"akpy cannot compile the nodes in {name} without running the game. "
                "Move them to a module of their own, and import that."
            )
    return modules


def _package(modules: list[str], folder: str) -> None:
    """This runs in a process of its own, with no globals."""
    import importlib
    from pathlib import Path

    from akpy.preparing import package

    for module in modules:
        importlib.import_module(module)
    package(Path(folder))
