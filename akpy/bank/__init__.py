"""Banks as bytes and back. A game needs only the two readers, so nothing heavier is imported here."""

from akpy.bank.reader import read_bank as read_bank
from akpy.bank.reader import read_init as read_init
