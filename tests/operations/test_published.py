import gzip
import json
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trustme
from corpora import Corpus
from graphs import BASE, digest, passage, selected
from jsonschema import Draft202012Validator
from referencing import Registry, Resource
from support import gaps, shared, write

from ask_okf import AskOkfError

SCHEMA_OF = {
    "okf-context-corpus.v2": "corpus-v2",
    "okf-context-index.v1": "index",
    "okf-context-adjacency-bucket.v1": "context-adjacency",
    "okf-discovery-cards.v1": "discovery-cards",
    "okf-context-postings.v2": "discovery-postings",
    "okf-evidence-unit.v1": "evidence-unit",
}


def stored(tmp_path):
    return {path: path.read_bytes() for path in (tmp_path / "store").rglob("*") if path.is_file()}


def test_the_fixtures_validate_against_the_published_schemas():
    schemas = {path.name: json.loads(path.read_text()) for path in shared("interop").rglob("*.schema.json")}
    registry = Registry().with_resources((s["$id"], Resource.from_contents(s)) for s in schemas.values() if "$id" in s)
    checked = set()
    for corpus in map(Corpus, (1, 2, 3)):
        files = corpus.published()
        values = [json.loads(gzip.decompress(data) if name.endswith(".gz") else data) for name, data in files.items()]
        for value in [*values, *(each["evidence_unit"] for each in corpus.passages if "evidence_unit" in each)]:
            # The index schema that we have is older than evidence units, which a v2 base index holds.
            if (name := SCHEMA_OF.get(value["schema"])) and (name, corpus.version) != ("index", 2):
                Draft202012Validator(schemas[f"{name}.schema.json"], registry=registry).validate(value)
                checked.add(name)
    assert checked == set(SCHEMA_OF.values())
    empty = gzip.decompress(shared("interop/published/empty-relationships-shard.json.gz").read_bytes())
    assert empty in {gzip.decompress(data) for name, data in files.items() if name.startswith("relationships")}


@pytest.mark.parametrize("version", [1, 2, 3])
def test_everything_is_imported_unchanged_and_indexed(build, version):
    corpus = Corpus(version)
    snapshot = build(corpus.published() | {"unlisted.md": "Smuggled wording."})
    package = json.loads(snapshot.ask("savings").to_json())
    assert [each["record"] for each in package["selected"]] == [*corpus.concepts, *corpus.passages[::2]]
    assert sorted(package["relationships"], key=lambda each: each["id"]) == corpus.assertions
    assert package["evidence_status"] == "sufficient"
    assert (snapshot.scope, *snapshot.limitations) == ("The whole invented manual.", "Made for a test.")
    assert selected(snapshot.ask("claim in writing")) == ["claims"]
    assert not snapshot.search("smuggled") and not snapshot.search("summary")


def test_a_unit_whose_fragments_do_not_make_its_text_is_a_gap(build):
    corpus = Corpus(3)
    corpus.passages[1]["evidence_unit"]["spans"][0]["unit_end"] -= 1
    corpus.manifest["records"]["shards"][0] = corpus.shard(0, corpus.passages[:2])
    assert "unit_fragment_integrity" in gaps(build(corpus.published()).ask("claim in writing"))


def first_shard(**changes):
    return lambda corpus: corpus.manifest["records"]["shards"][0].update(changes)


def another_capital(corpus):
    corpus.manifest["records"]["shards"][0] = corpus.shard(0, [passage("capital", "No limit."), corpus.passages[1]])


