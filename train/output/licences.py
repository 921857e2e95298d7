"""What a model's training data allows, from the licences that the sets' makers state."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from solver.corpora import SOURCES
from train.data.made import MADE

_UNKNOWN = "not recorded"
_APACHE_ENCODERS = (
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "google-bert/bert-base-multilingual-cased",
)
_RESTRICTIONS = {
    "non-commercial": "These sets are licensed for non-commercial use only",
    "share-alike": "These sets are under a share-alike licence, whose terms may pass to this model",
    "none stated": "The makers of these sets state no licence for some or all rows, so they grant no rights",
    _UNKNOWN: "Whoever trained the model supplied these sets, and their licence is not recorded",
}


def credit_and_licence(name: str) -> tuple[str, str]:
    if name in SOURCES:
        return SOURCES[name].credit, SOURCES[name].licence
    if name in MADE:
        sources = MADE[name].sources
        return MADE[name].credit, f"that of {', '.join(sources)}" if sources else "MIT"
    return "Supplied by whoever trained the model", _UNKNOWN


def hub_licence(data: Iterable[str], encoder: str) -> str | None:
    """For the card's metadata. None where the data and the pretrained encoder do not settle it."""
    terms = _by_terms(data).keys()
    if terms == {"permissive"} and encoder in _APACHE_ENCODERS:
        return "apache-2.0"
    return "cc-by-nc-4.0" if "non-commercial" in terms else None


def statements(data: Iterable[str]) -> Iterator[str]:
    sets = _by_terms(data)
    if not sets:
        yield "Its training data is not recorded."
    elif sets.keys() == {"permissive"}:
        yield "All of its training data allows commercial use, if the makers' notices are kept."
    else:
        for terms, restriction in _RESTRICTIONS.items():
            if terms in sets:
                yield f"{restriction}: {', '.join(sorted(sets[terms]))}."
        yield "The recipe permissive trains a model from data without such limits."
    yield "The licence of the pretrained encoder applies too."


def _by_terms(data: Iterable[str]) -> dict[str, set[str]]:
    """A set that is made from public ones counts as those."""
    sets = defaultdict(set)
    for name in data:
        for source in (MADE[name].sources if name in MADE else ()) or [name]:
            terms = (
                SOURCES[source].terms if source in SOURCES else "permissive" if source in MADE else _UNKNOWN
            )
            sets[terms].add(source)
    return sets
