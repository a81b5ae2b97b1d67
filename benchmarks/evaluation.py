"""Scoring the 416 life-course answers, and ten times as many.

The peer does only the reading that any evaluator must: the standard library's json for the corpus, PyYAML for the
expected families' dossiers, and jsonschema for each answer. It applies no gate.
"""

import json
import sys

from measuring import ASK_OKF, DATA, cost_of, json_lines, print_table, scratch

ROOT = DATA / "life-course"
PEER = """
import json, sys, pathlib, jsonschema, yaml
root, answers = map(pathlib.Path, sys.argv[1:])
corpus = [json.loads(path.read_bytes()) for path in (*root.glob("large/data/*.json"), *root.glob("explore/*.json"))]
load = lambda path: yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
wanted = {q["expected_family"] for path in root.glob("evaluation/*/pack-*.yaml") for q in load(path)["questions"]}
dossiers = [load(path) for path in root.glob("source/**/*.v1.yaml") if path.name.removesuffix(".v1.yaml") in wanted]
schema = json.loads((root / "evaluation/ai-consumer/answer.schema.json").read_bytes())
validator = jsonschema.Draft202012Validator(schema, format_checker=jsonschema.FormatChecker())
for line in answers.read_bytes().splitlines():
    validator.validate(json.loads(line))
"""


def repeated(times):
    """The complete answers, as if from `times` as many models."""
    answers, path = json_lines(ROOT / "answers/complete.jsonl"), scratch() / "answers.jsonl"
    copies = (each | {"model": each["model"] | {"version": str(n)}} for n in range(times) for each in answers)
    path.write_text("".join(json.dumps(each) + "\n" for each in copies), "utf-8")
    return path


rows = []
for times in (1, 10):
    answers = repeated(times)
    reports = ["--json", "--html", scratch() / "report.html"]
    ours = cost_of(*ASK_OKF, "eval", "score", answers, "--root", ROOT, "--allow-incomplete", *reports)
    peer = cost_of(sys.executable, "-c", PEER, ROOT, answers)
    costs = (f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB" for cost in (ours, peer))
    rows.append((json.loads(ours.output)["responses_scored"], *costs, f"{ours.seconds / peer.seconds:.2f}"))
print_table(("Answers", "eval score", "Reading and validating alone", "Ratio of times"), *rows)
