"""The words in which tables of annotations or links accept and reject their rows."""

from gofast.io.reading.status_columns import Wording

VERDICTS = Wording(
    affirming=(
        *("decision", "accepted", "accept", "approved", "approve", "confirmed", "correct", "valid", "keep", "include"),
        *("included", "relevant", "judgement", "judgment", "agree", "ok"),
    ),
    denying=(
        *("rejected", "reject", "rejection", "excluded", "exclude", "exclusion", "removed", "remove", "deleted"),
        *("delete", "discard", "drop", "ignore", "wrong", "incorrect", "invalid", "irrelevant", "false positive"),
        *("negative", "withdrawn", "retracted"),
    ),
    holds=(
        *("accepted", "accept", "approved", "approve", "confirmed", "correct", "valid", "keep", "kept", "include"),
        *("included", "relevant", "agree", "ok", "positive", "true positive", "tp", "add", "added"),
    ),
    fails=(
        *("rejected", "reject", "declined", "denied", "refuted", "incorrect", "wrong", "invalid", "irrelevant"),
        *("exclude", "excluded", "remove", "removed", "delete", "deleted", "discard", "discarded", "drop", "dropped"),
        *("disagree", "negative", "false positive", "fp", "withdrawn", "not", "negated", "not relevant"),
        *("not accepted", "not approved", "not correct"),
    ),
    endings=("status", "decision", "verdict"),
    undecided=("undecided", "pending", "unsure", "maybe", "?"),
    # Those of gofast's own tables, of QuickGO's export, and of a GAF that was given a header.
    harmless=(
        *("name", "rank", "score", "via", "words", "matched", "start", "end", "sentence", "sentence start"),
        *("sentence end", "similar", "synonym", "cost", "title", "abstract", "text", "year", "journal", "doi", "major"),
        *("major topic", "is major", "go name", "go term", "term name", "descriptor name", "go aspect", "aspect"),
        *("eco id", "with from", "assigned by", "annotation extension", "date", "taxon name", "interacting taxon"),
        *("gene product name", "gene product synonyms", "gene product type", "gene product form id"),
        *("db object name", "db object synonym", "db object type", "document title", "paper title"),
    ),
    doubts_any_no=True,
)
