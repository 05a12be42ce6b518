# How the boy is told to feel. The level is seen from the side, and runs along x:
#
#    0 m   the fence           62 m   the pond        77 m   the guard comes out
#    8 m   the open field      68 m   concrete        86 m   the guard, and his door
#   57 m   a gap and a drop    74 m   the crate       94 m   the way out
#
# The crate is his only cover.

use playdead

character boy {
    voice = boy_voice

    # He has just crawled through, and takes a moment to trust the quiet.
    box fence { x = -2 m .. 3 m, scene = yard, emotion = afraid -> relaxed after 4 s, clamp = 0..20 }

    # Halfway over the field he loses his nerve, and he has not got it back when he stops.
    box open_field { x = 36 m .. 57 m, scene = yard, emotion = frantic, kill_delay = 3 s }

    box cold_water {
        x = 62 m .. 68 m, scene = yard
        exhale = true
        clamp = 70..100 over 200 ms -> 0..100 over 4 s
    }

    box out_of_the_water {
        x = 62 m .. 68 m, scene = yard, on = exit
        emotion = relieved, kill_delay = 3 s
    }

    box guard_post { x = 77 m .. 77.1 m, scene = yard, send = guard_appears }

    # The nearer he is to the guard, the less he can calm down.
    box near_guard {
        x = 74 m .. 86 m, scene = yard
        clamp by x { 0 %: 0..100, 40 %: 35..100, 100 %: 85..100 }
    }

    # What happens to him counts for more than where he is, so its priority is above the boxes' 50.
    state_machine guard {
        state normal { on guard_appears: startled }

        state startled {
            apply = fright
            on entered_cover: hiding
            on guard_leaves: relieved
        }

        state hiding {
            priority = 60
            emotion = afraid, volume = -5 dB
            clamp = 30..60 over 1 s
            on left_cover: startled
            on guard_leaves: relieved
        }

        state relieved {
            priority = 60
            emotion = relieved -> relaxed after 5 s, exhale = true
            clamp = 40..60 -> 0..20 over 5 s
            on guard_appears: startled
            after 7 s: normal
        }
    }

    configuration fright {
        priority = 60
        emotion = frantic -> afraid after 2 s
        clamp = 100..100 -> 50..100 over 3 s
    }

    # For a script: the torch has found him.
    configuration caught {
        priority = 80
        emotion = frantic
        clamp = 100..100
        exhale = true
        kill_delay = 2 s
    }
}
