"""Every module here is a suite: its docstring opens its section of the page, and its `run()` yields its tables."""

# These run only when named, in this order.
LONG = ("long_tail", "label_trees", "million", "million_suggesting", "server_endurance")
# These lead the page; the rest follow by name.
FIRST = ("long_tail", "label_trees", "solver", "corners", "training", "scale", "million", "million_suggesting")
