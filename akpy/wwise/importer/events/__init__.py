"""Events, their actions, and banks."""

from akpy.wwise.importer.context import Converter

CONVERTERS: dict[str, Converter] = {}
