# The game knows nothing of birds but where they sit. They hear the rifle's message for themselves.
graph bird {
    bus = birds, attenuation = carries_near, volume = -10 dB
    send air = -12 dB

    # Each shot starts the wait anew, but only the first finds a bird to startle.
    let shot = receive(gunfire)
    let away = timer(random_range(5.5 s, 7.5 s), start: shot, repeat: false)
    let startled = rising_edge(away.is_running)

    wave(wings, start: startled, delay: random_range(120 ms, 400 ms))
    wave(alarm, start: startled, delay: random_range(250 ms, 700 ms))

    # It flutters back, and takes a while to find its voice.
    wave(wings, start: away.tick, gain: 0.35, rate: 0.85)
    let courage = slew(select(away.is_running, 0, 1), rise: 0.6, fall: 1000)
    let urge = timer(random_range(600 ms, 1 s), stop: on_stop, wait_first: true)
    wave(song, start: chance(urge, courage * 55 %), stop: shot)
}

random song { "audio/birds/song_*.flac", volume = -7 dB .. -2 dB, pitch = -1 st .. 1 st }
random alarm { "audio/birds/alarm_*.flac", volume = -3 dB, pitch = -2 st .. 1 st }
random wings { "audio/birds/wings_*.flac", volume = 5 dB, pitch = -2 st .. 2 st }
