"""`use NAME`: finds an extension, and hands it its declarations.

An extension is imported only for a project that names it, and its kinds hold only in the files that do.
There they win over akpy's own, so that a kind which akpy gains later changes no file's meaning.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

from attrs import Factory, define, field, frozen
from attrs.validators import deep_iterable, instance_of, is_callable

from akpy.dsl import syntax
from akpy.dsl.context import Context
from akpy.dsl.extensions.checker import Checker
from akpy.dsl.extensions.text import Item
from akpy.dsl.fields import expect_plain_heading
from akpy.dsl.names import expect_name
from akpy.dsl.report import Fault, listed
from akpy.dsl.source import Source
from akpy.dsl.syntax import Token
from akpy.model.errors import Place

ENTRY_POINTS = "akpy.extensions"


@frozen(kw_only=True)
class Extension:
    """What an entry point of the group `akpy.extensions` names."""

    #: The words that start its declarations, in lower case.
    kinds: tuple[str, ...] = field(validator=deep_iterable(instance_of(str), instance_of(tuple)))
    #: Stored with the data. Raise it when an earlier release could no longer read them.
    version: int = field(validator=instance_of(int))
    #: Turns all its declarations into one frozen attrs record, which is ignored if there are errors.
    read: Callable[[Checker, Sequence[Item]], object] = field(validator=is_callable())


@frozen
class Checked:
    """What an extension made of its declarations."""

    name: str
    version: int
    record: object
    place: Place  # of the first `use`
    kinds: tuple[str, ...]


@define(eq=False)
class _Use:
    token: Token
    extension: Extension | None  # None if it could not be loaded
    items: list[syntax.Item] = Factory(list)

    @property
    def kinds(self) -> tuple[str, ...]:
        return self.extension.kinds if self.extension else ()


class Extensions:
    def __init__(self, context: Context, own_kinds: Collection[str]) -> None:
        self._context, self._own_kinds = context, own_kinds
        self._uses: dict[str, _Use] = {}
        self._by_file: dict[Source, list[_Use]] = defaultdict(list)

    def take(self, items: list[syntax.Item]) -> list[syntax.Item]:
        """Keep the `use` lines and the extensions' declarations, and return the others."""
        report, others = self._context.report, []
        for item in items:
            if item.word(0) == "use":
                with report:
                    self._use(item)
        for item in items:
            with report:
                if item.word(0) != "use" and not self._claim(item):
                    others.append(item)
        return others

    def read(self) -> tuple[Checked, ...]:
        checked = []
        for name, use in sorted(self._uses.items()):
            if use.extension is None:
                continue
            items = [Item(self._context, item) for item in use.items]
            with self._context.report:
                try:
                    record = use.extension.read(Checker(self._context), items)
                except Fault:
                    raise
                except Exception as error:
                    raise Fault(use.token, failure(name, "failed", error)) from error
                checked.append(Checked(name, use.extension.version, record, use.token.place, use.kinds))
        return tuple(checked)

    def _use(self, item: syntax.Item) -> None:
        if len(item.head) < 2 or item.link or item.block is not None:
            raise Fault(item.first, "expected only the name of an extension after 'use'")
        token = expect_name(item.head[1], "an extension")
        expect_plain_heading(self._context, item)
        use = self._uses.setdefault(token.text.lower(), _Use(token, None))
        if use not in self._by_file[token.source]:
            self._by_file[token.source].append(use)
        if use.token is token:
            use.extension = self._load(token)

    def _load(self, token: Token) -> Extension:
        # Imported here, as it is slow and most projects have no use for it.
        from importlib.metadata import entry_points

        name = token.text.lower()
        try:
            installed = entry_points(group=ENTRY_POINTS)
            targets = {entry.value: entry for entry in installed if entry.name.lower() == name}
            loaded = [entry.load() for entry in targets.values()] if len(targets) == 1 else []
        except Exception as error:
            raise Fault(token, failure(name, "cannot be loaded", error)) from error
        if not targets:
            cure = self._context.report.suggest(name, installed.names, "install the package that has it")
            raise Fault(token, f"no extension named {token} is installed; {cure}")
        if not loaded:
            rivals = listed(sorted(targets), "and")
            raise Fault(token, f"{rivals} are each installed as the extension {token}; keep one package")
        if not isinstance(loaded[0], Extension):
            cause = TypeError("its entry point must name an akpy.extensions.Extension")
            raise Fault(token, failure(name, "cannot be loaded", cause))
        return loaded[0]

    def _claim(self, item: syntax.Item) -> bool:
        first, uses = item.first, self._by_file[item.first.source]
        owners = [use for use in uses if first.word in use.kinds]
        if len(owners) > 1:
            rivals = listed((str(use.token) for use in owners), "and")
            raise Fault(first, f"{rivals} each have the kind {first}; use them in separate files")
        if owners:
            if len(item.head) < 2:
                raise Fault(first, f"expected a name after {first}")
            if item.link:
                raise Fault(item.link, f"unexpected {item.link}; write '{first.text} name {{ items }}'")
            owners[0].items.append(item)
            return True
        if first.word in self._own_kinds or item.link:
            return False
        if any(use.extension is None for use in uses):
            return True  # It may be a kind of the extension whose fault has been reported.
        for name, use in self._uses.items():
            if first.word in use.kinds:
                self._context.report.excuse(item.tokens())
                raise Fault(first, f"{first} is a kind of '{name}'; add 'use {name}' to this file")
        kinds = [kind for use in uses for kind in use.kinds]
        self._context.report.offer(first, ["use"])
        if (match := self._context.report.nearest(first.text, [*kinds, *self._own_kinds])) in kinds:
            self._context.report.excuse(item.tokens())
            raise Fault(first, f"{first} is not a kind of declaration; did you mean '{match}'?")
        return False


def failure(name: str, what: str, error: Exception) -> str:
    cause = " ".join(f"{type(error).__name__}: {error}".split())
    return f"the extension '{name}' {what} ({cause}); upgrade or reinstall it, or tell its makers"
