"""Small prepared indexes, as dictionaries."""

import hashlib
import json

BASE = "https://example.test/"
REFERENCES = "http://purl.org/dc/terms/references"
REQUIRES = "http://purl.org/dc/terms/requires"


def digest(data):
    return hashlib.sha256(data if isinstance(data, bytes) else data.encode()).hexdigest()


def canonical(value):
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def _standing(**provenance):
    source = {"url": BASE + "s", "source_sha256": "0" * 64, "locator": "page 1", "captured_at": "2026-01-01T00:00:00Z"}
    return {
        "assertion_status": "normalized",
        "authority": {"class": "synthetic", "label": "Test", "source": BASE},
        "scope": "Invented.",
        "provenance": [source | provenance],
    }


def passage(name, text=None, **changes):
    text = f"Wording of {name}." if text is None else text
    fields = {"id": BASE + name, "route": f"evidence/{name}", "label": name, "kind": "evidence", "text": text}
    return fields | {"rights": "CC0", "access": "public"} | _standing(literal_sha256=digest(text)) | changes


def concept(name, *aliases, **changes):
    return passage(name, kind="concept", aliases=list(aliases), **changes)


def edge(source, target, predicate=REFERENCES, when=(), **changes):
    fields = {"id": f"{BASE}edge/{source}-{target}", "source": BASE + source, "target": BASE + target}
    guard = {"context_guard": {"when_all": [BASE + name for name in when]}} if when else {}
    return fields | {"predicate": predicate, "label": "leads to"} | _standing() | guard | changes


def requirement(when, required, **changes):
    fields = {"id": f"{BASE}requirement/{'-'.join(when)}", "label": "What is needed", "scope": "Invented."}
    return fields | {"when_all": [BASE + n for n in when], "required": [BASE + n for n in required]} | changes


def route(*names):
    steps = [edge(*pair)["id"] for pair in zip(names, names[1:], strict=False)]  # noqa: RUF007
    return {"seed": BASE + names[0], "assertions": steps, "records": [BASE + name for name in names]}


def index(records, assertions=(), requirements=(), **changes):
    return {
        "schema": "okf-context-index.v1",
        "bundle": {"id": BASE + "bundle", "snapshot": "one", "source_url": BASE + "index.json"},
        "scope": "Invented.",
        "limitations": ["Not real."],
        "records": list(records),
        "assertions": list(assertions),
        "requirements": list(requirements),
    } | changes


def selected(package):
    return [chosen.record.id.removeprefix(BASE) for chosen in package.selected]
