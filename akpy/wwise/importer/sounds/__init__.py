"""The actor-mixer hierarchy."""

from akpy.wwise.importer.context import Converter

CONVERTERS: dict[str, Converter] = {}
