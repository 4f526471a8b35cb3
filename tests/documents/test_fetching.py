"""Fetching, against a mock of E-utilities on loopback."""

import gzip
import json
import os
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import pairwise
from socketserver import StreamRequestHandler, TCPServer
from urllib.parse import parse_qsl

import pytest
from documents.layouts import article, article_set, workbook

from gofast import GofastError, InputError
from gofast.core.errors import GofastWarning
from gofast.corpus.fetching import fetch_documents
from gofast.io import web

KEY = "0123secret4567"
FAULTS = {
    "throttled": (429, f'{{"error": "API rate limit exceeded", "api-key": "{KEY}"}}'),
    "busy": (503, "Busy"),
    "error": (200, f"<eFetchResult><ERROR>No backend for {KEY}</ERROR></eFetchResult>"),
    "page": (200, "<!DOCTYPE html><html>Blocked</html>"),
    "empty": (200, ""),
    "refused": (400, f'{{"error": "API key invalid", "api-key": "{KEY}"}}'),
    "timed out": (400, "<eFetchResult><ERROR> Error: External viewer error: Status: Timeout</ERROR></eFetchResult>"),
    "relayed": (400, "<eFetchResult><ERROR>proxy_stream(): <html><h1>502 Bad Gateway</ERROR></eFetchResult>"),
    "no valid id": (
        400,
        "<eFetchResult><ERROR>ID list is empty! Possibly it has no correct IDs.</ERROR></eFetchResult>",
    ),
    "moved": (307, ""),
}


def paper(pmid):
    retraction = '<CommentsCorrectionsList><CommentsCorrections RefType="RetractionIn"/></CommentsCorrectionsList>'
    return article(pmid, f"Paper {pmid}", after=retraction if pmid == "13" else "")


