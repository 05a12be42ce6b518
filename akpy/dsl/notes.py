"""What the checker took each token for, recorded for an editor. A plain load takes no notes.

To learn what may stand in some place, an editor loads the text with `CURSOR` there. That is no known word,
so the checker looks for the nearest among those that would fit, and they are the answer.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from attrs import Factory, define, frozen

from akpy.dsl.syntax import Token

if TYPE_CHECKING:
    from akpy.dsl.fields import Block, Table
    from akpy.dsl.values import Quantity
    from akpy.graph.pins import Pin
    from akpy.graph.signatures import Signature
    from akpy.model.effects import Effect

CURSOR = "akpy_cursor"


@frozen
class Symbol:
    """What a name stands for. It can be compared only with those of the same load."""

    noun: str
    name: str
    declaration: Token | None  # the first, where there may be several
    is_built_in: bool = False


@define
class Notes:
    symbols: dict[Token, Symbol] = Factory(dict)
    #: For the first token of each item, the block that it stands in and the properties of that.
    blocks: dict[Token, tuple["Block", "Table"]] = Factory(dict)
    nodes: dict[Token, "Signature"] = Factory(dict)
    pins: dict[Token, "Pin"] = Factory(dict)
    #: Each effect of a chain, by its identity, as equal ones may be declared in several places.
    effects: dict[int, tuple["Effect", Symbol]] = Factory(dict)
    #: The name that an extension has read last, which it may then look up as plain text.
    last_name: Token | None = None

    #: The words that would fit at `CURSOR`, each with the noun of its name space if it has one.
    offers: dict[str, str] = Factory(dict)
    quantities: list["Quantity"] = Factory(list)
    #: What a message would say was expected there, in a block that has no place for it.
    expected: str = ""

    def offer(self, written: str, words: Iterable[str], noun: str = "") -> None:
        if written == CURSOR:
            for word in words:
                self.offers.setdefault(word, noun)
