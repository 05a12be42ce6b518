# At 80 bpm a bar lasts 3 s. `waves` has two: the blast falls on the first, and the second swells into the next.
# The game has no timer for the blast: change the tempo, and it follows.

# 0 at the first cover, and 1 at the last.
parameter headway { range = 0..1 }

trigger headway
trigger caught

event play_score { play score }

music_switch score by place {
    tempo = 80 bpm, bus = music
    send hall = -9 dB

    case bridge: playlist danger {
        # No blast comes unannounced, so the first has a swell before it too.
        segment approach {
            exit = 2 bars
            cue swell = 1 bar, cue brace = 6.5 beats
            track { drone }
            track { swell { at = 1 bar } }
        }

        segment waves {
            exit = 2 bars, loop = forever
            cue blast = 0 bars, cue swell = 1 bar, cue brace = 6.5 beats

            random track blasts {
                "audio/blast_*.flac"
                volume by exposure { 0: 1 dB, 1: 2 dB }
                lowpass by exposure { 0: 3.5 kHz, 1: 20 kHz }
            }
            track { swell { at = 1 bar } }
            track { drone }
            sequence track strings { d_minor, b_flat, d_minor, g_minor }

            # Two layers: a heartbeat while he is in the open, and bells that grow as he gets further.
            track heartbeat {
                volume by exposure { 0: -20 dB, 1: -5 dB }
                pulse { at = 1 beat }, pulse { at = 2 beats }, pulse { at = 3 beats }
                pulse { at = 4 beats }, pulse { at = 5 beats }, pulse { at = 6 beats }
            }
            sequence track bells {
                volume by headway { 0: -96 dB, 0.25: -15 dB, 1: -8 dB }
                take { d5 { at = 2 beats }, a4 { at = 3 beats }, f5 { at = 3.5 beats }, e5 { at = 5 beats } }
                take { f5 { at = 2 beats }, e5 { at = 3 beats }, d5 { at = 3.5 beats }, a4 { at = 5 beats } }
            }
        }

        stinger headway: glint { at = next_beat }
        stinger caught: knell { at = next_beat }
    }

    # D major at last, and its minor subdominant to remember the bridge by.
    case shelter: playlist calm {
        segment shelter {
            exit = 2 bars, loop = forever
            track { drone, volume = -5 dB }
            sequence track { d_major, g_minor, volume = 4 dB }
            sequence track melody {
                take { f_sharp5, a5 { at = 1.5 beats }, e5 { at = 3 beats }, f_sharp5 { at = 4 beats } }
                take { d5, a4 { at = 1.5 beats }, e5 { at = 3 beats }, d5 { at = 4 beats } }
                volume = -5 dB
            }
        }
    }

    transition any -> any { at = next_bar, fade_out = 1.5 s, fade_out_offset = 1.5 s }
    transition danger -> calm { at = next_bar, fade_out = 800 ms, fade_out_offset = 800 ms, via door }
}

# The door falls on the downbeat, where a blast might have, and bells climb from B flat into the major.
segment door {
    tempo = 80 bpm, exit = 1 bar
    track { "audio/blast_1.flac" { lowpass = 700 Hz, volume = -3 dB } }
    track { "audio/chord_b_flat.flac" { trim = 0 s .. 4.2 s, fade_out = 1.4 s, volume = -2 dB } }
    track { a4 { at = 2 beats }, d5 { at = 3 beats }, e5 { at = 3.5 beats }, volume = -7 dB }
}

segment glint { tempo = 80 bpm, track { d5, a5 { at = 0.25 beats }, volume = -9 dB } }
segment knell "audio/toll.flac" { volume = 1 dB }

# The drone and the chords last 7.5 s, so each fades under the start of the next.
sound drone "audio/drone.flac" { volume = -10 dB }
sound swell "audio/swell.flac" { volume = 2 dB }
sound pulse "audio/pulse.flac"

sound d_minor "audio/chord_d_minor.flac" { volume = -7 dB }
sound b_flat "audio/chord_b_flat.flac" { volume = -7 dB }
sound g_minor "audio/chord_g_minor.flac" { volume = -7 dB }
sound d_major "audio/chord_d_major.flac" { volume = -7 dB }

# Laid out from left to right, as on an instrument.
sound a4 "audio/bell_a4.flac" { pan = -50 % }
sound d5 "audio/bell_d5.flac" { pan = -20 % }
sound e5 "audio/bell_e5.flac" { pan = 10 % }
sound f5 "audio/bell_f5.flac" { pan = 30 % }
sound f_sharp5 "audio/bell_f_sharp5.flac" { pan = 30 % }
sound a5 "audio/bell_a5.flac" { pan = 50 % }
