parameter round { range = -180..180, builtin = azimuth }
parameter up { range = -90..90, builtin = elevation }
parameter facing { range = 0..180, builtin = emitter_cone }
parameter faced { range = 0..180, builtin = listener_cone }
parameter blocked { builtin = obstruction }
parameter shut { builtin = occlusion }

attenuation loudspeaker {
    send by distance { 0 m: -12 dB, 30 m: -6 dB }
    lowpass by distance { 0 m: 20 kHz, 30 m: 200 Hz }
    highpass by distance { 0 m: 20 Hz, 30 m: 2 kHz }
    spread by distance { 0 m: 60 %, 30 m: 0 % }
    cone { inner = 60 deg, lowpass = 3 kHz, highpass = 300 Hz }
    doppler = 100 %
}

obstruction { lowpass by amount { 0: 20 kHz, 1: 1 kHz }, highpass by amount { 0: 10 Hz, 1: 500 Hz } }

sound placed "sine.flac" {
    loop = forever, attenuation = loudspeaker, send hall
    volume by round { -180: -6 dB, 180: 0 dB }
    volume by up { -90: -6 dB, 90: 0 dB }
    volume by facing { 0: 0 dB, 180: -6 dB }
    volume by faced { 0: 0 dB, 180: -6 dB }
    volume by blocked { 0: 0 dB, 1: -6 dB }
    volume by shut { 0: 0 dB, 1: -6 dB }
}

event placed { play placed }
