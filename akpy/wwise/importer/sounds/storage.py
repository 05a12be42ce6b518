"""Streaming, and the codec of the conversion settings."""

from akpy.wwise.importer import text
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.inheritance import changes, deciding
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.text import Entry, setting

_PCM, _VORBIS, _OPUS = "1", "4", ("17", "19", "20")  # the IDs of Wwise's plug-ins
_AS_INPUT = 4


def storage_of(context: Context, item: Item, source: Item | None = None) -> list[Entry]:
    """A sound's `source` may override its conversion once more."""
    # akpy keeps the head of every stream in memory, and chooses its length.
    item.skip("Conversion", "IsZeroLatency", "IsZeroLantency", "PreFetchLength", "IsNonCachable")
    own = _codec(context, source or item)
    above = _codec(context, item.holder) if item.holder else {"codec": "pcm", "quality": "50 %"}
    return changes(own, above) + ([setting("stream", True)] if item.flag("IsStreamingEnabled") else [])


def _codec(context: Context, item: Item) -> dict[str, str]:
    item.skip("Conversion")
    conversion = deciding(item, "OverrideConversion").reference("Conversion")
    if conversion is None:
        return {"codec": "pcm"}
    conversion.skip("ConversionPluginInfoList")
    if conversion.choice("Channels", _AS_INPUT) != _AS_INPUT or conversion.choice("SampleRate"):
        context.report.approximate(conversion, "akpy keeps the channels and the sample rate of each file")
    plugin = _plugin(context, conversion)
    identity = plugin.element.get("PluginID") if plugin else _PCM
    if plugin and identity == _VORBIS:
        quality = min(max(plugin.number("QualityFactor", 4), 0), 10)
        return {"codec": "vorbis", "quality": text.percent(quality * 10)}
    if identity in _OPUS:
        return {"codec": "opus"}
    if identity != _PCM:
        context.report.approximate(conversion, "akpy lacks its codec, so the audio is stored as pcm")
    return {"codec": "pcm"}


def _plugin(context: Context, conversion: Item) -> Item | None:
    for each in conversion.element.all("ConversionPluginInfoList/ConversionPluginInfo"):
        if each.get("Platform") == context.project.platform:
            return next(iter(context.project.at(each, "ConversionPlugin")), None)
    return None
