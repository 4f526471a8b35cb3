"""Every module here is a suite: its docstring opens its section of the page, and its `run()` yields its tables."""

FIRST = ("solver", "extreme", "corners", "training", "scale", "million")  # These lead the page; the rest follow by name.
LONG = ("million",)  # These run only when named.
