# With the other reference projects, this one stores each field and each value that a bank can hold.
switch_group side { left, right }
state_group mood { calm, tense }
parameter knob { range = 0..1, smoothing = filter, rise = 10 ms, fall = 50 ms }
trigger hit

aux_bus hall { delay { time = 10 ms } }
bus world { dry_volume = -3 dB, hdr { threshold = -6 dB, release = 100 ms } }

lfo wandering { frequency = 8 Hz .. 12 Hz, wave = random, depth = 50 %, attack = 50 ms, scope = global }
lfo rising { frequency = 9 Hz, wave = saw_up, phase = 10 deg .. 90 deg, scope = object }
lfo falling { frequency = 7 Hz, wave = saw_down, scope = sound }
lfo folding { frequency = 5 Hz, wave = triangle }
envelope held { sustain_time = 50 ms, stops = false, scope = sound }
timer twice { duration = 100 ms, loop = 2, scope = sound }

sound hum "sine.flac" {
    loop = forever
    bus = world, dry_volume = -2 dB, send hall
    initial_delay = 10 ms, distance_priority = -10, ignore_parent_limits = true
    limit = 2, limit_scope = object
    when_inaudible = virtual, comeback = elapsed
    volume by wandering { 0: -6 dB log3, 1: 0 dB }
    volume by rising { 0: -6 dB log1, 1: 0 dB }
    volume by falling { 0: -6 dB inv_s_curve, 1: 0 dB }
    volume by folding { 0: -6 dB s_curve, 1: 0 dB }
    volume by held { 0: -6 dB exp1, 1: 0 dB }
    pitch by twice { 0: 0 st exp3, 0.5: 1 st constant, 1: 2 st }
    gain trim { volume = -3 dB, bypassed by knob { 0: true, 0.5: false } }
    pitch_shifter { pitch = 3 st }
    flanger { mode = triangle }
    tremolo { mode = square, bypassed = true }
}

sound marked "sine.flac" {
    loop = 2..4, loop_region = 20 ms .. 80 ms, loop_crossfade = 5 ms
    marker middle = 55.3 ms, file_markers = false
    when_inaudible = play, comeback = beginning
}

blend flawed {
    "hot.wav" { loop = 3, codec = flac }
    "cut.wav"
    "short.wav"
    "padded.mp3"
    "missing.wav"
    volume = -12 dB, when_inaudible = kill_if_finite, comeback = resume
}

sequence tones {
    continuous = true, loop = 1..3, crossfade = 5 ms, restart = false, volume = -12 dB
    tone { wave = pink_noise, duration = 20 ms }
    tone { wave = red_noise, duration = 20 ms }
    tone { wave = square, pulse_width = 20 %, end_frequency = 900 Hz, sweep = linear, duration = 20 ms }
}

random picks { "a.flac", "b.flac", continuous = true }
random own_picks { "a.flac", "b.flac", scope = object }

switch together by side {
    continuous = true, fade_in = 20 ms, fade_out = 30 ms sine
    case left: hum and marked
    case right: marked
    child marked { fade_in = 5 ms, fade_out = 10 ms, restart = true }
}

graph wired {
    output ticks = timer(50 ms)
    input open = true
    input fire: trigger
    wave("sine.flac", start: timer(100 ms, real_time: true), gain: curve(knob) { 0: 0.2, 1: 0.8 },
         enabled: open)
}

event hum { play hum { fade = 20 ms } }
event marked { play marked, seek marked { to = 50 ms, to_marker = true } }
event flawed { play flawed }
event tones { play tones }
event picks { play picks, play own_picks, cooldown = 10 ms, scope = object }
event together { play together }
event wired { play wired }

event delayed {
    play hum
    seek all { to = 10 % .. 60 %, except = marked, scope = global, delay = 30 ms }
    pause hum { delay = 40 ms }
    pause hum { delay = 45 ms }
    resume hum { delay = 60 ms, all_pauses = true }
    unbypass hum { delay = 70 ms, scope = global }
    set volume hum = -6 dB { delay = 80 ms, fade = 20 ms, scope = global }
    reset volume all { delay = 120 ms, except = marked, scope = global }
    set parameter knob = 1 { delay = 90 ms, fade = 20 ms }
    reset parameter knob { delay = 130 ms }
    reset playlist picks { delay = 10 ms }
    set state mood = tense { delay = 10 ms }
    set switch side = right { delay = 10 ms }
    post picks { delay = 140 ms }
    trigger hit { delay = 10 ms, scope = global }
}
