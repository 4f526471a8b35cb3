"""A stand-in on loopback for PubMed's efetch service and for the GO Consortium's files."""

import gzip
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs

from bench import data
from bench.ranker_sets import GO


@contextmanager
def publishers():
    """Yield the environment variables that send gofast's requests to it."""
    citations = data.pubmed_records()
    ontology = gzip.decompress(data.shared(GO).read_bytes())

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.reply(ontology)

        def do_POST(self):
            (pmids,) = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())["id"]
            self.reply(data.pubmed_xml(map(citations.get, pmids.split(","))))

        def reply(self, body):
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        try:  # With a key, requests are paced less.
            yield {"GOFAST_EUTILS_URL": url, "GOFAST_GO_URL": url, "NCBI_API_KEY": "none", "no_proxy": "127.0.0.1"}
        finally:
            server.shutdown()
