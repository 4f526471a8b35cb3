"""The three tables of the `survey` suite. Each module lists its rows, and can say what has none."""
