"""The project's languages."""

from akpy.wwise.importer.context import Context
from akpy.wwise.importer.sounds.originals import language_of
from akpy.wwise.importer.text import Entry, spelt

#: Wwise lists these among the languages, for audio that has none.
_NO_LANGUAGES = ("SFX", "External", "Mixed")


def languages(context: Context) -> dict[str, str]:
    """Return how each language is written, the project's default first. Ask through `context.single`."""
    settings = context.project.settings
    listed = [each.get("Name") for each in settings.element.all("LanguageList/Language")]
    sources = (item for item in context.project.items if item.kind == "AudioFileSource" and context.has(item))
    spoken = [name for name in map(language_of, sources) if name not in _NO_LANGUAGES]
    names = dict.fromkeys([settings.text("DefaultLanguage"), *listed, *spoken])
    real = [name for name in names if name and name not in _NO_LANGUAGES]
    return {name: spelt(context.names.fresh("language", name)) for name in real if spoken or len(real) > 1}


def language_list(context: Context) -> list[Entry]:
    names = context.single(languages).values()
    return [Entry("languages", [Entry(name) for name in names])] if names else []
