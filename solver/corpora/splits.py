"""The training and dev splits of every data set, with every dropped row counted."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

from solver.corpora import pools
from solver.corpora.cache import cached, decode_problem, encode_problem
from solver.corpora.files import layout_errors, training_hashes
from solver.corpora.pools import DEV, TRAIN
from solver.corpora.readers import ape, gsm8k, math23k, mathqa, unbiased_mwp
from solver.corpora.readers.generated import gsm8k_aug
from solver.corpora.records import Row, Split
from solver.corpora.suites import TEST_SETS, frozen
from solver.corpora.targets.rounding import relabelled
from solver.errors import DataError

NO_LICENCE = "none stated"
PARTLY_MIT = "MIT for one file, none stated for the other"

Terms = Literal["permissive", "non-commercial", "share-alike", "none stated"]
_TERMS: dict[str, Terms] = {
    "MIT": "permissive",
    "Apache-2.0": "permissive",
    "CC BY-NC 4.0": "non-commercial",
    "GPL-3.0": "share-alike",
    PARTLY_MIT: "none stated",
    NO_LICENCE: "none stated",
}


@dataclass(frozen=True)
class Part:
    """Where one split's rows come from. Without a pool, the split is official and stays whole."""

    read: Callable[[], Iterable[Row]]
    files: tuple[str, ...] = ()
    pool: str = ""


@dataclass(frozen=True)
class Source:
    credit: str
    licence: str
    language: str
    train: Part = field(repr=False)
    dev: Part = field(repr=False)
    pairs: str = field(default="", repr=False)  # the name that it shares with its translation

    @property
    def terms(self) -> Terms:
        """What the licence allows. Share-alike and non-commercial terms cannot both hold for one model."""
        return _TERMS[self.licence]


def _math23k(split: str) -> Part:
    return Part(partial(math23k.read, split), math23k.FILES)


def _mathqa(powers: bool) -> Source:
    train, dev = (Part(partial(mathqa.read, split, powers), (mathqa.file(split),)) for split in (TRAIN, DEV))
    return Source("MathQA: Amini et al. 2019", "Apache-2.0", "en", train, dev)


def _ape(training_file: str, clean: bool) -> Source:
    train, dev = (
        Part(partial(ape.read, file, clean), pool=f"ape-{file}") for file in (training_file, "valid")
    )
    return Source("Ape210K: Zhao et al. 2020", NO_LICENCE, "zh", train, dev)


def _whole_pool(name: str) -> Part:
    return Part(pools.POOLS[name].rows, pool=name)


def _pooled(credit: str, licence: str, language: str, part: Part, pairs: str = "") -> Source:
    return Source(credit, licence, language, part, part, pairs)


SOURCES = {
    "math23k": Source(
        "Math23K: Wang, Liu and Shi 2017", NO_LICENCE, "zh", _math23k(TRAIN), _math23k(DEV), "math23k"
    ),
    "math23k-en": Source(
        "Math23K in English: from the rsk25/PCMG repository",
        NO_LICENCE,
        "en",
        _whole_pool("math23k-en"),
        Part(partial(math23k.read_english, DEV), math23k.ENGLISH_FILES),
        "math23k",
    ),
    "mathqa": _mathqa(powers=False),
    "mathqa-pow": _mathqa(powers=True),
    "ape-clean": _ape("train", clean=True),
    "ape210k": _ape("train", clean=False),
    "ape-clean-small": _ape("valid", clean=True),
    "ape210k-small": _ape("valid", clean=False),
    "unbiased-mwp": _pooled("UnbiasedMWP: Yang et al. 2022", NO_LICENCE, "zh", _whole_pool("unbiased-mwp")),
    "asdiv": _pooled("ASDiv: Miao, Liang and Su 2020", "CC BY-NC 4.0", "en", _whole_pool("asdiv")),
    "mawps": _pooled("MAWPS: Koncel-Kedziorski et al. 2016", NO_LICENCE, "en", _whole_pool("mawps")),
    "gsm8k-en": _pooled("GSM8K: Cobbe et al. 2021", "MIT", "en", _whole_pool("gsm8k"), "gsm8k"),
    "gsm8k-zh": _pooled(
        "GSM8K: Cobbe et al. 2021, translated by ChatGPT for MathOctopus",
        "MIT",
        "zh",
        Part(lambda: gsm8k.in_chinese(pools.POOLS["gsm8k"].rows()), pool="gsm8k"),
        "gsm8k",
    ),
    "gsm8k-aug": _pooled("GSM8K-Aug: Deng et al. 2023, by GPT-4", PARTLY_MIT, "en", _whole_pool("gsm8k-aug")),
    "gsm8k-aug-mit": _pooled(
        "GSM8K-Aug: Deng et al. 2023, by GPT-4; the sample in tsrigo/annotated-coconut-pytorch",
        "MIT",
        "en",
        Part(
            lambda: (row for row in pools.POOLS["gsm8k-aug"].rows() if row.key.startswith(gsm8k_aug.MIT_KEY)),
            (gsm8k_aug.MIT_FILE,),
            "gsm8k-aug",
        ),
    ),
    "tinygsm": _pooled(
        "TinyGSM: Liu et al. 2023, with programs from ThomasVuNguyen/TinyGSM-Filter",
        "MIT",
        "en",
        _whole_pool("tinygsm"),
    ),
    "mathwell": _pooled("MATHWELL: Christ et al. 2024", "GPL-3.0", "en", _whole_pool("mathwell")),
    "edumath": _pooled("EDUMATH: Christ et al. 2025", "GPL-3.0", "en", _whole_pool("edumath")),
    "solving-biases": _pooled(
        "Solving biases: Opedal et al. 2024", NO_LICENCE, "en", _whole_pool("solving-biases")
    ),
    "cm17k": _pooled("CM17K: Qin et al. 2021", NO_LICENCE, "zh", _whole_pool("cm17k")),
    "hmwp": _pooled("HMWP: Qin et al. 2020", NO_LICENCE, "zh", _whole_pool("hmwp")),
    "unbiased-dqgf": _pooled(
        "Unbiased-DQGF: Zhou et al. 2023", NO_LICENCE, "zh", _whole_pool("unbiased-dqgf")
    ),
}


