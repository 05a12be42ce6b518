segment brass "b.flac"

segment layered {
    tempo = 400 bpm, grid = 1 beat, grid_offset = 0.5 beats
    entry = 10 ms, exit = 100 ms, cue drop = 50 ms
    post picks { at = 20 ms }
    track { "sine.flac" { volume over time { 0 s: -20 dB, 100 ms: 0 dB } } }
    random track { "a.flac", "b.flac" }
    switch track by side {
        case left: "a.flac"
        case right: "sine.flac"
        at = next_grid, fade_in = 5 ms, fade_in_offset = -5 ms, fade_out = 10 ms, fade_out_offset = 5 ms
    }
}

segment plain "sine.flac" { cue drop = 30 ms }

playlist shuffled {
    order = random, shuffle = true, avoid_repeat = 0, loop = forever
    speed = 110 %, speed by knob { 0: 100 %, 1: 120 % }, when mood is tense { speed = 90 % }
    layered { weight = 3, loop = 2 }
    playlist { step = true, plain, brass }
    transition layered -> plain { pre_entry = false, post_exit = false }
    stinger hit: brass { at = next_cue, cooldown = 1 s, carry_over = false }
}

playlist ordered { plain, layered, loop = forever }

music_switch score by mood {
    restart = true
    case calm: shuffled
    else: ordered

    transition any -> any { at = exit, into = cue, start = next }
    transition nothing -> shuffled { into = last_exit, start = last_played }
    transition ordered -> shuffled { into = same_time }
    transition shuffled -> ordered {
        at = next_named_cue drop, into = named_cue drop, start = layered, fade_out = 10 ms
        via brass { fade_in = 2 ms }
    }
}

event score { play score }
