"""Every module here is a suite: its docstring opens its section of the page, and its `run()` yields its tables."""

# These run only when named, in this order.
LONG = ("million", "million_peers", "million_suggesting", "server_endurance")
# These lead the page; the rest follow by name.
FIRST = ("solver", "extreme", "corners", "training", "scale", *LONG[:3])
