"""Trains the models that need no labelled corpus: the lexicon, the roles, the events and the starter network."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dateline.evaluation.corpus import LabelledDocument
from dateline.events.document import Document
from dateline.gazetteer import Gazetteer
from dateline.model_files import save_model
from dateline.network import Network
from dateline.sources import batched
from dateline.tagging import Tagger
from dateline.tagging.events.training import train_events
from dateline.tagging.lexicon import Lexicon
from dateline.training.marked_text import MarkedText, restyled, some_sentences
from dateline.training.material import Material, part_of
from dateline.training.renaming import Renamer
from dateline.training.role_network import bare, role_examples, train_roles
from dateline.training.translations import projected
from dateline.training.wiki_links import labelled_by_links
from dateline.training.word_usage import count_usage
from dateline.training.written import Filler, with_unlisted_town, written_lines

_FILLINGS = 4
_MOST_PARTIAL = 2500
_MOST_LINKED = 12_000


class Background(NamedTuple):
    """What the trees learn from besides the corpora, each with its weight. The role model has not seen the `texts`."""

    texts: list[tuple[list[MarkedText], float]]
    places: list[tuple[list[LabelledDocument], float]]
    entities: Path


class _Texts(NamedTuple):
    taught: list[MarkedText]
    translated: list[MarkedText]
    written: list[MarkedText]


def lay_foundation(
    material: Material, gazetteers: Sequence[Gazetteer], out: Path, step: Callable[[str], object]
) -> None:
    step("lexicon")
    usage = count_usage(material.text, material.people, gazetteers[0])
    save_model(out, "lexicon", usage)
    lexicon = Lexicon.of(**usage)

    step("roles")
    chance = random.Random(1)
    taught, translated, written = _texts(material, lexicon, gazetteers, held_out=False)
    rename = Renamer(gazetteers[-1], chance)
    texts = taught + [rename(sentence) for text in taught for sentence in some_sentences(text, 0.6, chance)]
    texts += translated + written
    texts += [sentence for text in texts for sentence in restyled(text, 0.5, chance)]
    parts = [role_examples(texts[part::8], lexicon, gazetteers[part % len(gazetteers)]) for part in range(8)]
    save_model(out, "roles", train_roles(*map(np.concatenate, zip(*parts, strict=True)))._asdict())

    step("events")
    train_events(material.taught, out)

    step("starter network")
    tagger = Tagger(gazetteers[0], models=out)
    Network.of(tagged for batch in batched(_linked(material)) for tagged in tagger.sight(batch)).save(out / "starter")


def background_of(material: Material, lexicon: Lexicon, gazetteers: Sequence[Gazetteer]) -> Background:
    chance, gazetteer = random.Random(2), gazetteers[0]
    taught, translated, written = _texts(material, lexicon, gazetteers, held_out=True)
    names = Renamer(gazetteer, chance)
    filler, lines = Filler(material.people, names.town, chance), written_lines()
    lines += [other for line in lines if (other := with_unlisted_town(line, names.city()))]
    identified = [labelled for line in lines if (labelled := filler.labelled(line, gazetteer)).toponyms]

    def some(corpus: Sequence[LabelledDocument], most: int) -> list[LabelledDocument]:
        return chance.sample(corpus, min(len(corpus), most))

    places = [(identified, 0.6), (some(labelled_by_links(_linked(material), gazetteer), _MOST_LINKED), 0.1)]
    # Each partly labelled corpus counts for about as much as 200 documents.
    places += [
        (some(corpus, _MOST_PARTIAL), min(0.5, 200 / min(len(corpus), _MOST_PARTIAL))) for corpus in material.partial
    ]
    return Background([(taught + translated, 0.3), (written, 0.4)], places, material.entities)


def _linked(material: Material) -> list[Document]:
    return [document for document in material.text if document.links]


def _texts(material: Material, lexicon: Lexicon, gazetteers: Sequence[Gazetteer], *, held_out: bool) -> _Texts:
    """Some texts are held out from the role model, so that the trees see how it behaves on new ones."""
    chance = random.Random(3)
    taught = {line.id: bare(MarkedText(line.text, line.entities)) for line in material.taught}
    originals = {key.rpartition(":")[0]: marked for key, marked in taught.items()}
    pairs = [
        (originals[story], document.text)
        for document in material.translations
        if (story := document.id.rpartition(":")[0]) in originals and document.id not in taught
        if (part_of(story, 3) == 0) == held_out and document.text.count(" ") > len(document.text) / 20
    ]
    filler = Filler(material.people, Renamer(gazetteers[-1], chance).town, chance)
    lines = [line for line in written_lines() if (part_of(line, 3) == 0) == held_out]
    return _Texts(
        [marked for key, marked in taught.items() if (part_of(key, 8) == 0) == held_out],
        projected(pairs, lexicon, gazetteers[0]),
        [filler.marked(line) for line in lines for _ in range(_FILLINGS)],
    )
