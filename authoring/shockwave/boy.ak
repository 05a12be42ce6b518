# As much of the boy as this scene needs. authoring/boy has the whole of him, and explains the parts.

use playdead

switch_group boy_voice_direction { inhale, exhale }
switch_group boy_voice_action { normal, jump, land }
switch_group boy_voice_emotion { afraid, frantic, relieved, relaxed }
parameter boy_voice_intensity { range = 0..100 }
parameter boy_voice_impact { range = 0..1 }
switch_group effort by boy_voice_intensity { 0: mid, 65: high }
switch_group shock by boy_voice_impact { 0: plain, 0.4: heavy }

group boy {
    send hall = -20 dB

    switch voice by boy_voice_action / boy_voice_direction {
        bus = voice, pitch = -25 cents .. 25 cents
        case jump / inhale: random { "../boy/audio/voice/jump/inhale_*.flac" }
        case land / exhale: switch by shock {
            case plain: random { "../boy/audio/voice/land/plain_*.flac" }
            case heavy: random { "../boy/audio/voice/land/heavy_*.flac" }
        }
        else: switch by boy_voice_emotion / effort / boy_voice_direction {
            case afraid / mid / inhale: random { "../boy/audio/voice/afraid/mid_inhale_*.flac" }
            case afraid / mid / exhale: random { "../boy/audio/voice/afraid/mid_exhale_*.flac" }
            case afraid / high / inhale: random { "../boy/audio/voice/afraid/high_inhale_*.flac" }
            case afraid / high / exhale: random { "../boy/audio/voice/afraid/high_exhale_*.flac" }
            case frantic / mid / inhale: random { "../boy/audio/voice/frantic/mid_inhale_*.flac" }
            case frantic / mid / exhale: random { "../boy/audio/voice/frantic/mid_exhale_*.flac" }
            case frantic / high / inhale: random { "../boy/audio/voice/frantic/high_inhale_*.flac" }
            case frantic / high / exhale: random { "../boy/audio/voice/frantic/high_exhale_*.flac" }
            case relieved / any / inhale: random { "../boy/audio/voice/relieved/mid_inhale_*.flac" }
            case relieved / any / exhale: random { "../boy/audio/voice/relieved/mid_exhale_*.flac" }
            case relaxed / any / inhale: random { "../boy/audio/voice/relaxed/low_inhale_*.flac" }
            case relaxed / any / exhale: random { "../boy/audio/voice/relaxed/low_exhale_*.flac" }
        }
    }
    random cry { "../boy/audio/voice/death/cry_*.flac", bus = voice }

    group foley {
        bus = foley, pitch = -80 cents .. 80 cents
        random sneak { "../boy/audio/steps/concrete/sneak_*.flac", avoid_repeat = 2 }
        random walk { "../boy/audio/steps/concrete/walk_*.flac", avoid_repeat = 2 }
        random jog { "../boy/audio/steps/concrete/jog_*.flac", avoid_repeat = 2 }
        random run { "../boy/audio/steps/concrete/run_*.flac", avoid_repeat = 2 }
        random takeoff { "../boy/audio/steps/concrete/takeoff_*.flac" }
        random brake { "../boy/audio/steps/concrete/brake_*.flac" }
        random jump { "../boy/audio/steps/concrete/jump_*.flac" }
        random land { "../boy/audio/steps/concrete/land_soft_*.flac" }
        random cloth { "../boy/audio/foley/cloth_*.flac", volume = -9 dB .. -5 dB }
        random body_fall { "../boy/audio/foley/body_fall_*.flac", volume = 4 dB }
    }
}

event boy_voice { play voice }
event death { play cry, play body_fall { delay = 350 ms } }
event cloth { play cloth }
event sneak { play sneak }
event walk { play walk }
event jog { play jog, play cloth }
event run { play run, play cloth }
event takeoff { play takeoff, play cloth }
event brake { play brake, play cloth }
event jump { play jump, play cloth }
event land { play land, play cloth }

character boy {
    matrix {
        |      | idle | sneak | walk | jog     | run     | sprint  | stop  |
        | any  | none | sneak | walk | jog     | run     | run     | brake |
        | idle |      |       |      | takeoff | takeoff | takeoff | none  |
        | walk |      |       |      |         |         |         | sneak |
    }

    animation idle { frames = 90, loop = true, 0: matrix idle }
    animation stop { frames = 18, 0: matrix stop }
    animation hide { frames = 20, 0: custom cloth, 20: matrix idle }
    animation jump_up { frames = 20, 0: custom jump }
    animation jump_forward { frames = 20, 0: custom jump }
    animation land_soft { frames = 10, 0: custom land }
    animation death { frames = 30 }

    animation sneak {
        frames = 48, loop = true
        0: footstep sneak { foot = right }, 24: footstep sneak { foot = left }
    }

    animation walk {
        frames = 30, loop = true
        0: footstep walk { foot = right }, 15: footstep walk { foot = left }
    }

    animation jog {
        frames = 22, loop = true
        0: footstep jog { foot = right }, 11: footstep jog { foot = left }
    }

    animation run {
        frames = 20, loop = true
        0: footstep run { foot = right }, 10: footstep run { foot = left }
    }

    animation sprint {
        frames = 18, loop = true
        0: footstep sprint { foot = right }, 9: footstep sprint { foot = left }
    }
}
