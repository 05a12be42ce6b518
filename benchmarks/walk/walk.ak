use playdead

aux_bus hall { reverb { decay = 2 s } }

sound rain "0.wav" { stream = true, codec = vorbis, loop = forever }

graph hum {
    output(overdrive(oscillator(frequency: 110 Hz).sine), gain: 0.1)
    done when on_stop
}

sound step "1.wav" {
    pitch = -1 st .. 1 st
    send hall = -6 dB
}

event begin { play rain, play hum }
event step { play step }

character girl {
    animation walk { frames = 15, loop = true, 0: custom step }
}
