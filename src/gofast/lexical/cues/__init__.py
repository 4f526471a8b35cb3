"""What the ranker knows of GO and MeSH beyond their own files. The lists in this folder are model-written.

A cue is a phrase that implies a code without naming it, as "patients" implies the check tag Humans.
"""

from pathlib import Path

import msgspec

_LISTS = [msgspec.json.decode(path.read_bytes()) for path in sorted(Path(__file__).parent.glob("*.json"))]

CUES: dict[str, list[str]] = {cue["code"]: cue["phrases"] for lists in _LISTS for cue in lists["cues"]}
# A cue that stands for any of several codes, as "patients" does for Female and Male, with those codes.
AMBIGUOUS: dict[str, list[str]] = {cue: codes for lists in _LISTS for cue, codes in lists.get("ambiguous", {}).items()}
# Codes that curators often use. They are favoured, but still need words in the text.
COMMON_CODES = frozenset(code for lists in _LISTS for code in lists.get("common_codes", ()))
