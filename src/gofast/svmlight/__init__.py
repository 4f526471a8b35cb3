"""`gofast-svm-learn` and `gofast-svm-classify`, which stand in for SVM Light's two programs.

Scripts start them thousands of times, and the interpreter's start-up is most of a run. So they live apart from `cli`,
and import nothing that takes a millisecond: not numpy, nor argparse, re, typing, pathlib or contextlib.
"""
