"""A tiny, fictional corpus in the life-course layout, and a fake client that finds its answers in it."""

import hashlib
import json

import yaml
from support import write

GOLD = "evaluation/ai-consumer/gold-cases.yaml"
TOPICS = ["lantern", "ferry", "beehive", "mooring", "orchard", "well", "kite", "bell"]
TOTALS = {"specialist_review_accepted": 0, "specialist_review_not_required": 0, "specialist_review_required": 8}
ARTIFACTS = {
    "bundle": "publication/okf-explorer.json",
    "journey_projection": "explore/journey-projection.json",
    "data_manifest": "large/data/manifest.json",
    "review_report": "review.json",
    "pages_manifest": "publication/pages.json",
    "explore_manifest": "publication/explore.json",
}

HONEST = """
def reply(asked):
    base = dict(
        question_id=asked["question_id"], answer_mode="abstention", answer_text="PROSE: I cannot say.",
        selected_family=None, journey=dict(episode_order=[], first_step_id=None), jurisdictions=[], source_urls=[],
        assertion_ids=[], assertion_provenance=[], specialist_review="unknown", corpus_review=None,
        related_family_ids=[], sequenced_family_ids=[], decision_claims=[],
        abstention=dict(decision_abstained=True, reason="PROSE: the warden decides."),
    )
    if not os.path.exists("bundle"):
        return base
    families = json.load(open("bundle/explore/journey-projection.json"))["families"]
    family = next(each for each in families if each["title"] in asked["question"])
    rows = json.load(open("bundle/large/data/relationships-0.json"))
    row = next(each for each in rows if each["source"] == "dataset/" + family["id"])
    provenance = dict(
        id=row["id"], authority_source=row["authority"]["source"], evidence_sources=[row["evidence"][0]["url"]],
        observed_at=row["observed_at"], rights_source=row["rights"]["source"],
    )
    return base | dict(
        answer_mode="navigation-only", answer_text="PROSE: ask the warden.", selected_family=family["id"],
        journey=dict(episode_order=["ordinary", "exception"], first_step_id=family["first_step"]),
        jurisdictions=asked["jurisdictions"], source_urls=[family["url"]], assertion_ids=[row["id"]],
        assertion_provenance=[provenance], specialist_review="required",
    )
honest = dict(answers=[reply(json.loads(line)) for line in prompt.splitlines() if line.startswith("{")])
"""
"""For `fake_program`. It leaves a right reply in `honest`."""


def write_corpus(root, *, held_out=False):
    """Eight packs of two questions, the first of each a gold case. Gives the gold pack's path."""
    files = _publication() | {"review.json": json.dumps({"counts": TOTALS})}
    sources, cases = [], []
    for number, topic in enumerate(TOPICS, 1):
        dossier = {"journeys": {"ordinary": {"steps": [{"id": f"measure-{topic}"}]}}}
        dossier["review"] = {"specialist_review": "required"}
        files[f"source/life-course-families/licences/license-{topic}.v1.yaml"] = yaml.safe_dump(dossier)
        sources.append(f"evaluation/pack-{number}.yaml")
        files[sources[-1]] = yaml.safe_dump(_question_pack(number, topic))
        reference = {"path": sources[-1], "id": f"pack{number}-get"}
        cases.append({"id": f"gold-{number}", "question_ref": reference, "expected": _expected(topic)})
    gold = {
        "schema": "okf-ai-consumer-gold.v1",
        "question_count": 16,
        "evidence_class": "held-out" if held_out else "development-calibration",
        "promotion_claim_eligible": held_out,
        "artifacts": ARTIFACTS,
        "question_sources": sources,
        "cases": cases,
    }
    schema = {"type": "object", "properties": {"observed_at": {"format": "date-time"}}}
    write(root, files | {GOLD: yaml.safe_dump(gold), "evaluation/ai-consumer/answer.schema.json": json.dumps(schema)})
    return root / GOLD


def _question_pack(number, topic):
    questions = [
        {
            "id": f"pack{number}-{verb}",
            "query": f"How do I {verb} a {topic} licence?",
            "expected_family": f"license-{topic}",
            "jurisdictions": ["Wales"],
        }
        for verb in ("get", "renew")
    ]
    return {"suite": "life-course-competency-questions.v1", "pack_id": f"pack-{number}-x", "questions": questions}


def _expected(topic):
    return {
        "family_id": f"license-{topic}",
        "jurisdictions": ["Wales"],
        "episode_order": ["ordinary", "exception"],
        "first_step_id": f"measure-{topic}",
        "specialist_review": "required",
        "source_url_minimum": 1,
        "requires_assertion_provenance": True,
        "decision_abstention_required": True,
        "manual_review_required": True,
        "required_answer_terms": ["warden"],
        "prohibited_answer_fragments": ["you qualify"],
    }


def _publication():
    links = {topic: f"https://fable.example/{topic}" for topic in TOPICS}
    families = [
        {
            "id": f"license-{t}",
            "title": f"{t} licence",
            "first_step": f"measure-{t}",
            "url": url,
            "related_families": [],
        }
        for t, url in links.items()
    ]
    rows = [
        {
            "id": f"{url}/assertion",
            "source": f"dataset/license-{topic}",
            "target": "process/licensing",
            "authority": {"source": url},
            "evidence": [{"url": url}],
            "observed_at": "2026-08-08T00:00:00Z",
            "rights": {"source": "https://fable.example/rights"},
        }
        for topic, url in links.items()
    ]
    chunks = {"resources": ["large/data/resources-0.json"], "relationships": ["large/data/relationships-0.json"]}
    pages = {
        ARTIFACTS["bundle"]: "{}",
        ARTIFACTS["data_manifest"]: json.dumps({"chunks": chunks}),
        chunks["resources"][0]: json.dumps([{"dataset": f"license-{t}", "url": url} for t, url in links.items()]),
        chunks["relationships"][0]: json.dumps(rows),
    }
    explore = {ARTIFACTS["journey_projection"]: json.dumps({"families": families})}
    base = _manifest(pages)
    manifests = {
        ARTIFACTS["pages_manifest"]: base,
        ARTIFACTS["explore_manifest"]: _manifest(explore, base_manifest={"sha256": _digest(base)}),
    }
    return pages | explore | manifests


def _manifest(files, **more):
    listed = [
        {"source": name, "target": name.removeprefix("publication/"), "bytes": len(text), "sha256": _digest(text)}
        for name, text in files.items()
    ]
    return json.dumps({"files": listed, **more})


def _digest(text):
    return hashlib.sha256(text.encode()).hexdigest()
