state_group mood { calm, tense }
trigger hit

segment calm { tempo = 400 bpm, exit = 1 bar, cue half = 2 beats, track { "a.flac", "a.flac" { at = 2 beats } } }
segment tense { tempo = 400 bpm, exit = 2 beats, sequence track { "b.flac", "c.flac" } }

music_switch score by mood {
    case calm: playlist { calm, loop = forever }
    case tense: playlist { tense, loop = forever }
    transition any -> any { at = next_bar }
    stinger hit: "c.flac" { at = next_beat }
}

event music { play score }
event hit { trigger hit }
