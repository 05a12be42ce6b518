"""XML as a tree that knows its places, and remembers what has been read of it."""

from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn
from xml.parsers import expat

from attrs import Factory, define

from akpy.model.errors import AkError

MAX_FILE_BYTES = 256 << 20
MAX_TAGS = 4_000_000
MAX_DEPTH = 400

_LFS_POINTER = b"version https://git-lfs"


@define(eq=False)
class Element:
    tag: str
    attributes: dict[str, str]
    file: str  # within the project, with forward slashes
    line: int
    parent: "Element | None"
    children: list["Element"] = Factory(list)
    text: str = ""
    #: Whatever is still unread at the end goes into the report, so that nothing is dropped silently.
    is_read: bool = False

    def get(self, attribute: str) -> str:
        return self.attributes.get(attribute, "")

    def all(self, path: str) -> list["Element"]:
        """Return what lies at a path such as `PointList/Point` or `List/*`, and mark the way as read."""
        found = [self]
        for tag in path.split("/"):
            found = [child for each in found for child in each.children if tag in (child.tag, "*")]
            for each in found:
                each.is_read = True
        return found

    def first(self, path: str) -> "Element | None":
        return next(iter(self.all(path)), None)

    def text_of(self, path: str) -> str:
        found = self.first(path)
        return found.text if found else ""

    def walk(self) -> Iterator["Element"]:
        """Give this element and all below it, in the order of the file."""
        stack = [self]
        while stack:
            yield (element := stack.pop())
            stack.extend(reversed(element.children))


def read_markup(path: Path, file: str) -> Element:
    """Return the root of the XML at `path`. Its elements name `file` as their place."""
    if path.stat().st_size > MAX_FILE_BYTES:
        raise AkError(f"{path} is over {MAX_FILE_BYTES >> 20} MiB; split the work unit in Wwise")
    data = path.read_bytes()
    if data.startswith(_LFS_POINTER):
        raise AkError(f"{path} is a Git LFS pointer and not the file itself; run `git lfs pull`")
    if data.count(b"<") > MAX_TAGS:
        raise AkError(f"{path} has over {MAX_TAGS:,} XML tags; split the work unit in Wwise")
    return _Builder(path, file).parse(data)


class _Builder:
    def __init__(self, path: Path, file: str) -> None:
        self._path = path
        self._file = file
        self._top = Element("", {}, file, 0, None)
        self._open: list[tuple[Element, list[str]]] = [(self._top, [])]
        self._parser = expat.ParserCreate()
        self._parser.buffer_text = True
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.CharacterDataHandler = lambda text: self._open[-1][1].append(text)
        # Entities can be declared nowhere else, so none is ever expanded or fetched.
        self._parser.StartDoctypeDeclHandler = lambda *_: self._refuse(
            "a DOCTYPE can declare entities, which akpy does not expand, and Wwise writes none; remove it"
        )

    def parse(self, data: bytes) -> Element:
        cure = "mend it, or restore the file from version control"
        try:
            self._parser.Parse(data, True)
        except expat.ExpatError as error:
            self._refuse(f"the XML is broken ({expat.ErrorString(error.code)}); {cure}")
        except (LookupError, ValueError):
            self._refuse("the XML names an encoding that cannot be read; save it as UTF-8")
        root = self._top.children[0]
        root.parent = None
        return root

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self._open) > MAX_DEPTH:
            self._refuse(f"the XML is nested more than {MAX_DEPTH} deep; flatten the hierarchy in Wwise")
        parent = self._open[-1][0]
        element = Element(tag, attributes, self._file, self._parser.CurrentLineNumber, parent)
        parent.children.append(element)
        self._open.append((element, []))

    def _end(self, tag: str) -> None:
        element, pieces = self._open.pop()
        element.text = "".join(pieces).strip()

    def _refuse(self, message: str) -> NoReturn:
        line, column = self._parser.CurrentLineNumber, self._parser.CurrentColumnNumber + 1
        raise AkError(f"{self._path}:{line}:{column}: {message}") from None
