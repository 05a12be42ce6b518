# Wind is noise through filters that a gust opens. Each ear has its own, so that gusts seem to pass by.
graph wind_left {
    bus = wind, pan = -75 %
    let left = wind(whistle: 470 Hz)
    output(left)
    probe(wind, peak(left))
}

graph wind_right {
    bus = wind, pan = 75 %
    let right = wind(whistle: 640 Hz)
    output(right)
}

graph wind {
    input whistle = 500 Hz

    let gust = wander(0.05, 1.15, every: 1.8 s) * wander(0.85, 1.1, every: 250 ms)
    let air = noise()

    let rumble = filter(noise().pink, cutoff: 70 + 110 * gust).bandpass * (0.3 + gust)
    let rush = filter(air.pink, cutoff: 250 + 700 * gust, q: 0.9).bandpass * gust
    let grass = filter(air.white, cutoff: 3.5 kHz, q: 0.6).bandpass * gust * gust
    let note = filter(air.white, cutoff: whistle * (0.7 + 0.5 * gust), q: 45).bandpass * gust * gust

    # Concrete lets only the rumble in.
    let open = smooth(select(is_inside, 0.04, 1), 400 ms)
    output sound = (rumble * (0.3 + 0.5 * open) + open * (rush + 0.03 * grass + 1.5 * note)) *
        db_to_linear(-21 dB)
}

# Drifts towards a new random goal after each `every`.
graph wander {
    input low, input high
    input every = 1 s
    let goal = random_range(low, high, timer(every))
    output value = smooth(smooth(goal, every / 4), every / 4)
}
