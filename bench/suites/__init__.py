"""Every module here is a suite: its docstring opens its section of the page, and its `run()` yields its tables."""

LONG = ("million", "million_peers", "million_suggesting")  # These run only when named, in this order.
FIRST = ("solver", "extreme", "corners", "training", "scale", *LONG)  # These lead the page; the rest follow by name.
