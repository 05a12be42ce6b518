# How the boy is told to feel. The `at` rules follow the score, and the game sends the signals.

use playdead

character boy {
    voice = boy_voice

    state_machine nerve {
        on left_cover: running
        on safe: waiting
        on caught: gone

        state wary { emotion = afraid, clamp = 20..70 over 1 s, at cue swell: dread }

        state dread {
            emotion = afraid, clamp = 65..100 over 1 s
            on left_cover: racing
            at cue brace: bracing
            at 0.4 s: shaken        # if he came in too late to brace
        }

        # In this state the game has him hold his breath. He lets it go once the worst has passed over him.
        state bracing {
            emotion = afraid, clamp = 65..100
            on left_cover: racing
            at 0.4 s: shaken
            after 2 s: wary
        }

        state shaken { emotion = frantic, clamp = 80..100 -> 50..100 over 2 s, after 2 s: wary }

        state running {
            emotion = frantic, clamp = 55..100 over 1 s
            on entered_cover: wary
            at cue swell: racing
        }

        state racing { emotion = frantic, clamp = 90..100 over 1 s, on entered_cover: dread }

        state gone

        # He does not believe it until the door is shut.
        state waiting { emotion = afraid, on door_shut: relieved }

        state relieved {
            emotion = relieved -> relaxed after 8 s, exhale = true
            clamp = 50..70 -> 0..20 over 6 s
        }
    }
}
