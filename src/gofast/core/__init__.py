"""The types and helpers that every other package shares. Nothing is imported here, so that commands start quickly."""
