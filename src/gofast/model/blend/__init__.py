"""One ranking over frequent, rare and unseen codes, with scores that are probabilities.

Three sources propose codes: the SVMs, the nearest training documents, and the ranker over the vocabulary's names.
`signals` describes each candidate, `network` turns that into a probability, and `fitting` trains the network on
documents of the `sample` whose labels no source has seen.
"""
