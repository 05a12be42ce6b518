# What the random project leaves out: music, graphs, an effect of each kind, and playdead's systems.

use playdead

state_group act { quiet, chase, dead, none }
switch_group place { forest, cave }
parameter danger { range = 0..100 }
trigger hit

segment intro "a.wav" { entry = 20 ms, exit = 170 ms, cue x = 100 ms }
segment verse "long.wav" { exit = 2 s, cue x = 1.5 s, codec = flac, stream = true }
segment chorus {
    exit = 700 ms, cue x = 333 ms
    switch track by place { case cave: "long.wav", else: nothing, at = next_beat, fade_out = 80 ms }
    random track { "a.wav", "b.wav" { at = 99 ms, volume over time { 0 s: -9 dB, 1 s: 0 dB } }, nothing }
}
segment bridge "b.wav" { entry = 20 ms, exit = 100 ms }
segment sting "e.wav"

music_switch score by act {
    tempo = 200 bpm, speed by danger { 0: 70 %, 100: 140 % }, bus = ducked
    case quiet: playlist song { intro, playlist { verse, chorus, order = random }, loop = forever }
    case chase: playlist { chorus, loop = forever }
    case dead: playlist { verse, loop = forever }
    else: nothing
    transition any -> any { at = next_beat, fade_out = 200 ms }
    transition any -> song { at = next_bar, via bridge }
    stinger hit: sting { at = next_beat }
}

graph gun {
    attenuation = room
    input rate = 6
    let shot = timer(1 / rate, stop: on_stop)
    let side = wall(front)
    send(gunfire, shot), probe(rounds, counter(shot))
    wave(crack, start: shot)
    wave(rattle, start: shot, enabled: side.material is metal, distance: side.distance, angle: side.angle)
}
random crack { "a.wav", "e.wav", pitch = -1 st .. 1 st }
sound rattle "d.wav"

graph breeze {
    let gust = smooth(random_range(0.1, 1, timer(400 ms)), 100 ms)
    output(filter(noise().pink, cutoff: 250 + 700 * gust).bandpass * envelope(stop: on_stop).value)
    post_event(chirp, timer(5 s, stop: on_stop))
}
sound bird "b.wav"

random rain { "a.wav", "b.wav", "e.wav", continuous = true, loop = forever, crossfade = 20 ms, bus = ducked }
sound river "long.wav" { loop = forever, codec = vorbis, stream = true, pitch by sway { 0: -1 st, 1: 1 st } }

bus ducked
bus dialogue { duck ducked { volume = -12 dB, fade_out = 20 ms } }
sound line "long.wav" { bus = dialogue, language de = "a.wav" }

bus through_eq { eq { peak { gain by danger { 0: -6 dB, 100: 6 dB } } } }
bus through_compressor { compressor }
bus through_limiter { limiter { ceiling = -20 dB } }
bus through_delay { delay { time = 30 ms } }
bus through_distortion { distortion }
bus through_reverb { reverb { decay = 200 ms } }
bus through_gain { gain { volume = -3 dB } }
bus through_pitch_shifter { pitch_shifter { pitch = 3 st } }
bus through_flanger { flanger }
bus through_tremolo { tremolo }
sequence pedals {
    "e.wav" { bus = through_eq }, "e.wav" { bus = through_compressor }, "e.wav" { bus = through_limiter }
    "e.wav" { bus = through_delay }, "e.wav" { bus = through_distortion }, "e.wav" { bus = through_reverb }
    "e.wav" { bus = through_gain }, "e.wav" { bus = through_pitch_shifter }
    "e.wav" { bus = through_flanger }, "e.wav" { bus = through_tremolo }
}

event music { play score }
event bed { play rain, play river, play breeze }
event fire { play gun, stop gun { delay = 600 ms } }
event chirp { play bird }
event speak { play line }
event pedal { play pedals }
event cue { trigger hit, reset playlist crack }

switch_group kid_voice_direction { inhale, exhale }
switch_group kid_voice_emotion { relaxed, frantic }
parameter kid_voice_intensity { range = 0..100 }
parameter wetness { range = 0..1 }
switch breath by kid_voice_direction { case inhale: "a.wav" { pitch = -24 st }, case exhale: "d.wav" }
switch footfall by ground { case grass: "b.wav", else: "e.wav" }
sound drip "e.wav" { volume by wetness { 0: -30 dB, 1: 0 dB } }
sound thud "a.wav"
sound crate "a.wav" { loop = forever }

character kid {
    voice = kid_voice, surfaces = ground
    wetness { parameter = wetness, event = wet_step, drying = 8 s, water: 100 % }
    matrix {
        |      | walk | run  |
        | any  | step | step |
    }
    animation walk {
        frames = 30, loop = true, wet = true
        0: footstep walk { foot = right }, 15: footstep walk { foot = left }
    }
    animation run {
        frames = 20, loop = true, wet = true
        0: footstep run { foot = right }, 10: footstep run { foot = left }
    }
    box field { x = 0 m .. 20 m, emotion = frantic, kill_delay = 1 s }
    state_machine nerve {
        state calm { on scare: scared }
        state scared { emotion = frantic, clamp = 60..100 over 1 s, at cue x: calm, after 3 s: calm }
    }
}

world land {
    death = death
    scene yard { bank = yard, start = push, stop = rest, savepoint fence }
    scene cellar { bank = cellar, start = drag, stop = rest, savepoint stairs }
}

event kid_voice { play breath }
event step { play footfall }
event wet_step { play drip }
event death { play thud }
event push { play crate }
event drag { play crate { fade = 50 ms } }
event rest { stop crate { fade = 100 ms } }
event prepare_spawn_fence { set act = dead }
event prepare_spawn_stairs { set act = none }
event spawn_fence { set act = quiet }
event spawn_stairs { set act = chase }

bank show {
    music, bed, fire, chirp, speak, pedal, cue, kid_voice, step, wet_step, death, rest
    prepare_spawn_fence, prepare_spawn_stairs, spawn_fence, spawn_stairs
}
bank yard { push }
bank cellar { drag }
