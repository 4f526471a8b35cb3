"""One ranking over frequent, rare and unseen codes, with scores that are probabilities.

The `sources` propose codes and describe each candidate by signals. The `network` turns the signals into a probability.
`fitting` trains the network on documents whose labels no source has seen.
"""
