"""Build a department's worth of PDFs, 513 files and 19,000 pages, beside pdfium's bare text extraction.

Each file is the first pages of a shared PDF and a last page of its own, so none can be taken from the cache.
"""

import shutil
import sys
from itertools import cycle, islice

import pypdfium2
from amending import amend
from measuring import ASK_OKF, DATA, cost_of, print_table, scratch

FILES, PAGES = 513, 19_000
BARE_TEXT = """
import pathlib, pypdfium2, sys
for path in pathlib.Path(sys.argv[1]).iterdir():
    for page in pypdfium2.PdfDocument(path):
        page.get_textpage().get_text_range()
"""


def library(folder, files):
    """Gives its number of pages."""
    lengths = {path: len(pypdfium2.PdfDocument(path)) for path in sorted((DATA / "docs/pdf").iterdir())}
    chosen = list(islice(cycle(lengths), files))

    def total(longest):
        return sum(min(lengths[path], longest) + 1 for path in chosen)

    longest = next(n for n in range(1, 999) if total(n) >= PAGES * files / FILES)
    for number, path in enumerate(chosen):
        copy = shutil.copyfile(path, folder / f"{number:03}-{path.name}")
        amend(copy, f"This is the copy for office {number}.", pages=longest)
    return total(longest)


def main(files=FILES):
    sources, store = scratch(), ["--store", scratch()]
    pages = library(sources, files)
    first = cost_of(*ASK_OKF, "build", sources, *store)
    amend(min(sources.iterdir()), "This copy has since been reviewed.")
    second = cost_of(*ASK_OKF, "build", sources, *store)
    bare = cost_of(sys.executable, "-c", BARE_TEXT, sources)
    rows = {"Build": first, "Rebuild with one file replaced": second, "pdfium's bare text, in one process": bare}
    print_table(
        [f"{files} PDFs, {pages:,} pages", "Time", "Against the build", "Peak memory"],
        *(
            [name, f"{cost.seconds:.0f} s", f"{cost.seconds / first.seconds:.2f}", f"{cost.megabytes:,.0f} MB"]
            for name, cost in rows.items()
        ),
    )
    print(first.output)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