def load_split(name: str, split: str) -> Split:
    """Every training problem has an expression that gives its answer; a dev problem may have none."""
    stored = _stored_split(name, split)
    return Split(
        [decode_problem(fields) for fields in stored["problems"]], stored["dropped"], stored["files"]
    )


def data_report(names: Iterable[str] = tuple(SOURCES)) -> dict[str, dict[str, Any]]:
    """Rows kept and dropped in each split and test set. A split whose files are missing has an "error"."""
    report: dict[str, dict[str, Any]] = {name: {} for name in names}
    for name, splits in report.items():
        for split in (TRAIN, DEV):
            try:
                stored = _stored_split(name, split)
                splits[split] = {"kept": len(stored["problems"]), "dropped": stored["dropped"]}
            except DataError as error:
                splits[split] = {"kept": 0, "dropped": {}, "error": str(error)}
    for name in TEST_SETS:
        counts = {"kept": len(frozen(name)["members"].split()), "dropped": dict(frozen(name)["dropped"])}
        report.setdefault(_SOURCE_OF_TEST_SET.get(name, name), {})["test"] = counts
    return report


_SOURCE_OF_TEST_SET = {"math23k-zh": "math23k", "mathqa-en": "mathqa", "ape-zh": "ape-clean"}


def _stored_split(name: str, split: str) -> dict[str, Any]:
    if name not in SOURCES:
        raise DataError(f"There is no data set {name!r}. Choose from {', '.join(SOURCES)}.")
    if split not in (TRAIN, DEV):
        raise DataError(f"There is no split {split!r}. Choose train or dev.")
    part = SOURCES[name].train if split == TRAIN else SOURCES[name].dev
    files = training_hashes(part.files or pools.POOLS[part.pool].files)
    inputs = pools.inputs(part.pool) if part.pool else files
    with layout_errors(inputs):
        return cached(f"{name}-{split}", inputs, partial(_build, name, split, part)) | {"files": files}


def _build(name: str, split: str, part: Part) -> dict[str, Any]:
    source = SOURCES[name]
    problems, dropped = [], Counter[str]()
    for row, reason in _judged_rows(split, part):
        if reason:
            dropped[reason] += 1
        else:
            problems.append(encode_problem(row.problem(name, source.language, source.pairs)))
    return {"problems": problems, "dropped": dict(dropped.most_common())}


def _judged_rows(split: str, part: Part) -> Iterator[tuple[Row, str]]:
    """The split's rows, each with the reason to drop it, if any. A pool's losses count against training."""
    places = pools.places(part.pool) if part.pool else {}
    for row in map(relabelled, part.read()):  # after placing, so that a new label moves no row
        place = places.get(row.key, split)
        if split == TRAIN and place != DEV:
            yield row, row.flaw if place == TRAIN else place
        elif split == DEV and place == DEV:
            too_easy = "answer stands in the story" if row.kind == unbiased_mwp.LOOKUP else ""
            yield row, row.flaw if row.answer is None else too_easy
