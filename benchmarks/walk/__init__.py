"""A small pygame game that uses a little of everything, for `benchmarks.shipping` to freeze."""
