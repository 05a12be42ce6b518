"""Puts what the extensions have read into the Init."""

from attrs import evolve

from akpy.bank.extensions import attach
from akpy.dsl import Loaded
from akpy.dsl.extensions.loading import failure
from akpy.model.errors import Diagnostic, has_errors


def with_attachments(loaded: Loaded) -> Loaded:
    if has_errors(loaded.diagnostics):
        return loaded
    attachments, diagnostics = [], list(loaded.diagnostics)
    for checked in loaded.extensions:
        try:
            attachments.append(attach(checked.name, checked.version, checked.record))
        except Exception as error:
            message = failure(checked.name, "gave data that cannot be stored", error)
            diagnostics.append(Diagnostic("error", message, checked.place))
    init = evolve(loaded.project.init, attachments=tuple(attachments))
    return evolve(loaded, project=evolve(loaded.project, init=init), diagnostics=tuple(diagnostics))
