# MADDER: a shot stirs the nearest surface on each side. This is no echo, as each answers with a sound of its own.
graph surroundings {
    input shot: trigger

    let front = wall(front)
    let right = wall(right)
    let back = wall(back)
    let left = wall(left)

    reaction(shot, front.material, front.distance, front.angle)
    reaction(shot, right.material, right.distance, right.angle)
    reaction(shot, back.material, back.distance, back.angle)
    reaction(shot, left.material, left.distance, left.angle)
}

# `distance` makes a wave as late as sound is that goes there and back, and quieter beyond 2 m.
graph reaction {
    input shot: trigger
    input material: integer
    input distance = 0 m
    input angle = 0 deg

    wave(rattle, start: shot, distance: distance, angle: angle, enabled: material is fence)
    wave(ring, start: shot, distance: distance, angle: angle, enabled: material is glass)
    wave(boom, start: shot, distance: distance, angle: angle, enabled: material is metal)
    wave(knock, start: shot, distance: distance, angle: angle, enabled: material is wood)
    wave(grit, start: shot, distance: distance, angle: angle, enabled: material is concrete)
}

random rattle { "audio/materials/fence_*.flac", bus = reactions, pitch = -1 st .. 1 st }
random ring { "audio/materials/glass_*.flac", bus = reactions, pitch = -10 cents .. 10 cents }
random boom { "audio/materials/metal_*.flac", bus = reactions, pitch = -30 cents .. 30 cents, volume = -2 dB }
random knock { "audio/materials/wood_*.flac", bus = reactions, pitch = -1 st .. 1 st }
random grit { "audio/materials/concrete_*.flac", bus = reactions, pitch = -2 st .. 2 st, volume = -1 dB }
