"""The option `--nodes`, which imports the modules that hold a game's own nodes."""

import importlib
import importlib.util
import sys
import traceback
from pathlib import Path

import click

from akpy.model.errors import AkError


def import_nodes(module: str) -> None:
    """Import a module by its name, with the current folder importable, or by the path of its file."""
    try:
        if module.lower().endswith(".py"):
            _import_file(Path(module))
        elif all(part.isidentifier() for part in module.split(".")):
            _make_importable(Path.cwd())
            importlib.import_module(module)
        else:
            raise AkError("that is neither the name of a module nor the path of a .py file")
    except (Exception, SystemExit) as error:
        raise AkError(f"--nodes {module}: {_cause(module, error)}") from None


def _import_file(path: Path) -> None:
    if not path.is_file():
        raise AkError("there is no such file; check the path")
    path = path.resolve()
    if known := sys.modules.get(path.stem):
        if Path(getattr(known, "__file__", None) or "").resolve() == path:
            return
        raise AkError(f"Python already has another module named {path.stem!r}; rename the file")
    # As for a script, the modules beside it can be imported.
    _make_importable(path.parent)
    spec = importlib.util.spec_from_file_location(path.stem, path)
    if spec is None or spec.loader is None:
        raise AkError("Python cannot import this file; end its name in '.py', in lower case")
    sys.modules[path.stem] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(sys.modules[path.stem])
    except BaseException:
        del sys.modules[path.stem]
        raise


def _make_importable(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    importlib.invalidate_caches()


def _cause(module: str, error: BaseException) -> str:
    if isinstance(error, AkError):
        return str(error)
    if isinstance(error, ModuleNotFoundError) and f"{module}.".startswith(f"{error.name}."):
        return (
            "there is no such module; run akpy in the folder that holds it, or give the path of its .py file"
        )
    if isinstance(error, SyntaxError):
        return f"{error.filename}:{error.lineno}: {error.msg}"
    frames = traceback.extract_tb(error.__traceback__)
    where = [f"{frame.filename}:{frame.lineno}: " for frame in frames if frame.name == "<module>"]
    return f"{''.join(where[-1:])}{type(error).__name__}: {error}"


def _import_all(context: click.Context, option: click.Parameter, modules: tuple[str, ...]) -> None:
    for module in modules:
        import_nodes(module)


nodes_option = click.option(
    "--nodes",
    metavar="MODULE",
    multiple=True,
    expose_value=False,
    callback=_import_all,
    help="Import a module, or a .py file, that holds nodes for graphs.",
)
