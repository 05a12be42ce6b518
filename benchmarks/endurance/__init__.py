"""Hours of random play."""
