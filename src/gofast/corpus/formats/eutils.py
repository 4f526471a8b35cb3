"""NCBI's efetch service. All that is sent is PMIDs, the tool's name, and the user's key and address if they are set."""

import io
import os
from collections.abc import Sequence

from lxml import etree

from gofast.core.errors import InputError
from gofast.corpus.formats import pubmed
from gofast.corpus.formats.context import Context
from gofast.io.reading import Source, xml_records
from gofast.io.web import BadReply, Client, NetworkError


class Eutils:
    def __init__(self, url: str) -> None:
        self._url = url
        given = {"api_key": os.environ.get("NCBI_API_KEY", "").strip(), "email": os.environ.get("NCBI_EMAIL", "")}
        self._form = {"db": "pubmed", "retmode": "xml", "tool": "gofast"} | {k: v for k, v in given.items() if v}
        # NCBI allows 3 requests a second, or 10 with a key. The margin is for requests that bunch up on the way.
        self._client = Client(interval=0.12 if given["api_key"] else 0.37)

    def close(self) -> None:
        self._client.close()

    def records(self, pmids: Sequence[int]) -> dict[int, bytes]:
        """Return the XML of each record. PMIDs that PubMed does not have are absent."""
        found = self._client.post(self._url, self._form | {"id": ",".join(map(str, pmids))}, _split)
        return {pmid: found[pmid] for pmid in pmids if pmid in found}


def _split(reply: bytes) -> dict[int, bytes]:
    """Status 200 can carry an error, a web page or half a file, so a reply counts only if it reads to its end.

    Status 400 stands for a bad key, for a batch with no valid id, and for a time-out behind NCBI's front end.
    """
    source = Source("reply", io.BytesIO(reply))
    if source.xml_root != "PubmedArticleSet":
        if b"ID list is empty" in reply:
            return {}
        if b"API key invalid" in reply:
            raise NetworkError("NCBI does not accept the key: correct NCBI_API_KEY, or unset it")
        raise BadReply("sent an error or a web page in place of citations")
    records: dict[int, bytes] = {}
    try:
        list(pubmed.read(source, Context()))
        for element in xml_records(Source("reply", io.BytesIO(reply)), "PubmedArticle", "PubmedBookArticle"):
            pmid = int(element.findtext("MedlineCitation/PMID") or element.findtext("BookDocument/PMID"))
            records[pmid] = records.get(pmid, b"") + etree.tostring(element, encoding="utf-8", with_tail=False)
    except InputError:
        raise BadReply("sent citations that were cut off or malformed") from None
    return records
