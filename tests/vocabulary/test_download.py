import gzip
import threading
from datetime import date
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from gofast.cli import main
from gofast.io import web

OBO = b"format-version: 1.2\ndata-version: releases/2025-07-22\n[Term]\nid: GO:0008150\nnamespace: biological_process\n"
GAF = gzip.compress(
    b"DB\t1\ta\tenables\tGO:0005515\tPMID:1\tIPI\t\tF\t\t\tprotein\ttaxon:9606\t20250101\tDB\t\t\n", mtime=0
)
MESH = gzip.compress(
    b"<DescriptorRecordSet><DescriptorRecord><DescriptorUI>D000001</DescriptorUI>"
    b"<TreeNumberList><TreeNumber>A01</TreeNumber></TreeNumberList></DescriptorRecord></DescriptorRecordSet>"
)
GO_PATH, GAF_PATH = "/ontology/go-basic.obo", "/annotations/gaf/HUMAN-uniprot.gaf.gz"


@pytest.fixture
def replies(monkeypatch, tmp_path):
    """A server on loopback. Each path has a list of replies, the last of which repeats: bytes, a status, or "cut".

    Status 302 leads to an error page, as NLM's answer for a missing file does.
    """
    paths = {"/error.html": [b"\n<!DOCTYPE html>\n<html><title>Page not found</title></html>"]}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            waiting = paths.get(self.path, [404])
            reply = waiting.pop(0) if len(waiting) > 1 else waiting[0]
            body = reply if isinstance(reply, bytes) else b"format-version"
            self.send_response(reply if isinstance(reply, int) else 200)
            self.send_header("Content-Length", str(len(body) + 100 * (reply == "cut")))
            self.send_header("Location", "/error.html")
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        for name in ("GOFAST_GO_URL", "GOFAST_MESH_URL"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("GOFAST_OFFLINE", raising=False)
        monkeypatch.setattr(web, "PAUSES", (0, 0))
        monkeypatch.chdir(tmp_path)
        yield paths
        server.shutdown()


def test_go_and_a_species_arrive_despite_throttling_and_a_cut_reply(replies, tmp_path, capsys):
    replies |= {GO_PATH: [429, "cut", OBO], GAF_PATH: [503, GAF]}
    assert main(["download", "GO", "9606", "--output", "data"]) == 0
    assert {path.name: path.read_bytes() for path in tmp_path.glob("data/*")} == {
        "go-basic.obo": OBO,
        "human.gaf.gz": GAF,
    }
    printed = capsys.readouterr()
    assert printed.out == "data/go-basic.obo\ndata/human.gaf.gz\n"
    assert "release 2025-07-22" in printed.err


@pytest.mark.parametrize(
    ("words", "path", "content", "name"),
    [
        (["fly", "--release", "2023-11-15"], "/2023-11-15/annotations/fb.gaf.gz", GAF, "fly-2023-11-15.gaf.gz"),
        (["fly"], "/annotations/gaf/DROME-mod.gaf.gz", GAF, "fly.gaf.gz"),
        (["mesh", "--release", "2021"], "/2021/xmlmesh/desc2021.gz", MESH, "mesh-2021.xml.gz"),
        (["mesh"], "/MESH_FILES/xmlmesh/desc{}.gz", MESH, "mesh-{}.xml.gz"),
    ],
    ids=[
        "past annotations",
        "current annotations",
        "past MeSH",
        "current MeSH",
    ],  # A compressed file holds the time, so it cannot be an id.
)
def test_earlier_releases_are_found_under_their_own_names(replies, tmp_path, words, path, content, name):
    last_year = date.today().year - 1
    replies[path.format(last_year)] = [content]
    assert main(["download", *words]) == 0
    assert (tmp_path / name.format(last_year)).read_bytes() == content


def test_a_redirect_to_an_error_page_leads_on_to_the_next_address(replies, tmp_path, capsys):
    year = date.today().year
    replies |= {f"/MESH_FILES/xmlmesh/desc{year + offset}.gz": [302] for offset in (-1, 0, 1)}
    assert main(["download", "mesh"]) == 1
    assert f"no desc{year}.gz: it sent a web page; the 2 other" in capsys.readouterr().err
    replies[f"/MESH_FILES/xmlmesh/desc{year - 1}.gz"] = [MESH]
    assert main(["download", "mesh"]) == 0
    assert [path.name for path in tmp_path.iterdir()] == [f"mesh-{year - 1}.xml.gz"]


@pytest.mark.parametrize(
    ("name", "reply", "problem"),
    [
        ("go", b"<!DOCTYPE html><html>Moved</html>", "web page"),
        ("go", b"Error, try later", "not the vocabulary"),
        ("go", OBO + b"is_a: GO:0000001\n", "incomplete"),
        ("go", "cut", "cut its reply short"),
        ("go", 404, "404"),
        ("human", GAF[:-10], "cut off"),
        ("human", b"Error, try later", "no GO annotations"),
    ],
)
def test_a_bad_reply_leaves_the_old_file(replies, tmp_path, capsys, name, reply, problem):
    replies |= {GO_PATH: [reply], GAF_PATH: [reply]}
    old = tmp_path / {"go": "go-basic.obo", "human": "human.gaf.gz"}[name]
    old.write_text("old")
    assert main(["download", name]) == 1
    (message,) = capsys.readouterr().err.splitlines()
    assert problem in message
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(old, "old")]


@pytest.mark.parametrize(
    ("words", "problem"),
    [(["go", "unicorn"], "give go, mesh, or one of the species"), (["go", "--release", "last"], "is a date")],
)
def test_a_bad_name_is_refused_before_anything_is_fetched(replies, tmp_path, capsys, words, problem):
    replies[GO_PATH] = [OBO]
    assert main(["download", *words]) == 1
    assert problem in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