FAULTS = {
    "size": (first_shard(bytes=99), "records/0000"),
    "digest": (first_shard(sha256="0" * 64), "records/0000"),
    "decoded size": (first_shard(decoded_bytes=99), "unpacks to"),
    "decoded digest": (first_shard(decoded_sha256="0" * 64), "unpacks to"),
    "missing file": (lambda corpus: corpus.files.pop("records/0002.json.gz"), "is missing"),
    "altered search file": (lambda corpus: corpus.files.update({"search/ff.json.gz": b"x"}), "search/ff"),
    "path above": (first_shard(path="../secret.json"), "not a path below"),
    "absolute path": (first_shard(path="/secret.json"), "not a path below"),
    "repeated path": (first_shard(path="records/0002.json.gz"), "twice"),
    "skipped ordinals": (first_shard(first_ordinal=1), "ordinals"),
    "other IDs": (first_shard(last_id=BASE + "other"), "does not hold the records"),
    "other base": (lambda corpus: corpus.manifest.update(semantic_source_snapshot="two"), "base index"),
    "two records, one ID": (another_capital, "two different items"),
    "later format": (lambda corpus: corpus.manifest.update(schema="okf-context-corpus.v9"), "schema"),
}


@pytest.mark.parametrize(("damage", "complaint"), FAULTS.values(), ids=FAULTS)
def test_any_fault_fails_the_import_and_leaves_the_store_as_it_was(build, store, tmp_path, damage, complaint):
    build({"a.md": "Earlier guidance."})
    before, corpus = stored(tmp_path), Corpus(2)
    damage(corpus)
    folder = write(tmp_path / "corpus", corpus.published())
    with pytest.raises(AskOkfError, match=complaint):
        store.build([folder, write(tmp_path / "more", {"b.md": "More."})], bundle="test")
    assert stored(tmp_path) == before


def test_a_link_out_of_the_folder_is_not_followed(store, tmp_path):
    folder = write(tmp_path / "corpus", Corpus(1).published())
    (folder / "base-index.json").rename(tmp_path / "elsewhere.json")
    (folder / "base-index.json").symlink_to(tmp_path / "elsewhere.json")
    with pytest.raises(AskOkfError, match="leaves its folder"):
        store.build([folder])


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.removeprefix("/corpus/")
        self.server.asked.append(name)
        moved = name in self.server.moved
        body = b"" if moved else self.server.files.get(name.removeprefix("moved/"))
        self.send_response(302 if moved else 404 if body is None else 200)
        self.send_header("Location", f"/corpus/moved/{name}")
        self.send_header("Content-Length", str(len(body or b"")))
        self.end_headers()
        self.wfile.write(body or b"")

    def log_message(self, *_):
        pass


@pytest.fixture
def publisher(tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    monkeypatch.setenv("no_proxy", "*")
    with ThreadingHTTPServer(("127.0.0.1", 0), Publisher) as server:
        server.socket.listen(64)
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.files, server.moved, server.asked = Corpus(2).published(), set(), []
        server.url = f"https://127.0.0.1:{server.server_port}/corpus/manifest.json"
        server.pinned = f"{server.url}#sha256={digest(server.files['manifest.json'])}"
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        yield server
        server.shutdown()


def test_an_address_gives_the_same_records_and_only_listed_files_are_asked_for(publisher, store, build):
    fetched = store.build([publisher.pinned], bundle="fetched")
    assert list(fetched.records()) == list(build(publisher.files).records())
    assert sorted(publisher.asked) == sorted(publisher.files)


@pytest.mark.parametrize("name", ["manifest.json", "records/0000.json.gz"])
def test_no_redirect_is_followed(publisher, store, name):
    publisher.moved.add(name)
    with pytest.raises(AskOkfError, match="Redirects are not followed"):
        store.build([publisher.pinned], bundle="test")
    assert store.is_empty() and not any(asked.startswith("moved") for asked in publisher.asked)


def test_an_address_must_be_https_pinned_and_trusted(publisher, store, monkeypatch, tmp_path):
    for address, complaint in {
        publisher.url: "must be pinned",
        publisher.pinned.replace("https", "http"): "must start with https",
        publisher.pinned.replace("//", "//name:secret@"): "no credentials",
        f"{publisher.url}#sha256={'0' * 64}": "does not have that digest",
    }.items():
        with pytest.raises(AskOkfError, match=complaint):
            store.build([address], bundle="test")
    trustme.CA().cert_pem.write_to_path(tmp_path / "ca.pem")
    with pytest.raises(AskOkfError, match="certificate"):
        store.build([publisher.pinned], bundle="test")
    assert publisher.asked == ["manifest.json"] and store.is_empty()
