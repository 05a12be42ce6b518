"""A bank with every field of music, as text and as it is stored."""

import json
from pathlib import Path

import numpy as np

from akpy.bank import schema
from akpy.bank.contents import Contents
from akpy.model.media import Media, MediaInfo
from akpy.model.project import Init

TEXT = """
trigger hit
state_group mood { calm, tense }
parameter danger

music_switch a_score by mood {
    restart = true, case calm: b_list, else: d_rest
    stinger hit: d_rest { at = next_cue blow, cooldown = 4 s, carry_over = false }
    transition c_theme or nothing -> b_list {
        at = next_named_cue blow, into = named_cue blow, start = c_theme, post_exit = false, pre_entry = false
        fade_out = 1 s, fade_out_offset = 2 s, fade_in = 3 s, fade_in_offset = -4 s
        via d_rest { fade_in = 5 s }
    }
}
playlist b_list {
    c_theme { loop = 2, weight = 3 }, d_rest
    order = random, step = true, loop = forever, shuffle = true, avoid_repeat = 0
    transition any -> d_rest { fade_in = 1 s }
}
segment c_theme {
    tempo = 60 bpm, meter = 6/8, grid = 2 bars, grid_offset = 1 beat, entry = 250 ms, cue blow = 1 beat
    speed = 50 %, speed by danger { 0: 200 % }, when mood is tense { speed = 150 % }
    switch track e_track by mood {
        case calm: f_clip { at = 1 s, volume over time { 0 s: -6 dB } }, case tense: nothing
        at = next_bar, fade_in = 1 s
    }
}
segment d_rest { exit = 2 s }
sound f_clip "a.wav"
event go { play a_score, trigger hit { scope = global, delay = 1 s } }
"""

STORED = json.loads(Path(__file__).with_name("version_1_music.json").read_text())
INIT = schema.loads(Init, json.dumps(STORED["init"]).encode())
CONTENTS = schema.loads(Contents, json.dumps(STORED["contents"]).encode())
MEDIA = {"a.wav": Media(MediaInfo(100, 100, ("FC",)), np.zeros((1, 100), np.int16))}
