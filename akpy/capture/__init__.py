"""The format of captures: what an engine did, as tables of records."""
