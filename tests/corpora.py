"""Small published corpora, in each version of the format, as {path: bytes}."""

import gzip
import re

from graphs import BASE, canonical, concept, digest, edge, index, passage, requirement, route

TEXTS = {
    "capital": "No lantern grant is paid where capital is above £6,000.",
    "claims": "A claim must be made in writing.",
    "disregard": "The value of a home is not counted. 🏮",
}


def bucket_of(word):
    value = 0x811C9DC5
    for byte in word.encode():
        value = (value ^ byte) * 0x01000193 & 0xFFFFFFFF
    return f"{value >> 24:02x}"


def as_unit(record):
    source, size = record["provenance"][0], len(record["text"].encode())
    span = {
        "source_url": source["url"],
        "source_sha256": source["source_sha256"],
        "extraction_url": source["url"],
        "extraction_sha256": source["source_sha256"],
        "locator": source["locator"],
        "source_text_sha256": source["literal_sha256"],
        "literal_sha256": source["literal_sha256"],
        "source_text_bytes": size,
    }
    span |= {"source_start": 0, "source_end": size, "unit_start": 0, "unit_end": size}
    unit = {"schema": "okf-evidence-unit.v1", "kind": "paragraph", "boundary_status": "author-declared", "joiner": ""}
    unit |= {"completeness": "complete-within-declared-boundary", "offset_unit": "utf-8-bytes", "spans": [span]}
    return record | {"evidence_unit": unit}


def card_for(record):
    kept = {key: record[key] for key in ("label", "assertion_status", "authority", "scope", "provenance", "rights")}
    bound = {"id": record["id"] + "/card", "evidence_id": record["id"], "evidence_sha256": digest(canonical(record))}
    return kept | bound | {"access": "public", "heading_path": [], "summary": "A card's summary.", "search_aliases": []}


def adjacent(name, assertions):
    entry = {"id": name}
    for side, end in (("outgoing", "source"), ("incoming", "target")):
        found = sorted((each for each in assertions if each[end] == name), key=lambda each: each["id"])
        ids = digest(canonical([each["id"] for each in found]))
        entry |= {side: found, f"{side}_count": len(found), f"{side}_ids_sha256": ids}
    return entry


class Corpus:
    def __init__(self, version):
        self.version, self.files = version, {}
        self.passages = [passage(name, text) for name, text in TEXTS.items()]
        if version > 1:
            self.passages = [as_unit(record) for record in self.passages]
        self.concepts = [concept("savings", "savings")]
        self.assertions = [edge("capital", "disregard"), edge("savings", "capital")]
        paths = [route("savings", "capital", "disregard")]
        self.requirements = [requirement(["savings"], ["capital", "disregard"], required_paths=paths)]
        if version < 3:
            base = index([*self.concepts, *self.passages[::2]], self.assertions, self.requirements)
        else:
            base = index(self.concepts, [], self.requirements)
        self.manifest = {
            "schema": f"okf-context-corpus.v{version}",
            "bundle": {"id": BASE + "corpus", "snapshot": "whole", "source_url": BASE + "manifest.json"},
            "scope": "The whole invented manual.",
            "limitations": ["Made for a test."],
            "semantic_source_snapshot": "one",
            "base_index": self.pin("base-index.json", base),
            "counts": {"documents": 1, "pages": 4, "nonempty_pages": 3, "empty_pages": 1, "tokenless_pages": 0},
            "records": {"count": 3, "shards": [self.shard(0, self.passages[:2]), self.shard(2, self.passages[2:])]},
            "search": self.search(),
        }
        if version == 3:
            self.manifest |= {"discovery": self.discovery(), "relationships": self.relationships()}

    def pin(self, path, value):
        plain = canonical(value) + b"\n"
        self.files[path] = stored = gzip.compress(plain, mtime=0) if path.endswith(".gz") else plain
        decoded = {"encoding": "gzip", "decoded_bytes": len(plain), "decoded_sha256": digest(plain)}
        return {"path": path, "bytes": len(stored), "sha256": digest(stored)} | (decoded if stored != plain else {})

    def shard(self, first, records):
        content = {"schema": "okf-context-records.v1", "first_ordinal": first, "records": records}
        ends = {"first_id": records[0]["id"], "last_id": records[-1]["id"]} if self.version > 1 else {}
        return self.pin(f"records/{first:04}.json.gz", content) | {"first_ordinal": first, "count": len(records)} | ends

    def buckets(self, folder, content):
        return {key: self.pin(f"{folder}/{key}.json.gz", content(key)) for key in (f"{n:02x}" for n in range(256))}

    def search(self):
        postings = {}
        for ordinal, record in enumerate(self.passages):
            words = re.findall("[a-z0-9]{2,}", record["text"].lower())
            for word in dict.fromkeys(words):
                row = [ordinal, words.count(word), len(words), 0, 2] if self.version == 3 else ordinal
                postings.setdefault(bucket_of(word), {}).setdefault(word, []).append(row)
        schema = f"okf-context-postings.v{2 if self.version == 3 else 1}"
        return {
            "tokenisation": "nfkd-lowercase-ascii-alphanumeric-min2-v1",
            "bucket_algorithm": "fnv1a32-high-byte-hex-v1",
            "shards": self.buckets("search", lambda key: {"schema": schema, "postings": postings.get(key, {})}),
        }

    def discovery(self):
        cards = {"schema": "okf-discovery-cards.v1", "first_ordinal": 0, "cards": list(map(card_for, self.passages))}
        return {"count": 3, "shards": [self.pin("discovery/0000.json.gz", cards) | {"first_ordinal": 0, "count": 3}]}

    def relationships(self):
        names = sorted({each[end] for each in self.assertions for end in ("source", "target")})

        def content(key):
            entries = [adjacent(name, self.assertions) for name in names if bucket_of(name) == key]
            return {"schema": "okf-context-adjacency-bucket.v1", "entries": entries}

        header = {"schema": "okf-context-adjacency.v1", "bucket_algorithm": "fnv1a32-high-byte-hex-v1"}
        return header | {"shards": self.buckets("relationships", content)}

    def published(self):
        return self.files | {"manifest.json": canonical(self.manifest)}
