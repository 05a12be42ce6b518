import random
import subprocess
import sys
from contextlib import closing

import pytest
from lsprotocol import types

from akpy.dsl.formatting import format_text
from tests.lsp.editor import Editor, Session, applied, cut
from tests.shared import ROOT


def formatting(editor, document):
    params = types.DocumentFormattingParams(document, types.FormattingOptions(4, True))
    return editor.ask(types.TEXT_DOCUMENT_FORMATTING, params)


def test_formatting_is_that_of_fmt_and_leaves_broken_text_alone(editor):
    text = "tone   `🔔`{volume=1dB}  # é\r\nevent e{play `🔔`}"
    edits = formatting(editor, editor.type(text)["text_document"])
    assert applied(text, edits) == format_text(text, "main.ak") != text
    assert not formatting(editor, editor.type("tone   a {")["text_document"])


def test_the_outline_nests_as_the_text_does(editor):
    text = "use playdead\nswitch_group s { a, b }\n"
    text += "group g {\n    random { tone t { pan = 1 % } }\n}\ngraph w { let x = 1 }"
    params = types.DocumentSymbolParams(editor.type(text)["text_document"])
    found = editor.ask(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, params)
    assert [(each.name, [inner.name for inner in each.children]) for each in found] == [
        ("s", ["a", "b"]),
        ("g", ["t"]),
        ("w", ["x"]),
    ]
    assert cut(text, found[1].range) == "group g {\n    random { tone t { pan = 1 % } }\n}"
    assert cut(text, found[1].children[0].range) == "tone t { pan = 1 % }"


def test_symbols_are_found_in_files_that_are_not_open(editor):
    editor.save("more/buses.ak", "bus world { bus FootSteps }")
    editor.type("tone feet {}")
    (found,) = editor.ask(types.WORKSPACE_SYMBOL, types.WorkspaceSymbolParams("ftst"))
    assert (found.name, found.container_name) == ("FootSteps", "world")
    assert found.location.uri == editor.uri("more/buses.ak")


@pytest.mark.parametrize("uri", ["untitled:Untitled-1", "file:///C%3A/no%20such/folder/a.ak"])
def test_text_without_a_file_has_an_outline(editor, uri):
    item, document = types.TextDocumentItem(uri, "ak", 1, "tone a {}"), types.TextDocumentIdentifier(uri)
    editor.tell(types.TEXT_DOCUMENT_DID_OPEN, types.DidOpenTextDocumentParams(item))
    (found,) = editor.ask(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, types.DocumentSymbolParams(document))
    editor.tell(types.TEXT_DOCUMENT_DID_CLOSE, types.DidCloseTextDocumentParams(document))
    assert found.name == "a"


def test_no_request_fails_on_text_that_is_cut_anywhere(editor):
    chance = random.Random(1)
    texts = [path.read_text(encoding="utf-8") for path in sorted((ROOT / "authoring").glob("*/*.ak"))]
    for text in chance.choices(texts, k=8):
        start = chance.randrange(len(text))
        slip = chance.choice(["", "", "`", '"', "(", "{", "}", ".", "\0", "1", " "])
        at = editor.type(f"{text[:start]}{slip}‸{text[start + chance.choice([0, 3, 30, 9999]) :]}")
        if chance.random() < 0.1:
            at["position"] = types.Position(chance.choice([0, 9999]), 9999)
        editor.ask(types.TEXT_DOCUMENT_COMPLETION, types.CompletionParams(**at))
        editor.ask(types.TEXT_DOCUMENT_HOVER, types.HoverParams(**at))
        editor.ask(
            types.TEXT_DOCUMENT_REFERENCES, types.ReferenceParams(**at, context=types.ReferenceContext(True))
        )
        formatting(editor, at["text_document"])
        for each in editor.ask(
            types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, types.DocumentSymbolParams(at["text_document"])
        ):
            assert (
                each.range.start <= each.selection_range.start <= each.selection_range.end <= each.range.end
            )
    editor.type("tone a { volume = 1 }")
    editor.shows("main.ak", "needs a unit")


def test_options_give_the_project_and_nodes_and_what_they_print_is_kept_from_the_protocol(folder):
    nodes = folder / "noisy_nodes.py"
    nodes.write_text(
        "import os\nfrom akpy.graph import node\nprint('hello')\nos.write(1, b'hello\\r\\n\\r\\n')\n"
        "@node\ndef twice(x: float) -> float:\n    return 2 * x\n"
    )
    (folder / "unasked.py").write_text("open(__file__ + '.ran', 'w')")
    for name in ("a", "b"):
        (folder / name).mkdir()
        (folder / name / "main.ak").write_text(
            "graph `é` { output o = twice(1) }, tone é {}", encoding="utf-8"
        )
    capabilities = types.ClientCapabilities(
        general=types.GeneralClientCapabilities(position_encodings=["utf-8"])
    )
    with closing(Session("--project", folder, "--nodes", nodes, capabilities=capabilities)) as session:
        found = Editor(session, folder).shows("b/main.ak", "already declared", "already declared")
    assert found[1].range.start.character == len("graph `é` { output o = twice(1) }, tone ".encode())
    assert not (folder / "unasked.py.ran").exists()


def test_it_ends_when_the_editor_is_gone():
    ended = subprocess.run(
        [sys.executable, "-m", "akpy", "lsp"], input=b"", capture_output=True, timeout=60, cwd=ROOT
    )
    assert (ended.returncode, ended.stdout, ended.stderr) == (1, b"", b"")
