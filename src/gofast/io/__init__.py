"""Reading and saving files, the cache, and HTTP. Nothing is imported here, so that commands start quickly."""
