parameter level { range = 0..1, default = 0.5 }

graph burst {
    input rounds: integer = 3
    let tick = timer(20 ms)
    let fired = counter(tick)
    let shot = wave("c.flac", start: gate(tick, fired <= rounds), gain: level * db_to_linear(-6.0206 dB))
    done when fired > rounds
}

graph hum {
    output(oscillator(480 Hz).sine, gain: 0.25)
}

event burst { play burst }
event hum { play hum }
