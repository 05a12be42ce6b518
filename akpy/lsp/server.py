"""The protocol: what an editor may ask, and which module answers."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import BinaryIO

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from akpy.dsl.formatting import format_text
from akpy.dsl.parser import parse_anew
from akpy.dsl.source import NotTextError
from akpy.lsp import completion, navigation, renaming, symbols
from akpy.lsp.hover import hover
from akpy.lsp.outline import outline
from akpy.lsp.project import path_of
from akpy.lsp.text import Text
from akpy.lsp.workspace import Workspace
from akpy.model.errors import AkError

_MOST_SYMBOLS = 500


def serve(output: BinaryIO, projects: Sequence[Path]) -> int:
    """Return the exit status, which by the protocol is 0 only after a `shutdown`."""
    # Whole texts are sent, as pygls would apply a part at line ends that editors do not count.
    server = LanguageServer("akpy", version("akpy-audio"), types.TextDocumentSyncKind.Full)
    workspace, status = Workspace(server, projects), 1

    @server.feature(types.SHUTDOWN)
    def shut_down(params: None) -> None:
        nonlocal status
        status = 0
        workspace.end()

    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_no_refusal)
    _follow_documents(server, workspace)
    _answer_at_cursor(server, workspace)
    _answer_on_whole_files(server, workspace)
    try:
        server.start_io(stdout=output)
    finally:
        workspace.end()
    return status


def _follow_documents(server: LanguageServer, workspace: Workspace) -> None:
    @server.feature(types.INITIALIZED)
    def initialized(params: types.InitializedParams) -> None:
        workspace.arrange()

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def folders_changed(params: types.DidChangeWorkspaceFoldersParams) -> None:
        workspace.arrange()

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        workspace.open(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        workspace.change(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        workspace.close(params.text_document.uri)


def _answer_at_cursor(server: LanguageServer, workspace: Workspace) -> None:
    @server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(list(completion.TRIGGERS)))
    def complete(params: types.CompletionParams) -> types.CompletionList | None:
        at = workspace.at(params.text_document.uri, params.position)
        return completion.complete(*at) if at else None

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    def explain(params: types.HoverParams) -> types.Hover | None:
        if (at := workspace.at(params.text_document.uri, params.position)) and (found := hover(*at)):
            content = types.MarkupContent(types.MarkupKind.Markdown, found[1])
            return types.Hover(content, workspace.location(at[0], found[0]).range)
        return None

    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    def definition(params: types.DefinitionParams) -> types.Location | None:
        at = workspace.at(params.text_document.uri, params.position)
        return workspace.location(at[0], token) if at and (token := navigation.definition(*at)) else None

    @server.feature(types.TEXT_DOCUMENT_REFERENCES)
    def references(params: types.ReferenceParams) -> list[types.Location]:
        if at := workspace.at(params.text_document.uri, params.position):
            tokens = navigation.references(*at, with_declaration=params.context.include_declaration)
            return [workspace.location(at[0], token) for token in tokens]
        return []

    @server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
    def prepare_rename(params: types.PrepareRenameParams) -> types.PrepareRenamePlaceholder | None:
        at = workspace.at(params.text_document.uri, params.position)
        with _refusing():
            if at and (token := renaming.renamable(*at)):
                return types.PrepareRenamePlaceholder(at[0].text(path_of(token)).range_of(token), token.text)
        return None

    @server.feature(types.TEXT_DOCUMENT_RENAME)
    def rename(params: types.RenameParams) -> types.WorkspaceEdit | None:
        if at := workspace.at(params.text_document.uri, params.position):
            with _refusing():
                edits = renaming.rename(*at, params.new_name)
            return types.WorkspaceEdit({workspace.uri_of(path): each for path, each in edits.items()})
        return None


def _answer_on_whole_files(server: LanguageServer, workspace: Workspace) -> None:
    def text_of(uri: str) -> Text:
        if found := workspace.find(uri):
            return found[0].text(found[1])
        return Text(server.workspace.get_text_document(uri).source, workspace.encoding)

    @server.feature(types.TEXT_DOCUMENT_FORMATTING)
    def format_(params: types.DocumentFormattingParams) -> list[types.TextEdit]:
        text = text_of(params.text_document.uri)
        try:
            formatted = format_text(text.raw, params.text_document.uri)
        except (AkError, NotTextError):
            # Editors format at each save, and the errors are shown already.
            return []
        return [] if formatted == text.raw else [types.TextEdit(text.range(0, len(text.raw)), formatted)]

    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
    def document_symbols(params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
        text, found = text_of(params.text_document.uri), workspace.find(params.text_document.uri)
        items = found[0].items(found[1]) if found else parse_anew("", text.raw.encode(errors="replace")).items
        return [symbols.document_symbol(text, entry) for entry in outline(items)]

    @server.feature(types.WORKSPACE_SYMBOL)
    def workspace_symbols(params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
        found = [
            (project, *match)
            for project in workspace.projects.values()
            for match in symbols.search(project, params.query)
        ]
        found.sort(key=lambda match: len(match[1].name.text))
        return [
            types.SymbolInformation(
                location=workspace.location(project, entry.name),
                name=symbols.label_of(entry),
                kind=symbols.kind_of(entry),
                container_name=container,
            )
            for project, entry, container in found[:_MOST_SYMBOLS]
        ]


def _is_no_refusal(record: logging.LogRecord) -> bool:
    """The editor shows a refusal, and pygls would log it as a failure too."""
    error = record.exc_info[1] if record.exc_info else None
    return not (isinstance(error, JsonRpcException) and error.code == types.LSPErrorCodes.RequestFailed)


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except AkError as error:
        raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed) from None
