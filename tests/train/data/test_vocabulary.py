import pytest
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from tests.tiny import tiny_tokenizer
from train.data.vocabulary import common_words, prune
from train.recipe import RecipeError

PIECES = ["<s>", "▁яблоко", "<unk>", "▁", "▁apple", "▁pear", "苹果", "蘋果", "蘋", "果", *"aelpr", "</s>"]


@pytest.fixture
def unigram():
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in PIECES], unk_id=2))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.add_special_tokens(["<s>", "</s>"])
    ends = [(piece, PIECES.index(piece)) for piece in ("<s>", "</s>")]
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A </s>", special_tokens=ends)
    return tokenizer


def test_kept_texts_are_cut_as_before_and_the_old_ids_find_their_embeddings(unigram):
    pruned, kept = prune(unigram, ["apple"])
    assert [kept[piece] for piece in pruned.encode("apple 苹果").ids] == unigram.encode("apple 苹果").ids
    assert set(PIECES) - set(pruned.get_vocab()) == {"▁яблоко", "▁pear", "蘋果"}


def test_dropped_words_can_still_be_spelled(unigram):
    pruned, _ = prune(unigram, ["apple"])
    assert pruned.encode("pear 蘋果").tokens[1:-1] == [*"▁pear▁蘋果"]
    assert pruned.token_to_id("<unk>") in pruned.encode("яблоко").ids


def test_only_a_unigram_tokenizer_is_pruned():
    with pytest.raises(RecipeError, match="unigram"):
        prune(tiny_tokenizer(), [])


def test_common_words_are_whole_english_words_in_the_vocabularys_order():
    words = common_words(tiny_tokenizer())
    assert words[:2] == ["has", "have"] and not {"[PAD]", "小", "##a", "7"} & set(words)
