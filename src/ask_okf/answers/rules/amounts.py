"""A figure that the evidence does not give, or gives for something else."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ..comparison import Comparison, Source
from ..figures import Figure, figures
from ..report import ClaimWarning
from ..wording import Wording

_PLURAL = re.compile(r" ([a-z]{4,}s|people|children)\b")


def check(
    claim_id: str, claim: Wording, comparisons: Sequence[Comparison], sources: Iterable[Source], question: Wording
) -> Iterator[ClaimWarning]:
    """`claim` starts with the statement. With no comparisons, a figure need only be somewhere in `sources`."""
    cited = [
        (comparison, line, figure)
        for comparison in comparisons
        for line in comparison.source.lines
        if line in comparison.sentences
        or line.stem in comparison.lines
        or (comparison.is_quoted(line) and not line.is_row)
        for figure in figures(line.text)
    ]
    near = [figure for _, _, figure in cited] + [
        each for one in comparisons for each in figures(one.source.record.label)
    ]
    # Documents are large, and any figure is somewhere: one that is not cited counts only in the cited documents.
    titles = {comparison.source.title for comparison in comparisons}
    others = [source for source in sources if source.title in titles or not titles]
    for figure in claim.figures:
        if figure.is_among(near):
            continue
        # "Two" may be no figure, but "two payments" is one where the source has "3 payments".
        noun = _counted(figure, claim.text)
        recounted = [rival for _, line, rival in cited if noun and _counted(rival, line.text) == noun]
        if not figure.is_firm and not recounted:
            continue
        stated = any(figure.span[1] <= len(comparison.statement.text) for comparison in comparisons)
        rivals = [
            (comparison, (line.start + rival.span[0], line.start + rival.span[1]))
            for comparison, line, rival in cited
            if stated and line in comparison.sentences
            if _could_replace(figure, rival, claim) or rival in recounted
        ]
        written = " ".join(claim.text[slice(*figure.span)].split())
        if rivals:
            comparison = rivals[0][0]
            spans = [span for each, span in rivals if each is comparison]
            yield comparison.warning("figure_not_in_evidence", f'The claim has "{written}" where the source has', spans)
        elif not figure.is_among(question.figures) and not any(figure.is_among(source.figures) for source in others):
            record_id = comparisons[0].source.record.id if comparisons else ""
            message = f'The claim has "{written}", which the evidence does not give.'
            yield ClaimWarning(claim_id, "figure_not_in_evidence", message, record_id, "", ())


def _counted(figure: Figure, text: str) -> str:
    """The plural that follows a plain number."""
    found = _PLURAL.match(text, figure.span[1]) if figure.kind == "number" else None
    return found[1] if found else ""


def _could_replace(figure: Figure, rival: Figure, claim: Wording) -> bool:
    return rival.is_firm and rival.kind == figure.kind and not any(each.is_given_by(rival) for each in claim.figures)
