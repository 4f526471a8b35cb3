"""Writers and pages. Each is imported from its own module, so that a command loads only the one it uses."""