class Handler(BaseHTTPRequestHandler):
    """Has every PMID under 9000, and answers in reverse order. `faults` says which requests go wrong."""

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self.answer(
            form,
            article_set(*(paper(pmid) for pmid in form["id"].split(",")[::-1] if int(pmid) < 9000)),
        )

    def do_GET(self):
        self.answer({}, "content " * 100)

    def answer(self, form, text):
        self.server.requests.append(form | {"time": time.monotonic(), "path": self.path})
        fault = self.server.faults.get(len(self.server.requests))
        status, text = FAULTS.get(fault, (200, text))
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        if fault != "cut unannounced":
            self.send_header("Content-Length", len(text))
        if fault == "throttled":
            self.send_header("Retry-After", self.server.retry_after)
        self.end_headers()
        self.wfile.write(text[: len(text) // 2 if fault in ("cut", "cut unannounced") else None].encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    with HTTPServer(("127.0.0.1", 0), Handler) as mock:
        mock.requests, mock.faults, mock.retry_after, mock.url = [], {}, 0, f"http://127.0.0.1:{mock.server_port}"
        settings = {
            "GOFAST_EUTILS_URL": mock.url,
            "NCBI_API_KEY": KEY,
            "no_proxy": "*",
            "GOFAST_CACHE": tmp_path / "cache",
        }
        for name, value in settings.items():
            monkeypatch.setenv(name, str(value))
        monkeypatch.delenv("GOFAST_OFFLINE")
        monkeypatch.delenv("NCBI_EMAIL", raising=False)
        monkeypatch.setattr(web, "PAUSES", (0, 0))
        threading.Thread(target=mock.serve_forever, args=[0.01]).start()
        yield mock
        mock.shutdown()


def ids(documents):
    return [int(document.id) for document in documents]


def sizes(server):
    return [request["id"].count(",") + 1 for request in server.requests]


@pytest.mark.parametrize(
    "fault", ["cut", "cut unannounced", "throttled", "busy", "error", "page", "empty", "timed out", "relayed"]
)
def test_a_bad_reply_is_retried_and_never_cached(server, read, fault):
    server.faults = {2: fault}
    for _ in range(2):
        assert ids(read("\n".join(map(str, [*range(1, 451), 7])))) == list(range(1, 451))
        assert sizes(server) == [200, 200, 200, 50]


def test_a_run_that_failed_goes_on_where_it_was(server):
    server.faults = dict.fromkeys([2, 3, 4], "error")
    with pytest.raises(GofastError, match="gave up after 3 attempts; 200 citations are cached"):
        list(fetch_documents(range(1, 301)))
    assert ids(fetch_documents(range(1, 301))) == list(range(1, 301))
    assert sizes(server) == [200, 100, 100, 100, 100]


def test_requests_are_paced_and_wait_when_told_to(server, monkeypatch):
    monkeypatch.delenv("NCBI_API_KEY")
    server.faults, server.retry_after = {3: "throttled"}, 1
    assert len(list(fetch_documents(range(1, 402)))) == 401
    gaps = [later["time"] - earlier["time"] for earlier, later in pairwise(server.requests)]
    # A busy machine can delay one request's arrival, and so shorten the gap to the next.
    assert gaps[0] + gaps[1] > 0.5
    assert gaps[2] >= 1
    assert set(server.requests[0]) == {"db", "retmode", "tool", "id", "time", "path"}


def test_ids_that_did_not_come_back_are_named(server):
    with pytest.warns(GofastWarning, match="nothing for 2 PMID.*: 9001, 9002"):
        assert ids(fetch_documents(["9001", "5", "9002"])) == [5]


def test_a_batch_with_no_valid_id_is_missing(server):
    server.faults = {2: "no valid id"}
    with pytest.warns(GofastWarning, match="nothing for 1 PMID.*: 9001"):
        assert len(list(fetch_documents([*range(1, 201), 9001]))) == 200
    assert sizes(server) == [200, 1]


def test_a_lasting_time_out_is_not_blamed_on_the_key(server):
    server.faults = dict.fromkeys([1, 2, 3], "timed out")
    with pytest.raises(GofastError, match=r"in place of citations; gave up after 3 attempts$"):
        list(fetch_documents([1]))


class SocksHandler(StreamRequestHandler):
    """A SOCKS 5 proxy with no login, which then answers as the mock does and connects to nothing."""

    def handle(self):
        self.rfile.read(3)
        self.wfile.write(self.server.greeting)
        if request := self.rfile.read(10):
            self.server.asked.append(f"http://{socket.inet_ntoa(request[4:8])}:{int.from_bytes(request[8:])}")
            self.wfile.write(b"\5\0\0\1" + bytes(6))
            Handler(self.request, self.client_address, self.server.mock)


@pytest.fixture
def socks(server, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with TCPServer(("127.0.0.1", 0), SocksHandler) as proxy:
        proxy.mock, proxy.asked, proxy.greeting = server, [], b"\5\0"
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{proxy.server_address[1]}")
        threading.Thread(target=proxy.serve_forever, args=[0.01]).start()
        yield proxy
        proxy.shutdown()


def test_a_socks_proxy_is_used(server, socks):
    assert ids(fetch_documents([1])) == [1]
    assert socks.asked == [server.url]


def test_a_proxy_that_does_not_speak_socks_cannot_be_reached(socks):
    socks.greeting = b"HTTP/1.1 400 Bad Request\r\n\r\n"
    socks.handle_error = lambda *_: None  # The client may reset the connection.
    with pytest.raises(GofastError, match="could not be reached"):
        list(fetch_documents([1]))


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("SSL_CERT_FILE", "absent.pem", "SSL_CERT_FILE names absent.pem, .*No such file"),
        ("SSL_CERT_FILE", __file__, "SSL_CERT_FILE names .*test_fetching.py, .*no certificate"),
        ("ALL_PROXY", f"socks4://me:{KEY}@127.0.0.1:1", "ALL_PROXY take an address such as"),
        ("ALL_PROXY", "http://127.0.0.1:port", "ALL_PROXY take an address such as"),
    ],
    ids=["no certificates", "not certificates", "proxy's scheme", "proxy's port"],
)
def test_a_bad_setting_is_named(socks, monkeypatch, name, value, message):
    monkeypatch.setenv(name, value)
    with pytest.raises(GofastError, match=message) as raised:
        list(fetch_documents([1]))
    assert KEY not in str(raised.value)


def test_the_cache_serves_offline_until_it_is_refreshed(server, monkeypatch):
    assert ids(fetch_documents([1])) == ids(fetch_documents([1], refresh=True)) == [1]
    monkeypatch.setenv("GOFAST_OFFLINE", "1")
    assert ids(fetch_documents([1])) == [1]
    with pytest.raises(GofastError, match="GOFAST_OFFLINE"):
        list(fetch_documents([2]))
    assert len(server.requests) == 2


@pytest.mark.parametrize("fault", ["refused", "moved"])
def test_a_refusal_is_final_and_keeps_the_key_secret(server, run, tmp_path, fault):
    server.faults = {1: fault}
    done = run("fetch", "1", "--output", tmp_path / "out.jsonl", status=1)
    assert done.stderr.count("\n") == 1
    assert KEY not in done.stderr + done.stdout
    assert ("NCBI_API_KEY" in done.stderr) == (fault == "refused")
    assert [(request["api_key"], request["path"]) for request in server.requests] == [(KEY, "/efetch.fcgi")]
    assert not (tmp_path / "out.jsonl").exists()


@pytest.mark.parametrize(
    "content",
    [
        "101\r\n\r\n102\r\n103",
        "101,102,103",
        "101 102; 103",
        "My papers\n\nPMID\n101.0\n102.0\n103.0\n",
        "# to read\nPMID: 101\npmid:102  # good\nhttps://pubmed.ncbi.nlm.nih.gov/103/\n",
        '"PMID",\n"101",\n"102",\n"103",\n',
        workbook({"List": [["PubMed ID"], [101], [], [102.0], ["PMID 103"]]}),
        workbook({"List": [[101], [102], [103]]}),
    ],
    ids=range(8),
)
def test_lists_as_people_keep_them(server, read, content):
    assert ids(read(content)) == [101, 102, 103]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("PMC77", "line 3: expected a PMID"),
        ("3\t9606", "line 3: .*several columns"),
        ("399,296", "line 3: .*one PMID or several"),
    ],
)
def test_nothing_is_sent_for_a_list_with_a_bad_line(server, read, line, message):
    with pytest.raises(InputError, match=message):
        read(f"1\n2\n{line}\n4\n")
    assert not server.requests


