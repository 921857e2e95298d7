"""Answer accuracy as the two papers print it. Nothing here was measured by this project."""

from dataclasses import dataclass

COLUMNS = (
    *("math23k-zh", "mathqa-en", "addsub-zh", "addsub-en"),
    *("singleop-zh", "singleop-en", "multiarith-zh", "multiarith-en"),
)

_BILINGUAL = (
    "Tan et al., Investigating Math Word Problems using Pretrained Multilingual Language Models, Table 3"
)
_MWP_BERT = "Liang et al., MWP-BERT: A Strong Baseline for Math Word Problems, Table 1"


@dataclass(frozen=True)
class Published:
    name: str
    source: str
    figures: tuple[float, ...]  # in the order of COLUMNS; a paper may stop short


PUBLISHED = (
    Published("mBERT-zh", _BILINGUAL, (76.5, 3.3, 30.9, 10.4, 66.0, 32.7, 51.2, 15.7)),
    Published("mBERT-en", _BILINGUAL, (0.5, 77.9, 2.8, 6.1, 5.0, 10.5, 5.0, 3.2)),
    Published("mBERT-xl", _BILINGUAL, (76.3, 79.0, 35.2, 24.1, 69.8, 41.6, 45.0, 16.0)),
    Published("XLM-R-xl", _BILINGUAL, (75.5, 79.0, 39.0, 21.3, 67.4, 40.4, 44.7, 18.3)),
    Published("MWP-BERT", _MWP_BERT, (84.4,)),
    Published("MWP-BERT without MLM", _MWP_BERT, (83.8,)),
    Published("GTS", _MWP_BERT, (75.6,)),
)
