"""What the corpus says of each family, read from its authored and published files."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from ....errors import InputError
from ..reading import read_yaml, within
from .formats import CorpusReview, Provenance
from .publication import Publication, read_json

_DOSSIERS = "source/life-course-families"
_SUFFIX = ".v1.yaml"
_Text = Annotated[str, Meta(min_length=1)]


class _Named(Struct):
    id: str


class _Route(Struct):
    steps: Annotated[list[_Named], Meta(min_length=1)]


class _Journeys(Struct):
    ordinary: _Route


class _Review(Struct):
    specialist_review: str


class _Dossier(Struct):
    journeys: _Journeys
    review: _Review


class _Chunks(Struct):
    resources: list[str]
    relationships: list[str]


class _DataManifest(Struct):
    chunks: _Chunks


class _Resource(Struct):
    dataset: str = ""
    url: str = ""


class _Sourced(Struct):
    source: _Text


class _Evidence(Struct):
    url: _Text
    source_artifact: str = ""


class _Relationship(Struct):
    id: _Text
    source: str
    target: str
    authority: _Sourced
    evidence: Annotated[list[_Evidence], Meta(min_length=1)]
    observed_at: _Text
    rights: _Sourced


class _Projected(_Named):
    related_families: list[_Named]


class _Projection(Struct):
    families: list[_Projected]


class _ReviewReport(Struct):
    counts: CorpusReview


@dataclass(frozen=True, slots=True)
class Family:
    id: str
    first_step_id: str
    specialist_review: str
    urls: frozenset[str]
    assertions: Mapping[str, Provenance]
    related: frozenset[str]


@dataclass(frozen=True, slots=True)
class Truth:
    families: Mapping[str, Family]
    """Those that were asked for and have a dossier."""
    corpus_review: CorpusReview
    counts: Mapping[str, int]


def read_truth(root: Path, publication: Publication, wanted: Iterable[str]) -> Truth:
    """Raises InputError."""
    dossiers = _find_dossiers(root)
    chunks = read_json(publication.paths["data_manifest"], _DataManifest).chunks
    urls: dict[str, set[str]] = defaultdict(set)
    for path in _published(publication, chunks.resources):
        for resource in read_json(path, list[_Resource]):
            if resource.dataset and resource.url:
                urls[resource.dataset].add(resource.url)
    assertions = _assertions(_published(publication, chunks.relationships))
    projected = read_json(publication.paths["journey_projection"], _Projection).families
    related = {family.id: frozenset(other.id for other in family.related_families) for family in projected}
    families = {}
    for name in sorted(dossiers.keys() & wanted):
        dossier = read_yaml(dossiers[name]).convert(_Dossier)
        families[name] = Family(
            name,
            dossier.journeys.ordinary.steps[0].id,
            dossier.review.specialist_review,
            frozenset(urls.get(name, ())),
            assertions.get(name, {}),
            related.get(name, frozenset()),
        )
    counts = {
        "family_dossiers": len(dossiers),
        "source_backed_families": len(urls),
        "assertion_provenance_families": sum(bool(family.assertions) for family in families.values()),
    }
    return Truth(families, read_json(publication.paths["review_report"], _ReviewReport).counts, counts)


def _find_dossiers(root: Path) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for path in sorted((root / _DOSSIERS).rglob(f"*{_SUFFIX}")):
        if (name := path.name.removesuffix(_SUFFIX)) in found:
            raise InputError(f"{path} and {found[name]} describe one family. Remove one.")
        found[name] = within(root, str(path), _DOSSIERS)
    return found


def _published(publication: Publication, targets: Iterable[str]) -> Iterator[Path]:
    """Truth comes only from files that were verified, and that an assisted client could read."""
    sources = {file.target: file.source for file in publication.files}
    for target in targets:
        if target not in sources:
            manifest = publication.paths["data_manifest"]
            raise InputError(f"{manifest} names {target}, which was not published. Publish again.")
        yield sources[target]


def _assertions(paths: Iterable[Path]) -> dict[str, dict[str, Provenance]]:
    by_family: dict[str, dict[str, Provenance]] = defaultdict(dict)
    for path in paths:
        for row in read_json(path, list[_Relationship]):
            evidence = frozenset(each.url for each in row.evidence)
            provenance = Provenance(row.id, row.authority.source, evidence, row.observed_at, row.rights.source)
            ends = (end.removeprefix("dataset/") for end in (row.source, row.target) if end.startswith("dataset/"))
            files = (each.source_artifact.rpartition("/")[2] for each in row.evidence)
            for family in (*ends, *(name.removesuffix(_SUFFIX) for name in files if name.endswith(_SUFFIX))):
                by_family[family][row.id] = provenance
    return by_family