def test_fetch_takes_pmids_from_anything_that_names_them(server, run, write, tmp_path):
    row = "DB\tP1\tA\t{}\tGO:0000001\t{}\t{}\t\tP\t\t\tprotein\ttaxon:9606\t20200101\tDB\t\t\n"
    rows = [("enables", "X:1|PMID:5", "IDA"), ("NOT|enables", "PMID:6", "TAS"), ("enables", "GO_REF:1", "IEA")]
    gaf = write("!gaf-version: 2.2\n" + "".join(row.format(*cells) for cells in rows), "a.gaf")
    table = write("PMID,Title\n3,Private words\n", "a.csv")
    ris = write("TY  - JOUR\nAN  - 4\nER  -\nTY  - JOUR\nDO  - 10.1/x\nER  -\n", "a.ris")
    done = run("fetch", "1,PMID:2", table, ris, "--annotations", gaf, "--output", tmp_path / "out.jsonl.gz")
    lines = gzip.decompress((tmp_path / "out.jsonl.gz").read_bytes()).splitlines()
    assert [json.loads(line)["title"] for line in lines] == [f"Paper {pmid}" for pmid in range(1, 7)]
    assert "not PMIDs, such as '10.1/x'" in done.stderr
    assert [request["id"] for request in server.requests] == ["1,2,3,4,5,6"]
    assert json.loads(run("fetch", "--annotations", gaf, "--evidence", "experimental").stdout)["id"] == "5"


def test_a_download_is_whole_or_absent(server, tmp_path):
    def refuse(path):
        raise InputError(f"{len(path.read_text())} wrong characters")

    server.faults = {1: "cut", 2: "moved"}
    with web.Client() as client:
        assert client.download(server.url, tmp_path / "whole", check=lambda path: path.stat().st_size) == 800
        with pytest.raises(InputError, match="800 wrong"):
            client.download(server.url, tmp_path / "refused", check=refuse)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"whole": "content " * 100}


def test_a_mistyped_pmid_is_named_before_anything_is_sent(server, run):
    assert run("fetch", "1", "PMC2", status=1).stderr == "gofast: PMC2 is neither a PMID nor a file\n"
    assert not server.requests


def test_rows_with_no_pmid_are_counted(server, run, write):
    done = run("fetch", write("Title,Medline PMID\nA,1\nB,\nC,#N/A\n", "a.csv"))
    assert json.loads(done.stdout)["id"] == "1"
    assert "a.csv, line 3: left out 2 rows with no PMID" in done.stderr


def test_fetch_can_leave_out_retracted_papers(server, run):
    done = run("fetch", "12", "13", "--skip-retracted")
    assert json.loads(done.stdout)["id"] == "12"
    assert "1 left out as retracted" in done.stderr
