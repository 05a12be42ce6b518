"""The settings of the `.wproj` that no `.ak` file can hold."""

from akpy.wwise.importer import text
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.project import OLDEST_SCHEMA

#: The argument of `Engine` for each, and the default that Wwise and akpy share.
_OF_THE_ENGINE = {
    "VolumeThreshold": ("volume_threshold", -80),
    "GlobalVoiceInstancesLimit": ("max_voices", 256),
}


def report_settings(context: Context) -> None:
    settings, report = context.project.settings, context.report
    for wwise, (argument, default) in _OF_THE_ENGINE.items():
        if (value := settings.number(wwise, default)) != default:
            call = f"Engine({argument}={text.number(value)})"
            report.leave_out_part(settings, f"its {wwise} is for the game to set, with `{call}`")
    for element in settings.element.all("LanguageList/Language"):
        if (language := Item(context.project, element, settings)).number("VolumeOffset"):
            report.leave_out_part(language, "akpy has no make-up gain for a language")
    if 0 < settings.schema < OLDEST_SCHEMA:
        report.approximate(settings, "it is from before Wwise 2015; save it in a later one, and import again")
