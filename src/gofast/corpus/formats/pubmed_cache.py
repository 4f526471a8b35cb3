"""Citations by PMID: from the cache where they are there, and otherwise from PubMed."""

import hashlib
import io
import os
import sqlite3
import warnings
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing

from gofast.core.document import Document
from gofast.core.errors import GofastError, GofastWarning, InputError
from gofast.core.progress import SILENT, Progress
from gofast.corpus.formats import pubmed
from gofast.corpus.formats.context import Context
from gofast.io.cache import cache_folder
from gofast.io.reading import Source, as_pmid

EUTILS_URL = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"
BATCH = 200


def fetch_documents(
    pmids: Iterable[str | int], *, refresh: bool = False, progress: Progress = SILENT, context: Context | None = None
) -> Iterator[Document]:
    """Yield each PMID's citation once, in the order given, and warn of those that PubMed does not have.

    Each batch is cached as it arrives, so a run that is stopped loses nothing. `refresh` asks again for all.
    """
    if isinstance(pmids, str):
        raise InputError("expected a list of PMIDs, got a single one: wrap it in a list")
    wanted = list(dict.fromkeys(map(_number, pmids)))
    url = (os.environ.get("GOFAST_EUTILS_URL") or EUTILS_URL).rstrip("/").removesuffix("/efetch.fcgi") + "/efetch.fcgi"
    # One cache for each server, so that a mirror's or a test's records never pass for PubMed's.
    path = cache_folder("pubmed") / f"{hashlib.sha256(url.encode()).hexdigest()[:12]}.sqlite"
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=60, check_same_thread=False)) as cache:
            cache.execute("CREATE TABLE IF NOT EXISTS records (pmid INTEGER PRIMARY KEY, xml BLOB NOT NULL)")
            known = "SELECT 1 FROM records WHERE pmid = ?"
            needed = [pmid for pmid in wanted if refresh or not cache.execute(known, [pmid]).fetchone()]
            missing = _download(needed, url, cache, progress) if needed else []
            progress.note(
                f"PubMed: {len(needed) - len(missing):,} fetched, {len(wanted) - len(needed):,} from the cache"
            )
            if missing:
                message = f"PubMed returned nothing for {len(missing):,} PMID(s): {', '.join(map(str, missing))}"
                warnings.warn(message, GofastWarning, stacklevel=2)
            for batch in _batches(wanted):
                rows = (
                    row for pmid in batch for row in cache.execute("SELECT xml FROM records WHERE pmid = ?", [pmid])
                )
                records = b"".join(zlib.decompress(xml) for (xml,) in rows)
                yield from pubmed.read(Source(str(path), io.BytesIO(records)), context or Context())
    except (sqlite3.Error, zlib.error) as error:
        raise GofastError(f"{path}: the cache cannot be used ({error}); it is safe to delete") from None


def _download(pmids: Sequence[int], url: str, cache: sqlite3.Connection, progress: Progress) -> list[int]:
    """Put the records in the cache, and return the PMIDs that did not come back."""
    from gofast.corpus.formats.eutils import Eutils
    from gofast.io.web import NetworkError

    missing: list[int] = []
    done = 0
    with closing(Eutils(url)) as eutils, progress.step("Fetching from PubMed", len(pmids)) as advance:
        for batch in _batches(pmids):
            try:
                records = eutils.records(batch)
            except NetworkError as error:
                kept = f"; {done - len(missing):,} citations are cached, and the same command goes on from there"
                raise NetworkError(f"{error}{kept if done else ''}") from None
            absent = [pmid for pmid in batch if pmid not in records]
            with cache:
                rows = [(pmid, zlib.compress(xml)) for pmid, xml in records.items()]
                cache.executemany("INSERT OR REPLACE INTO records VALUES (?, ?)", rows)
                cache.executemany("DELETE FROM records WHERE pmid = ?", zip(absent, strict=True))
            missing += absent
            done += len(batch)
            advance(done)
    return missing


def _batches(pmids: Sequence[int]) -> Iterator[Sequence[int]]:
    return (pmids[start : start + BATCH] for start in range(0, len(pmids), BATCH))


def _number(text: str | int) -> int:
    """Nothing but a number gets past here to the network."""
    pmid = as_pmid(str(text))
    if pmid is None:
        raise InputError(f"expected a PMID, found {str(text)[:40]!r}")
    return int(pmid)
