import sys

import pytest

from dateline.errors import DatelineError
from dateline.tagging.external import PIECE_CHARACTERS, load_recogniser


def spans(text, found):
    return [(text[start:end], label) for start, end, label, _ in found]


@pytest.fixture
def ruler(tmp_path):
    """Saves a spaCy pipeline that knows the given names, and gives its name as a recogniser."""
    spacy = pytest.importorskip("spacy", reason="needs the `spacy` extra")

    def save(labels):
        pipeline = spacy.blank("en")
        pipeline.add_pipe("entity_ruler").add_patterns([{"pattern": n, "label": label} for n, label in labels.items()])
        pipeline.to_disk(tmp_path / "model")
        return f"spacy:{tmp_path / 'model'}"

    return save


@pytest.mark.parametrize("name", ["flair:ner", "spacy", "hf:", "en_core_web_sm"])
def test_an_unknown_name_says_which_forms_there_are(name):
    with pytest.raises(DatelineError, match="spacy:MODEL or hf:MODEL"):
        load_recogniser(name)


@pytest.mark.parametrize(("extra", "module"), [("spacy", "spacy"), ("hf", "torch")])
def test_a_missing_library_names_the_extra_in_one_line(monkeypatch, extra, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(DatelineError, match=rf"\A.*pip install 'dateline\[{extra}\]'.*\Z"):
        load_recogniser(f"{extra}:model")


def test_the_labels_of_several_languages_become_datelines_own(ruler):
    name = ruler({"Kraków": "placeName", "Oslo": "GPE_LOC", "Kim": "PS", "Danish": "NORP", "UN": "ORG", "May": "DATE"})
    text = "In May the Danish UN envoy Kim left Kraków for Oslo."
    nothing, found = load_recogniser(name)(["", text])
    assert nothing == []
    assert spans(text, found) == [
        ("Danish", "demonym"),
        ("UN", "organisation"),
        ("Kim", "person"),
        ("Kraków", "place"),
        ("Oslo", "place"),
    ]


def test_an_article_and_a_possessive_are_not_part_of_a_name(ruler):
    text = "\ud83d From The Hague to the Ivory Coast's ports."
    [found] = load_recogniser(ruler({"The Hague": "GPE", "the Ivory Coast's": "GPE"}))([text])
    assert spans(text, found) == [("The Hague", "place"), ("Ivory Coast", "place")]


def test_a_long_text_loses_no_name_where_it_is_cut(ruler):
    text = "To San Luis Obispo. " * (PIECE_CHARACTERS // 3)
    [found] = load_recogniser(ruler({"San Luis Obispo": "GPE"}))([text])
    assert spans(text, found) == [("San Luis Obispo", "place")] * (PIECE_CHARACTERS // 3)


def test_a_model_that_cannot_find_places_is_refused(ruler):
    with pytest.raises(DatelineError, match="no label for places; its labels are: GENE"):
        load_recogniser(ruler({"BRCA1": "GENE"}))


def test_a_missing_spacy_model_says_how_to_install_it(ruler):
    with pytest.raises(DatelineError, match="spacy download xx_no_such_model"):
        load_recogniser("spacy:xx_no_such_model")


def test_a_hugging_face_model_reads_past_its_window(tmp_path):
    torch = pytest.importorskip("torch", reason="needs the `hf` extra")
    transformers = pytest.importorskip("transformers", reason="needs the `hf` extra")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "to", "li", "##ma"]
    (tmp_path / "vocab.txt").write_text("\n".join(words))
    transformers.BertTokenizerFast.from_pretrained(tmp_path).save_pretrained(tmp_path)
    shape = {"vocab_size": len(words), "hidden_size": 2, "num_hidden_layers": 0, "num_attention_heads": 1}
    model = transformers.BertForTokenClassification(transformers.BertConfig(id2label={0: "O", 1: "B-LOC"}, **shape))
    with torch.no_grad():  # a look-up table, in which only "li" starts a place
        model.bert.embeddings.word_embeddings.weight[:] = torch.tensor([[9.0, 0.0]])
        model.bert.embeddings.word_embeddings.weight[words.index("li")] = torch.tensor([0.0, 9.0])
        model.classifier.weight[:] = 3 * torch.eye(2)
    model.save_pretrained(tmp_path)

    text = "to Lima " * 700
    [found] = load_recogniser(f"hf:{tmp_path}")([text])
    assert spans(text, found) == [("Lima", "place")] * 700
    assert all(0.9 < entity.probability <= 1 for entity in found)
