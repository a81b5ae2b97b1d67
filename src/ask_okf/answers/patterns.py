"""Long lists of English phrases, as patterns."""

import re


def pattern(lines: str) -> re.Pattern[str]:
    """In any letter case. Line ends and indents are ignored, and other spaces count."""
    return re.compile(re.sub(r"\n *", "", lines), re.IGNORECASE)


def any_of(phrases: str) -> re.Pattern[str]:
    """Whole words only."""
    return pattern(rf"\b(?:{phrases})\b")
