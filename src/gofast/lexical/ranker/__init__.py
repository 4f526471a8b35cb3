"""Ranking a vocabulary's codes for a text, with no training documents. Start at `ranker`."""
