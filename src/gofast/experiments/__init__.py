"""The two papers' protocols, and their reports."""
