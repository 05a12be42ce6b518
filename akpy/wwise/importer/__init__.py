"""Turns a Wwise project into `.ak` files."""
