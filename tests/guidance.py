"""Sources for the tests of the reader and the exports."""

import io
import json

from reportlab.pdfgen.canvas import Canvas

from ask_okf.demo import MANUAL

MARKUP = "<img src=x onerror=window.ran=1><script>window.ran=1</script>"
SECRET = "quagga"
"""A word that only restricted files and records hold."""


def manual():
    return {path.name: path.read_bytes() for path in MANUAL.iterdir()}


def marked_up():
    rows = [
        {
            "_id": f"1 {MARKUP}",
            "title": f"Title {MARKUP}",
            "text": f"Ferry fares {MARKUP} [x](javascript:window.ran=1)",
        },
        {
            "_id": "2",
            "title": "Long",
            "text": f"Ferry {'x' * 300}\n| {MARKUP} | b |\n| --- | --- |\n| {'y' * 200} | 2 |",
        },
    ]
    return {
        "rows.jsonl": "\n".join(map(json.dumps, rows)),
        "page.html": "<h1>Harbour</h1><script>window.ran=1</script>\n<p>Mooring costs £4 a night.</p>",
        "tides.pdf": pdf("The harbour opens at dawn.", "Spring tides close the causeway."),
        "internal/staff.md": f"# Staff {SECRET}\n\nFerry inspectors use the password {SECRET}.",
        "ask-okf.toml": f"version = 1\ntitle = 'Odd {MARKUP}'\nscope = '{MARKUP}'\nrestricted = ['internal']",
    }


def pdf(*pages):
    canvas = Canvas(file := io.BytesIO(), invariant=True)
    for number, text in enumerate(pages, 1):
        canvas.setFont("Helvetica-Bold", 18)
        canvas.drawString(72, 700, f"Part {number}: {text.split()[1]}")
        canvas.setFont("Helvetica", 11)
        canvas.drawString(72, 660, text)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def journey():
    def episode(kind, *names):
        steps = [
            {"id": name, "order": n, "interaction": name, "source_ids": ["office"]} for n, name in enumerate(names)
        ]
        return {"id": kind, "title": kind, "kind": kind, "order": 0, "steps": steps}

    family = {
        "id": "boat",
        "title": "Register a boat",
        "description": "How a boat is registered.",
        "review": {"specialist_review": "required"},
        "applicability": [{"jurisdiction": "Wales", "state": "supported"}],
        "sources": [{"id": "office", "title": "The office", "url": "https://example.test/office"}],
        "episodes": [episode("exception", "Appeal."), episode("ordinary", "Measure the hull.", "Pay.", "Collect.")],
    }
    return {"journeys.json": json.dumps({"schema": "life-course-journey-projection.v1", "families": [family]})}


def long_manual(sections):
    return {"long.md": "# Long\n\n" + "".join(f"## Rule {n}\n\nThe fee is code{n}.\n\n" for n in range(sections))}
