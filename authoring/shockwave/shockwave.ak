# The shockwave: a blast every six seconds, after the scene in Playdead's INSIDE. The music is the game's clock.
#
#   shockwave.ak   the mix, the scene change and the bank
#   score.ak       the music, with the cues that the game follows
#   direction.ak   how the boy is told to feel, by the music and by his cover
#   boy.ak         his breath and his feet, from the recordings of authoring/boy
#
# The audio is synthesised by `python -m authoring.synthesis shockwave`.

use playdead

state_group place { bridge, shelter }
state_group screen { lit, dark, transition = 1.5 s, transition dark -> lit = 300 ms }

# 0 behind a plate, and 1 in the open.
parameter exposure { range = 0..1 }

bus master { limiter { ceiling = -1 dB } }

bus music {
    # While he is gone it is heard as through a wall, but it never stops.
    when screen is dark { lowpass = 900 Hz, voice_volume = -3 dB }
}
bus boy {
    bus voice { voice_volume = -2 dB }
    bus foley { voice_volume = -6 dB }
}

# The recordings are mono, so all the width comes from here and from the pan of the tracks.
aux_bus hall {
    eq { highpass { frequency = 120 Hz } }
    reverb { decay = 4 s, damping = 60 %, pre_delay = 35 ms, size = 280 % }
}

# The score is in no scene, so a scene change passes it by.
world test_site {
    death = death
    start = start_life

    scene bridge { savepoint first, savepoint second, savepoint third, savepoint fourth }
}

event start_life { set screen = lit, set place = bridge }

event prepare_spawn_first { set screen = dark }
event prepare_spawn_second { set screen = dark }
event prepare_spawn_third { set screen = dark }
event prepare_spawn_fourth { set screen = dark }

event spawn_first { play cloth }
event spawn_second { play cloth }
event spawn_third { play cloth }
event spawn_fourth { play cloth }

bank shockwave {
    play_score, boy_voice, death, start_life
    sneak, walk, jog, run, takeoff, brake, jump, land, cloth
    prepare_spawn_first, prepare_spawn_second, prepare_spawn_third, prepare_spawn_fourth
    spawn_first, spawn_second, spawn_third, spawn_fourth
}
