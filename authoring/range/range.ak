# The range: sounds that are wired as graphs, after those of Guerrilla's Killzone Shadow Fall.
#
#   range.ak         the mix, the feet and the events
#   rifle.ak         the rifle and its tails
#   reactions.ak     MADDER: what a shot does to the things nearby
#   birds.ak         birds that listen for gunfire
#   wind.ak          wind with no recording
#
# Run `akpy demo range --play`, and edit any of them while you listen.
# The audio is synthesised by `python -m authoring.synthesis range/`.

switch_group ground { dirt, concrete }

# 1 in the concrete room.
parameter indoors { range = 0..1 }

# The game's time scale. It slows the graphs by itself, and here it lowers what they play.
parameter speed { range = 0..1, default = 1 }

bus master { limiter { ceiling = -1 dB } }

bus world {
    pitch by speed { 0.3: -9 st, 1: 0 st }

    bus guns
    bus tails
    bus reactions
    bus birds { voice_volume by indoors { 0: 0 dB, 1: -18 dB } }
    bus wind
    bus feet
}

# The recordings are mono, and these give them width.
aux_bus air {
    eq { highpass { frequency = 160 Hz } }
    reverb { decay = 1.6 s, damping = 75 %, pre_delay = 30 ms, size = 300 % }
}
aux_bus room {
    eq { highpass { frequency = 90 Hz } }
    reverb { decay = 1.2 s, damping = 20 %, size = 45 % }
}

attenuation carries_far {
    volume by distance { 2 m: 0 dB, 15 m: -6 dB, 70 m: -18 dB, 300 m: -96 dB }
    send by distance { 2 m: 0 dB, 70 m: -6 dB, 300 m: -96 dB }
}
attenuation carries_near {
    volume by distance { 6 m: 0 dB, 20 m: -7 dB, 50 m: -96 dB }
    lowpass by distance { 10 m: 20 kHz, 50 m: 5 kHz }
}

switch footstep by ground {
    bus = feet, volume = -17 dB, pitch = -3 st .. -1.5 st
    send room { volume by indoors { 0: -96 dB, 1: -3 dB } }

    case dirt: random { "audio/steps/dirt_*.flac" }
    case concrete: random { "audio/steps/concrete_*.flac" }
}

# The game posts `fire` as the trigger is pulled, and stops it as the trigger is let go.
event fire { play rifle }
event perch { play bird }
event weather { play wind_left, play wind_right }
event step { play footstep }

bank range { fire, perch, weather, step }
