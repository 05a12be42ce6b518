# One graph is everyone's rifle. It times its own rounds, so each falls on its exact sample whatever the frame rate.
graph rifle {
    bus = guns, attenuation = carries_far, volume = -4 dB
    send air { volume by indoors { 0: -13 dB, 1: -96 dB } }
    send room { volume by indoors { 0: -96 dB, 1: -4 dB } }

    input rounds_a_minute = 640

    # No two bursts run at quite the same rate, and no two rounds within a burst.
    let pace = rounds_a_minute * random_range(0.96, 1.04, on_start) * random_range(0.96, 1.04)
    let shot = timer(60 / pace, stop: on_stop)
    probe(rate_of_fire, sample_and_hold(pace, shot))
    send(gunfire, shot)

    # In your own hands it is a crack, a thump in the shoulder, and the bolt beside your ear.
    let own = gate(shot, is_first_person)
    wave(crack, start: own)
    wave(body, start: own)
    wave(mechanism, start: own, angle: 25 deg)
    wave(casing, start: own, angle: 70 deg, delay: random_range(400 ms, 550 ms), enabled: is_inside)

    # In another's it is a pop, and the air takes its edge off.
    let edge = curve(distance_to_listener) { 5 m: 12 kHz log1, 80 m: 1.5 kHz }
    wave(far, start: gate(shot, not is_first_person), lowpass: edge)

    tail(on_stop, rounds: counter(shot), gain: select(is_first_person, 1, 0.6))
    surroundings(own)
}

random crack { "audio/rifle/crack_*.flac", volume = -2 dB .. 0 dB, pitch = -50 cents .. 50 cents }
random body { "audio/rifle/body_*.flac", pitch = -30 cents .. 30 cents }
random mechanism { "audio/rifle/mechanism_*.flac", volume = -7 dB }
random casing { "audio/rifle/casing_*.flac", volume = -10 dB .. -5 dB, pitch = -1 st .. 1 st }
random far { "audio/rifle/far_*.flac", volume = 3 dB, pitch = -40 cents .. 40 cents }

# What hangs in the air after a burst: the place chooses the recording, and the rounds its length and level.
graph tail {
    input start: trigger
    input rounds: integer
    input gain = 1

    let by_a_wall = not is_inside and wall(nearest).distance < 6 m
    let in_the_open = not is_inside and not by_a_wall

    let short = gate(start, rounds < 4)
    let long = gate(start, rounds >= 4)
    let level = gain * db_to_linear(curve(rounds) { 1: -2 dB, 12: 2 dB })

    wave(open_short, start: short, gain: level, enabled: in_the_open)
    wave(open_long, start: long, gain: level, enabled: in_the_open)
    wave(wall_short, start: short, gain: level, enabled: by_a_wall)
    wave(wall_long, start: long, gain: level, enabled: by_a_wall)
    wave(inside_short, start: short, gain: level, enabled: is_inside)
    wave(inside_long, start: long, gain: level, enabled: is_inside)
}

random open_short { "audio/tails/open_short_*.flac", bus = tails }
random open_long { "audio/tails/open_long_*.flac", bus = tails }
random wall_short { "audio/tails/wall_short_*.flac", bus = tails }
random wall_long { "audio/tails/wall_long_*.flac", bus = tails }
random inside_short { "audio/tails/inside_short_*.flac", bus = tails }
random inside_long { "audio/tails/inside_long_*.flac", bus = tails }
