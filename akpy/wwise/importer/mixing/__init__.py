"""Buses, effects, attenuations and modulators."""

from akpy.wwise.importer.context import Context, Converter
from akpy.wwise.importer.mixing import attenuations, buses, effects, modulators
from akpy.wwise.importer.text import Entry

CONVERTERS: dict[str, Converter] = {
    "Bus": buses.bus,
    "AuxBus": buses.bus,
    "Effect": effects.share_set,
    "Attenuation": attenuations.attenuation,
    "ModulatorLfo": modulators.lfo,
    "ModulatorEnvelope": modulators.envelope,
    "ModulatorTime": modulators.timer,
}


def project_settings(context: Context) -> list[Entry]:
    """Return what comes from the `.wproj` file itself."""
    return attenuations.mufflings(context)
