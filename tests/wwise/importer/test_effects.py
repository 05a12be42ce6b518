import numpy as np
import pytest

from tests.rig import RATE, dc, decibels, fit_tone, hear, play, rms, tone
from tests.wwise.importer.test_buses import in_state, master, on
from tests.wwise.importer.wwu import event, item, ref, rtpc, sound, work_unit

EQ, DELAY, COMPRESSOR, EXPANDER, LIMITER, MATRIX, ROOM = 105, 106, 108, 109, 110, 115, 118
FLANGER, GUITAR, CONVOLUTION, METER, TREMOLO, STEREO_DELAY = 125, 126, 127, 129, 131, 135
SHIFTER, HARMONIZER, GAIN = 136, 138, 139

CLICK = np.concatenate([np.zeros(1000), [0.5], np.zeros(999)])
STEADY = dc(RATE, 0.5)


def effect(plugin, name="", company=0, **options):
    attributes = f'PluginName="Plugin {plugin}" CompanyID="{company}" PluginID="{plugin}" PluginType="3"'
    return item("Effect", name, attributes=attributes, **options)


def slots(*effects, **options):
    return {"Effects": [item("EffectSlot", refs={"Effect": each}, **options) for each in effects]}


@pytest.fixture
def through(imported, engine_of):
    def render(private, signal, frames=RATE // 2):
        result = imported(sound("a", lists=slots(private)), event("go", "a"), a=signal)
        return play(engine_of(result), frames)

    return render


def gain_of(samples):
    return pytest.approx(decibels(samples[-1] / 0.5), abs=0.1)


def test_an_equaliser_has_its_bands_and_its_output_level(through):
    heard = through(effect(EQ, GainBand2=-9, OutputLevel=3, OnOffBand3=False, GainBand3=9), tone(RATE, 1000))
    assert decibels(fit_tone(heard[9600:], 1000)[0] / 0.5) == pytest.approx(-6, abs=0.05)


@pytest.mark.parametrize(
    ("settings", "hertz", "expected"),
    [
        ({"GainBand2": -9}, 90, -9),
        ({"GainBand3": -9}, 300, 0),
        ({"NumBands": 6, "OnOffBand6": True, "GainBand6": -9}, 3000, -9),
        ({"OnOffBand6": True, "GainBand6": -9}, 3000, 0),
        ({"FilterTypeBand2": 7, "FrequencyBand2": 1000, "QFactorBand2": 0.25}, 1000, -12.04),
    ],
)
def test_the_equaliser_of_wwise_2025_has_eight_bands(imported, engine_of, settings, hertz, expected):
    unit = work_unit(sound("a", lists=slots(effect(EQ, **settings))), schema=133)
    result = imported(event("go", "a"), files={"Containers/a.wwu": unit}, a=tone(RATE, hertz))
    heard = play(engine_of(result), RATE // 2)
    assert decibels(fit_tone(heard[9600:], hertz)[0] / 0.5) == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize(
    ("private", "expected"),
    [
        (effect(GAIN, FullBandGain=-7), -7),
        (effect(COMPRESSOR, Threshold=-18.02, Ratio=4, AttackTime=0.001, OutputGain=2), -9 + 2),
        (effect(LIMITER, Threshold=-12.02, Ratio=50, OutputGain=1), -6 + 1),
        (effect(LIMITER, Threshold=-26.02), -18),
        (effect(GUITAR, DistortionType=4, DistortionDrive=100, OutputLevel=-12.02), -6),
        (effect(FLANGER, DryLevel=0.25, FeedForwardLevel=0.25), -6.02),
    ],
    ids=["gain", "compressor", "limiter", "gentle limiter", "distortion", "flanger"],
)
def test_the_level_after_an_effect(through, private, expected):
    assert gain_of(through(private, STEADY)) == expected


@pytest.mark.parametrize(
    ("private", "echoes"),
    [
        (effect(DELAY, DelayTime=0.1, Feedback=50), [0.75, 0.25, 0.125]),
        (effect(DELAY, DelayTime=0.1, FeedbackEnabled=False, WetDryMix=50), [0.5, 0.5, 0]),
        (effect(STEREO_DELAY, EnableFeedback=True, WetLevel=-6.02), [1, 0.5, 0.126]),
    ],
    ids=["delay", "no feedback", "stereo delay"],
)
def test_the_echoes_of_a_delay(through, private, echoes):
    heard = through(private, CLICK)[: 3 * 4800].reshape(3, 4800).sum(axis=1)
    assert heard / 0.5 == pytest.approx(echoes, abs=0.003)


@pytest.mark.parametrize(
    "private", [effect(SHIFTER, Pitch=1200), effect(HARMONIZER, Voice1Pitch=1200, DryLevel=-96)]
)
def test_a_shift_of_an_octave(through, private):
    spectrum = np.abs(np.fft.rfft(through(private, tone(RATE, 500))[-12_000:]))
    assert spectrum.argmax() * 4 == pytest.approx(1000, abs=20)


def test_a_tremolo_has_its_depth_and_rate(through):
    heard = through(effect(TREMOLO, ModFrequency=10, ModDepth=50), STEADY)[4800:]
    assert (heard.min(), heard.max()) == pytest.approx((0.25, 0.5), abs=0.005)
    assert heard[:4800] == pytest.approx(heard[4800:9600], abs=0.002)


@pytest.mark.parametrize(
    "shared",
    [effect(ROOM, "hall", DecayTime=1, HFDamping=1), effect(MATRIX, "hall", ReverbTime=1, HFRatio=1)],
)
def test_a_reverb_on_an_auxiliary_bus_returns_only_a_tail_of_its_decay(imported, engine_of, shared):
    buses = master(item("AuxBus", "wet", refs={"Effect0": ref("hall")}))
    sent = on("Master Audio Bus", refs={"UserAuxSend0": ref("wet")}, OutputBusVolume=-200)
    heard = play(engine_of(imported(shared, buses, sent, event("go", "a"), a=CLICK)), RATE)
    assert not heard[:1200].any()
    assert decibels(rms(heard[36_000:43_200]) / rms(heard[12_000:19_200])) == pytest.approx(-30, abs=3)


def test_the_defaults_that_a_project_records_hold(imported, engine_of):
    table = (
        f'<SharedPropertyList PluginType="3" CompanyID="0" PluginID="{CONVOLUTION}"><PropertyList>'
        '<Property Name="DryLevel" Value="0"/></PropertyList></SharedPropertyList>'
    )
    buses = master(item("AuxBus", "wet", lists=slots(effect(CONVOLUTION))))
    sent = on("Master Audio Bus", refs={"UserAuxSend0": ref("wet")}, OutputBusVolume=-200)
    result = imported(buses, sent, event("go", "a"), settings=table, a=CLICK)
    assert play(engine_of(result), 2000)[1000] == pytest.approx(0.5, abs=1e-3)
    assert "without the impulse response" in result.report


def test_slots_are_bypassed_overridden_and_chosen_by_platform(imported, engine_of):
    refs = {"Effect0": ref("six"), "Effect3": effect(GAIN, FullBandGain=-20)}
    for_mac = '<ObjectLists><ObjectList Name="Effects" Platform="Mac">' + slots(ref("six"))["Effects"][0]
    children = (
        sound("a", refs={"Effect0": effect(GAIN, FullBandGain=-1)}),
        sound("b", "a.wav", OverrideEffect=True, more=f"{for_mac}</ObjectList></ObjectLists>"),
    )
    group = item("ActorMixer", "group", *children, refs=refs, BypassEffect3=True)
    result = imported(
        effect(GAIN, "six", FullBandGain=-6), group, event("go", "a"), event("other", "b"), a=STEADY
    )
    assert gain_of(play(engine_of(result), 2000)) == -6
    assert gain_of(play(engine_of(result), 2000, "other")) == 0


def test_curves_and_states_move_knobs_and_the_bypass(imported, engine_of):
    curve = rtpc("FullBandGain", "p", (0, 0), (100, -10))
    private = effect(GAIN, FullBandGain=-2, lists={"RTPC": [curve]}, more=in_state("on", FullBandGain=-4))
    lists = slots(private, lists={"RTPC": [rtpc("Bypass", "off", (0, 0, "Constant"), (60, 1))]})
    syncs = (
        item("GameParameter", "p", InitialValue=100),
        item("GameParameter", "off"),
        item("StateGroup", "mood", item("State", "None"), item("State", "on"), DefaultTransitionTime=0),
    )
    engine = engine_of(imported(*syncs, sound("a", lists=lists), event("go", "a"), a=STEADY))
    assert gain_of(play(engine, 4800)) == -12
    engine.set_state("mood", "on")
    assert gain_of(hear(engine, 9600)) == -16
    engine.set_rtpc("off", 70)
    assert gain_of(hear(engine, 9600)) == 0


@pytest.mark.parametrize(
    "output",
    [
        {"refs": {"OutputGameParameter": ref("level")}},
        {"more": f"<PluginData>{ref('level', 'GameParameter')}</PluginData>"},
    ],
    ids=["reference", "plug-in data"],
)
def test_a_meter_sets_its_parameter(imported, engine_of, output):
    buses = master(item("Bus", "voice", refs={"Effect0": effect(METER, **output)}))
    level = item("GameParameter", "level", Min=-48, Max=0)
    result = imported(buses, level, on("voice"), event("go", "a"), a=STEADY)
    engine = engine_of(result)
    play(engine, 4800)
    assert engine.get_rtpc("level") == pytest.approx(-6.02, abs=0.1)
    assert not result.notes


def test_effects_with_no_counterpart_are_left_out_by_name(imported):
    lists = slots(effect(EXPANDER), effect(LIMITER, company=256), effect(METER))
    result = imported(sound("a", lists=lists), a=STEADY)
    assert "Plugin 109" in result.report and "Plugin 110" in result.report
    assert (result.counts.left_out["Effect"], result.counts.third_party["Effect"]) == (2, 1)


def test_every_effect_is_accepted_with_its_defaults_and_with_wild_values(imported):
    names = "Threshold Ratio DelayTime DecayTime Pitch ModFrequency WetDryMix PreDelay GainBand1 OutputLevel"
    plugins = EQ, DELAY, COMPRESSOR, LIMITER, MATRIX, ROOM, FLANGER, GUITAR, CONVOLUTION, TREMOLO
    plugins += STEREO_DELAY, SHIFTER, HARMONIZER, GAIN
    values = [{}, *(dict.fromkeys(names.split(), each) for each in (-1e9, 0, 1e9))]
    shared = [effect(plugin, f"e{plugin}_{n}", **each) for plugin in plugins for n, each in enumerate(values)]
    assert imported(*shared).counts.imported["Effect"] == len(shared)


def test_references_to_what_is_gone_are_reported(imported):
    report = imported(sound("a", refs={"Effect1": ref("gone"), "Attenuation": ref("lost")}), a=STEADY).report
    assert "effects is not in the project" in report and "attenuation is not in the project" in report


def test_the_effects_of_another_platform_are_no_loss(imported, engine_of):
    played = sound("a", lists=slots(effect(GAIN, FullBandGain=-7)))
    other = item("EffectSlot", refs={"Effect": effect(GAIN, FullBandGain=-20)})
    played = played.replace(
        "</ObjectList>", f'</ObjectList><ObjectList Name="Effects" Platform="Mac">{other}</ObjectList>'
    )
    result = imported(played, event("go", "a"), a=STEADY)
    assert gain_of(play(engine_of(result), 4800)) == -7
    assert [note.reason for note in result.notes] == ["the project excludes it from the platform Windows"]
    assert result.counts.share == 1
