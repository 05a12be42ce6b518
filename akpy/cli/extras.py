"""What a command says when an extra is not installed."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from akpy.model.errors import AkError


@contextmanager
def needing_extra(extra: str, user: str) -> Iterator[None]:
    """Turn a failed import into the cure. `user` is the command or option that needs the extra."""
    try:
        yield
    except ImportError as error:
        raise AkError(f"{user} needs the extra `{extra}` ({error}); run: {_install_command(extra)}") from None


def _install_command(extra: str) -> str:
    """Name the packages, as no index has akpy-audio, and this Python, as `pip` may be another's."""
    from importlib.metadata import distributions, requires

    lines = (line.partition(";") for line in requires("akpy-audio") or ())
    packages = [f'"{package}"' for package, _, marker in lines if re.search(f"extra == .{extra}.$", marker)]
    # Double quotes mean the same to sh and to Windows.
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    pip = f"{python} -m pip" if find_spec("pip") else f"pip --python {python}"
    install = f"{pip} install {' '.join(packages)}"
    if extra == "play" and any(distributions(name="pygame")):
        # pygame-ce has the same files, and pip would leave a mix of the two.
        return f"{pip} uninstall pygame, and then: {install}"
    return install
