import asyncio
import http.client
import json
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import httpx
import pytest
from annif_client import AnnifClient
from openapi_spec_validator import validate

from gofast import Document, Ranker
from gofast.server import create_app
from gofast.server.batching import Batcher
from gofast.server.messages import MAX_REQUEST_BYTES, Form

TEXT = "Apoptosis follows failed DNA repair in the nucleus."
SUGGEST = "/v1/projects/gofast/suggest"


@pytest.fixture(scope="module")
def client(address):
    with httpx.Client(base_url=address, trust_env=False) as opened:
        yield opened


@pytest.fixture(scope="module")
def ranker(ontology):
    return Ranker.load(ontology)


def test_the_annif_client_gets_what_the_library_gives(address, ranker, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    annif = AnnifClient(f"{address}/v1/")
    assert annif.api_info["title"] == "gofast"
    assert annif.projects == [annif.get_project("gofast")]
    results = annif.suggest("gofast", TEXT)
    assert [(r["notation"], r["label"], r["score"]) for r in results] == [
        (s.code, s.name, s.score) for s in ranker.suggest([TEXT], 10)[0]
    ]
    assert "http://purl.obolibrary.org/obo/GO_0006915" in [r["uri"] for r in results]
    assert annif.suggest("gofast", TEXT, limit=1) == results[:1]
    assert annif.suggest("gofast", TEXT, limit=0) == []
    assert annif.suggest("gofast", TEXT, limit=10**12)[:10] == results
    assert annif.suggest("gofast", TEXT, threshold=results[0]["score"])[0] == results[0]
    assert annif.suggest("gofast", TEXT, threshold=1) == []
    assert annif.suggest_batch("gofast", [{"text": TEXT, "document_id": "a"}, {"text": ""}], limit=2) == [
        {"document_id": "a", "results": results[:2]},
        {"document_id": None, "results": []},
    ]
    assert annif.suggest_batch("gofast", []) == []
    with pytest.raises(ValueError, match="this server has 'gofast'"):
        annif.suggest("other", TEXT)


@pytest.mark.parametrize(
    ("path", "sent", "status", "cause"),
    [
        (SUGGEST, {"data": {"limit": 3}}, 400, "text"),
        (SUGGEST, {"data": {"text": "a", "limit": -1}}, 400, "limit"),
        (SUGGEST, {"data": {"text": "a", "threshold": "nan"}}, 400, "threshold"),
        (SUGGEST, {"data": {"text": "a", "language": "fi"}}, 400, "language"),
        (SUGGEST, {"content": b"text=\xff"}, 400, "not UTF-8"),
        (SUGGEST, {"content": b"text=a" + b"&a" * 1000}, 400, "1,000 fields"),
        (SUGGEST, {"json": {"text": "a"}}, 415, "suggest-batch"),
        (f"{SUGGEST}-batch", {"json": {"documents": [{"text": "a"}] * 33}}, 400, "32"),
        (f"{SUGGEST}-batch", {"content": b'{"documents": ['}, 400, "truncated"),
        (f"{SUGGEST}-batch", {"content": b'{"other": ' + b"[" * 100_000}, 400, "recursion"),
        (SUGGEST, {"content": [b"text=", b"a" * MAX_REQUEST_BYTES]}, 413, "10,000,000 bytes"),
        ("/v1/projects/gofast/learn", {}, 404, "Not Found"),
        ("/health", {}, 405, "Method"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(client, path, sent, status, cause):
    reply = client.post(path, **sent)
    assert (reply.status_code, reply.headers["content-type"]) == (status, "application/problem+json")
    assert cause in reply.json()["detail"]
    assert client.get("/health").json() == {"status": "ok"}


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-16", "utf-16-le", "utf-16-be"])
def test_text_in_another_encoding_is_refused(client, encoding):
    text = "Sjögren's syndrome" if encoding == "windows-1252" else TEXT
    field = f"text={quote(text, encoding=encoding)}"
    replies = [
        client.post(SUGGEST, content=field),
        client.post(f"{SUGGEST}?{field}"),
        client.post(SUGGEST, content=f"text={text}".encode(encoding)),
        client.post(f"{SUGGEST}-batch", content=f'{{"documents": [{{"text": "{text}"}}]}}'.encode(encoding)),
        client.post("/explain", content=f'{{"title": "{text}"}}'.encode(encoding)),
    ]
    for reply in replies:
        assert reply.status_code == 400
        assert "not UTF-8" in reply.json()["detail"]


def test_a_byte_order_mark_or_a_stray_nul_is_accepted(client):
    expected = client.post(SUGGEST, data={"text": TEXT}).json()["results"]
    marked = client.post(SUGGEST, data={"text": f"\ufeff{TEXT}\0"}).json()["results"]
    assert [result["uri"] for result in marked] == [result["uri"] for result in expected]
    batch = json.dumps({"documents": [{"text": TEXT}]}).encode("utf-8-sig")
    assert client.post(f"{SUGGEST}-batch", content=batch).json()[0]["results"] == expected


def test_a_long_form_is_read_as_the_same_text_in_json(client):
    text = f"{'é 50% β+γ & ' * 9000}{TEXT}"
    expected = client.post(f"{SUGGEST}-batch", json={"documents": [{"text": text}]}).json()[0]["results"]
    assert len(expected) >= 3
    assert client.post(SUGGEST, data={"text": text}).json()["results"] == expected


def test_numbers_may_be_spelled_as_for_annif(client):
    expected = client.post(SUGGEST, data={"text": TEXT, "threshold": 0.01, "limit": 2}).json()["results"]
    spelled = {"threshold": ".01", "limit": "02"}
    assert len(expected) == 2
    assert client.post(SUGGEST, data={"text": TEXT, **spelled}).json()["results"] == expected
    batch = client.post(f"{SUGGEST}-batch", params=spelled, json={"documents": [{"text": TEXT}]})
    assert batch.json()[0]["results"] == expected


def test_only_the_allowed_origins_may_read_replies(client, serving, ontology, ranker):
    def allowed(asker, origin):
        asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "content-type"}
        replies = [
            asker.options(f"{SUGGEST}-batch", headers={"Origin": origin, **asking}),
            asker.post(SUGGEST, data={"text": TEXT}, headers={"Origin": origin}),
            asker.post(SUGGEST, headers={"Origin": origin}),
        ]
        return {reply.headers.get("access-control-allow-origin") for reply in replies}

    assert allowed(client, "https://a.example") == {None}
    with (
        serving("--vocabulary", ontology, "--allow-origin", "https://a.example/") as address,
        httpx.Client(base_url=address, trust_env=False) as other,
    ):
        assert allowed(other, "https://a.example") == {"https://a.example"}
        assert allowed(other, "https://b.example") == {None}
    with pytest.raises(ValueError, match="a scheme and a host"):
        create_app(ranker, origins=["a.example"])


def test_an_oversized_request_is_refused_before_its_body_is_sent(address):
    connection = http.client.HTTPConnection(address.removeprefix("http://"), timeout=10)
    connection.request("POST", SUGGEST, headers={"Content-Length": str(MAX_REQUEST_BYTES + 1)})
    assert json.load(connection.getresponse())["status"] == 413
    connection.close()


def test_it_listens_on_loopback_and_answers_only_its_own_names(address, client):
    assert address.startswith("http://127.0.0.1:")
    assert client.get("/health", headers={"Host": "localhost:5000"}).status_code == 200
    assert client.get("/health", headers={"Host": "elsewhere.example"}).status_code == 400


def test_a_port_in_use_is_one_line(address, ontology, run):
    done = run("serve", "--vocabulary", ontology, "--port", address.rpartition(":")[2], status=1)
    assert "already in use" in done.stderr


def test_the_openapi_description_is_valid_and_its_routes_exist(client):
    description = client.get("/v1/openapi.json").json()
    validate(description)
    for path, operations in description["paths"].items():
        for method in operations:
            assert client.request(method, path.format(project_id="gofast")).status_code in (200, 400)


def test_concurrent_requests_each_get_their_own_answer(client):
    forms = [{"text": text, "limit": limit} for text in (TEXT, "mitochondrion", "", "nucleus") for limit in (1, 5)]

    def ask(form):
        return client.post(SUGGEST, data=form).json()

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(ask, forms * 12)) == list(map(ask, forms)) * 12


def test_a_failed_call_reaches_its_requests_and_spares_later_ones(ranker):
    async def ask():
        batcher = Batcher(ranker, 1)
        documents = [Document("1", abstract=TEXT)]
        return await asyncio.gather(*(batcher.suggest(documents, top) for top in (0, 0, 2)), return_exceptions=True)

    first, second, third = asyncio.run(ask())
    assert isinstance(first, ValueError) and isinstance(second, ValueError)
    assert third == ranker.suggest([TEXT], 2)


@pytest.mark.parametrize(
    ("form", "title", "abstract"),
    [
        (Form(text="One line."), "", "One line."),
        (Form(text="A title\r\n\r\nIts abstract.\n"), "A title", "Its abstract."),
        (Form(text="A title Its abstract.", metadata_title="A title"), "A title", "Its abstract."),
        (Form(text=f"{'long ' * 99}line\nmore"), "", f"{'long ' * 99}line\nmore"),
    ],
)
def test_a_short_first_line_is_the_title(form, title, abstract):
    assert (form.document().title, form.document().abstract) == (title, abstract)


def test_a_project_id_must_fit_in_a_route(ranker):
    with pytest.raises(ValueError, match="letters, digits"):
        create_app(ranker, "a/b")


def test_markup_and_notices_are_no_part_of_a_text_to_suggest_for():
    form = Form(text="H<sub>2</sub>O<sub>2</sub>\nSj&ouml;gren cells died. © 2020 Some Press.")
    assert form.document().text == "H2O2\nSjögren cells died."
