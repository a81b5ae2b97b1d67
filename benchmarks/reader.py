"""From the click on Ask to a painted package of 64 passages, in Chromium. And what a site costs to export.

At that paint every passage is in the page. Those far below the screen are laid out in the next frame.
"""

import re
import shutil
import statistics
import subprocess
import time
from contextlib import contextmanager

from measuring import ASK_OKF, DATA, cost_of, json_lines, print_table, scratch
from playwright.sync_api import sync_playwright

QUESTIONS = 40
CORPORA = {
    "govuk": (DATA / "govuk" / "pages", DATA / "govuk" / "questions.jsonl"),
    "obliqa": (DATA / "obliqa" / "corpus.jsonl", DATA / "obliqa" / "questions.jsonl"),
}

# A task queued from an animation frame runs once that frame has been painted.
TIMED_CLICK = """() => new Promise((done) => {
  const started = performance.now();
  new MutationObserver((_, observer) => {
    if (!document.querySelector("#results h2")) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => done({
      painted: performance.now() - started,
      fetched: performance.getEntriesByName(location.href, "resource").at(-1).duration,
      passages: document.querySelectorAll("#results .card").length,
    })));
  }).observe(document.querySelector("main"), { childList: true, subtree: true });
  document.querySelector("#form button").click();
})"""


@contextmanager
def serving(store):
    log = scratch() / "log"
    command = [*ASK_OKF, "serve", "--http", "--port", "0", "--store", store]
    with log.open("w") as file, subprocess.Popen(command, stderr=file) as server:
        try:
            while not (found := re.search(r"Listening on (\S+)", log.read_text())):
                assert server.poll() is None, log.read_text()
                time.sleep(0.05)
            yield found[1]
        finally:
            server.terminate()


def clicks(page, origin, questions):
    """Each question is new to the server, and is asked on a newly loaded page."""
    for question in questions:
        page.goto(origin + "/ask/")
        page.get_by_label("Your question").fill(question)
        yield page.evaluate(TIMED_CLICK)


def main():
    asking, exporting = [], []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for name, (sources, questions) in CORPORA.items():
            store, site = scratch(), scratch()
            built = cost_of(*ASK_OKF, "build", sources, "--bundle", name, "--store", store, memory=False)
            with serving(store) as origin:
                first, *rest = clicks(page, origin, [row["question"] for row in json_lines(questions)[: QUESTIONS + 1]])
            full = [each for each in rest if each["passages"] == 64]
            painted, fetched = ([each[key] for each in full] for key in ("painted", "fetched"))
            figures = statistics.median(painted), max(painted), statistics.median(fetched), first["painted"]
            asking.append([name, len(full), *(f"{each:.0f} ms" for each in figures)])
            cost = cost_of(*ASK_OKF, "export", "site", "--out", site, "--store", store)
            size = sum(path.stat().st_size for path in site.rglob("*") if path.is_file()) / 1e6
            ratio = f"{cost.seconds / built.seconds:.1f}×"
            exporting.append([name, f"{cost.seconds:.1f} s", ratio, f"{cost.megabytes:.0f} MB", f"{size:.1f} MB"])
    print_table(
        ["Ask", "Packages of 64", "Median", "Slowest", "Of the median, the server", "First after start"], *asking
    )
    print_table(["Site", "Export", "Against the build", "Memory", "Size"], *exporting)


if __name__ == "__main__":
    main()
