"""What a node names in its first argument: what a wave plays, an event, a message, a side."""

from akpy.dsl.context import Context
from akpy.dsl.graphs import tree
from akpy.dsl.graphs.drafts import DraftGraph
from akpy.dsl.kinds.node import Node, Seat
from akpy.dsl.kinds.sounds import read_sound
from akpy.dsl.names import MAX_NAME_LENGTH
from akpy.dsl.notes import Symbol
from akpy.dsl.report import Fault, listed
from akpy.dsl.syntax import STRING, Item, Token
from akpy.graph.signatures import SIDES, Subject
from akpy.model.objects import RandomContainer
from akpy.model.waves import unfit_for_wave

_EXAMPLES = {
    Subject.OBJECT: ("what it plays", '"audio/shot.wav"'),
    Subject.EVENT: ("the name of an event", "ricochet"),
    Subject.PARAMETER: ("the name of a parameter", "speed"),
    Subject.MESSAGE: ("the name of a message", "gunfire"),
    Subject.LABEL: ("a label", "level, value"),
    Subject.SIDE: ("a side", "left"),
    Subject.MATERIAL: ("the name of a material", "metal"),
}
_OTHER_FORMS = {
    Subject.INPUT: "declare it, as in 'input speed = 0', and use its name",
    Subject.SWITCH: "write a test such as 'surface is metal'",
    Subject.STATE: "write a test such as 'mood is tense'",
}


class Subjects:
    def __init__(self, context: Context, graph: DraftGraph) -> None:
        self._context, self._graph = context, graph
        self._keys: dict[str, str] = {}  # by path, so that waves of one file share its sound

    def read(self, subject: Subject, call: tree.Call) -> str:
        if subject in _OTHER_FORMS:
            raise Fault(call.first, f"{call.first} cannot be called; {_OTHER_FORMS[subject]}")
        context, token = self._context, subject_token(call)
        if token is None:
            what, example = _EXAMPLES[subject]
            place = call.arguments[0].first if call.arguments else call.first
            raise Fault(place, f"{call.first} takes {what} first, as in: {call.first.text}({example})")
        if subject is Subject.OBJECT:
            return self._files(token) if token.type == STRING else self._declared(token)
        if subject in (Subject.EVENT, Subject.PARAMETER):
            return context.resolve.one(
                context.events if subject is Subject.EVENT else context.parameters, token
            )
        if subject is Subject.SIDE and token.text.lower() not in SIDES:
            cure = context.report.suggest(token.text, SIDES, f"use {listed(SIDES)}")
            raise Fault(token, f"{token} is not a side; {cure}")
        if subject is Subject.MESSAGE and (notes := context.report.notes):
            notes.symbols[token] = Symbol("message", token.text.lower(), None)
        return free_name(token) if subject is Subject.LABEL else free_name(token).lower()

    def _declared(self, token: Token) -> str:
        objects = self._context.objects
        key = self._context.resolve.one(objects, token)
        if cause := unfit_for_wave(key, objects.definitions):
            can = "a wave plays a file, a sound, a tone, or a random container of those in step play"
            raise Fault(token, f"{can}, and {token} {cause}; to play that, use 'post_event'")
        return key

    def _files(self, path: Token) -> str:
        if path.text not in self._keys:
            is_list = len(self._context.files.find(path)) > 1
            parent = self._reader(path, self._graph.key).new_key(path.text) if is_list else self._graph.key
            reader = self._reader(path, parent)
            keys = tuple(child.key for child in read_sound(reader))
            if is_list:
                weights = (1.0,) * len(keys)
                reader.define(
                    RandomContainer(key=parent, parent=self._graph.key, children=keys, weights=weights), path
                )
            self._keys[path.text] = parent if is_list else keys[0] or ""
        return self._keys[path.text]

    def _reader(self, path: Token, parent: str) -> Node:
        seat = Seat(parent, self._graph.storage, is_child=True)
        return Node(self._context, Item((path,)), None, (path,), seat, lambda *_: [])


def subject_token(call: tree.Call) -> Token | None:
    """Return the first argument, if it is a bare name or path."""
    if not call.arguments:
        return None
    first = call.arguments[0]
    is_bare = isinstance(first.value, tree.Name | tree.Text) and first.first is first.last
    return first.first if is_bare else None


def free_name(token: Token) -> str:
    """Return a name that needs no declaration."""
    if not token.text.strip() or len(token.text) > MAX_NAME_LENGTH:
        raise Fault(token, f"a name must have from 1 to {MAX_NAME_LENGTH} characters")
    return token.text
