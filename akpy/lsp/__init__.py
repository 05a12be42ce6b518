"""The language server.

`server` speaks the protocol, and `project` keeps a project loaded. The other modules each answer one kind
of request, from the notes that the checker takes (`akpy.dsl.notes`).
"""
