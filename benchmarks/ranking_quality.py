"""How often the right evidence is found, on four sets of questions. The peers search the same passages and labels."""

import json
from itertools import accumulate
from statistics import fmean

import yaml
from instruction_sets import identical
from matplotlib.figure import Figure
from measuring import DATA, json_lines, print_table, scratch
from search_peers import PEERS

from ask_okf import Store, brief
from ask_okf.text import words

SIZES = (3_000, 4_000, 6_000, 8_000, 10_000, 14_000, 20_000, 30_000)
NOTES_BYTES = 800
"""What a brief spends on its gaps and identity. A peer is charged the same."""


def spaced(text):
    return f" {' '.join(words(text))} "


class Ours:
    def __init__(self, snapshot):
        self.snapshot = snapshot

    def search(self, question, limit):
        return [hit.record for hit in self.snapshot.search(question, limit)]

    def briefs(self, question, sizes):
        package = self.snapshot.ask(question)
        return [brief(package, size).passages for size in sizes]


class Peer:
    def __init__(self, make, records, labelled):
        self.records = records
        self.positions = make([f"{record.label} {record.text}" if labelled else record.text for record in records])

    def search(self, question, limit):
        return [self.records[n] for n in self.positions(question, limit)]

    def briefs(self, question, sizes):
        found = self.search(question, 64)
        sent = ({name: getattr(record, name) for name in ("id", "label", "locator", "url", "text")} for record in found)
        ends = list(
            accumulate(len(json.dumps(each, ensure_ascii=False, separators=(",", ":")).encode()) for each in sent)
        )
        return [[r for r, end in zip(found, ends, strict=True) if end + NOTES_BYTES <= size] for size in sizes]


def systems(name, sources, semantic, *, labelled=True):
    """`semantic` is a store for builds that rank by meaning, or None."""
    snapshot = Store(scratch()).build(sources, bundle=name)
    records = [record for record in snapshot.records() if record.kind == "evidence"]
    found = {"Ask OKF": Ours(snapshot)}
    if semantic:
        found["Ask OKF `--semantic`"] = Ours(semantic.build(sources, bundle=name, semantic=True))
    return found | {peer: Peer(make, records, labelled) for peer, make in PEERS.items()}


def obliqa(system):
    recalls, precisions = [], []
    for row in json_lines(DATA / "obliqa/questions.jsonl"):
        found = dict.fromkeys(record.locator for record in system.search(row["question"], 10))
        ranks = [rank for rank, locator in enumerate(found, 1) if locator in row["relevant"]]
        recalls.append(len(ranks) / len(row["relevant"]))
        precisions.append(sum(n / rank for n, rank in enumerate(ranks, 1)) / len(row["relevant"]))
    return [f"{fmean(recalls):.3f}", f"{fmean(precisions):.3f}"]


def govuk(system):
    """For each size: the share of marked lines that arrive, and of conditional answers that get every condition."""
    evidence, conditions = [], []
    for row in json_lines(DATA / "govuk/questions.jsonl"):
        texts = [
            spaced(" ".join(f"{p.label} {p.text}" for p in passages if p.url.partition("#")[0] == row["url"]))
            for passages in system.briefs(row["question"], SIZES)
        ]
        evidence.append([fmean(spaced(line) in text for line in row["evidence"]) for text in texts])
        if row["conditions"]:
            conditions.append([all(spaced(line) in text for line in row["conditions"]) for text in texts])
    return [list(map(fmean, zip(*table, strict=True))) for table in (evidence, conditions)]


def documents(system):
    facts = json_lines(DATA / "docs/facts.jsonl")
    sent = (system.briefs(fact["question"], [10_000])[0] for fact in facts)
    held = (any(spaced(fact["phrase"]) in spaced(p.text) for p in ps) for fact, ps in zip(facts, sent, strict=True))
    return f"{fmean(held):.3f}"


def journeys(system):
    packs = sorted((DATA / "life-course/evaluation/competency-questions").iterdir())
    rows = [row for pack in packs for row in yaml.safe_load(pack.read_bytes())["questions"]]
    firsts = (system.search(row["query"], 1)[0].locator.partition(",")[0] for row in rows)
    return sum(first == f"family {row['expected_family']}" for row, first in zip(rows, firsts, strict=True))


def without_aliases(path):
    projection, copy = json.loads(path.read_bytes()), scratch() / path.name
    for family in projection["families"]:
        family["aliases"] = []
    copy.write_text(json.dumps(projection))
    return copy


def plot(curves, path):
    figure = Figure((7, 4), layout="constrained")
    axes = figure.add_subplot(xlabel="Bytes sent to the model", ylabel="Share of the marked evidence", xscale="log")
    for name, (evidence, _) in curves.items():
        axes.plot(SIZES, evidence, "o-" if name.startswith("Ask") else ".--", label=name.replace("`", ""))
    axes.set_xticks(SIZES, [f"{size:,}" for size in SIZES])
    axes.minorticks_off()
    axes.set_title("Evidence found for citizens' questions on GOV.UK guides")
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(path, dpi=110)


def quality(semantic, picture):
    regulation = systems("obliqa", [DATA / "obliqa/corpus.jsonl"], semantic, labelled=False)
    experts = {name: obliqa(system) for name, system in regulation.items()}
    curves = {name: govuk(system) for name, system in systems("govuk", [DATA / "govuk/pages"], semantic).items()}
    manuals = systems("manual", [DATA / "docs" / kind for kind in ("pdf", "docx", "html")], semantic)
    projection = DATA / "life-course/explore/journey-projection.json"
    families = [systems("life", [path], None) for path in (projection, without_aliases(projection))]
    print_table(
        ["", "ObliQA recall@10", "MAP@10", "GOV.UK evidence", "Conditions", "Manuals", "Journeys", "Without aliases"],
        *(
            [
                name,
                *figures,
                *(f"{curve[SIZES.index(10_000)]:.3f}" for curve in curves[name]),
                documents(manuals[name]),
                *(journeys(each[name]) if name in each else "" for each in families),
            ]
            for name, figures in experts.items()
        ),
    )
    plot(curves, picture)
    for name in ("obliqa", "govuk") if semantic else ():
        questions = [row["question"] for row in json_lines(DATA / name / "questions.jsonl")]
        same, features = identical(semantic.address, name, questions)
        print(f"{name}: {same:,} of {len(questions):,} semantic packages are identical with and without {features}")
