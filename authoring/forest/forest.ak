# Game syncs. A group starts at its first value, a parameter at the low end of its range.
switch_group surface { grass, metal, water }
state_group mood { calm, tense }
parameter wetness { range = 0..1, default = 1 }
parameter intensity { range = 0..100 }
switch_group effort by intensity { 0: low, 30: mid, 70: high }    # each value holds from its number up

bus sfx { volume = -3 dB }                      # under master, which may be declared too; a bus nested in a bus feeds it
bus ui

sound click "audio/click.wav" { volume = -6 dB, bus = ui }

sound wind "audio/wind.wav" {
    bus = sfx
    loop = forever                              # or a count; also on continuous containers
    lowpass = 2 kHz
    pitch by intensity { 0: 0 st, 100: 12 st }  # an RTPC curve; straight unless a point names a shape
    volume by wetness { 0: -96 dB log3, 1: 0 dB }
    when mood is tense { volume = -6 dB }
}

switch footstep by surface {
    pitch = -1 st .. 1 st                                         # a range is drawn anew for each play
    case grass: random { "audio/grass_*.wav", avoid_repeat = 2 }  # a path or glob stands for plain sounds
    case metal: sequence { "audio/left.wav", "audio/right.wav" }
    else: click                                 # for every value without a case
}

switch rustle by surface / effort {             # several groups at once; the case with the fewest `any` wins
    case grass or water / high: random birds { "audio/bird_*.wav", shuffle = true }
    case grass / any: click
    else: nothing
}

sequence engine_start { "audio/crank.wav", "audio/idle.wav", continuous = true }    # gapless unless a transition is set

event play_wind { play wind }
event stop_wind { stop wind { fade = 2 s } }    # acts on the posting game object, unless `scope = global`
event step { play footstep, play click { delay = 50 ms, probability = 25 % } }
event menu_open { pause all { scope = global, except = bus ui, fade = 100 ms } }
event menu_close { resume all { scope = global } }

bank forest { play_wind, stop_wind, step, menu_open, menu_close }    # events in no bank go into the bank "main"
