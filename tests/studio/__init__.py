"""A package, so that its server and its browser end before other tests begin."""
