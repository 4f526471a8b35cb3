"""Finding where a text mentions the names and synonyms of a vocabulary. Start at `matcher`."""
