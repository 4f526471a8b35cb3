"""Every module here is a suite: its docstring opens its section of the page, and its `run()` yields its tables."""

LONG = (
    "million",
    "million_peers",
    "million_suggesting",
    "server_endurance",
)  # These run only when named, in this order.
FIRST = (
    "solver",
    "extreme",
    "corners",
    "training",
    "scale",
    *LONG[:3],
)  # These lead the page; the rest follow by name.
