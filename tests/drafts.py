"""Structured answers, as a model would write them."""


def citation(package, quote, holding=None):
    """Of the first passage that holds the quotation, or else `holding`."""
    record = next(record for record in package.passages if (holding or quote) in record.text)
    return {"record_id": record.id, "quote": quote, "source_url": record.url, "locator": record.locator}


def claim(statement, *evidence, scope="General information, not personal advice.", id="c1"):
    return {"id": id, "statement": statement, "scope_or_qualification": scope, "evidence": list(evidence)}


def answer(package, *claims, **changes):
    return {
        "context_id": package.context_id,
        "package_evidence_status": package.evidence_status,
        "answer_disposition": "partial_evidence_only" if claims else "cannot_establish",
        "summary": "The evidence may be truncated.",
        "claims": list(claims),
        "gaps": [],
        "abstentions": [],
        "limitations": ["Not advice."],
    } | changes
