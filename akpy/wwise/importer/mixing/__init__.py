"""Buses, effects, attenuations and modulators."""

from akpy.wwise.importer.context import Converter

CONVERTERS: dict[str, Converter] = {}
