"""Reading, making and encoding audio. It brings in soundfile, so a game imports it only to read a file."""

from akpy.bank.audio.decoding import REVISION as REVISION
from akpy.bank.audio.decoding import decode as decode
from akpy.bank.audio.decoding import read_file as read_file
from akpy.bank.audio.packing import pack as pack
from akpy.bank.audio.packing import would_clip as would_clip
from akpy.bank.audio.recording import Unreadable as Unreadable
from akpy.bank.audio.tones import synthesise as synthesise
