"""Random draws: hashes of the seed, the node and the frame, so that nothing else can change them."""

import hashlib

GOLDEN = 0x9E3779B97F4A7C15
#: The shift and the factor in each round of SplitMix64's finaliser.
MIX_ROUNDS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1))
SHARE = 2.0**-53


def salt_of(node: str, parameter: int) -> int:
    digest = hashlib.blake2b(f"{node} {parameter}".encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, "little") >> 1
