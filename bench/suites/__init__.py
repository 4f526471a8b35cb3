"""Every module here is a suite: its docstring opens its section of the page, and its `run()` yields its tables."""

# In the order of the page.
NAMES = (
    "long_tail",
    "label_trees",
    "solver",
    "corners",
    "blend",
    "blend_go",
    "ranker",
    "matcher",
    "svmlight",
    "reading",
    "server",
    "survey",
    "growth",
)
