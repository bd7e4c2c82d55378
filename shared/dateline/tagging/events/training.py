"""Trains the event finder on parsed text."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from dateline.arrays import Array, owners
from dateline.errors import DatelineError
from dateline.logistic import fit_logistic
from dateline.model_files import save_model
from dateline.tagging.events.features import SLOTS, word_features
from dateline.tagging.events.finder import MODEL, EventFinder
from dateline.tagging.events.participants import TOPONYM, Scene, Spans, scene_of
from dateline.tagging.events.teacher import Lesson, Parse, event_nouns, lesson_of
from dateline.text.sentences import opens_sentence
from dateline.text.tokens import Tokens, tokenise

_WORD_PENALTY, _LINK_PENALTY = 1.0, 5.0
_ITERATIONS = 100
_STEPS_PER_UNIT = 64


def train_events(parses: Sequence[Parse], out: Path) -> None:
    nouns = event_nouns(parses)
    save_model(out, MODEL, fit_events([lesson_of(parse, nouns) for parse in parses]))


def fit_events(lessons: Sequence[Lesson]) -> dict[str, Array]:
    tokens, opens, toponyms, entities = batch_of(lessons)
    scene = scene_of(tokens, opens, toponyms, entities)
    if not len(scene.words):
        raise DatelineError("no parsed sentence has a place and another name, so events cannot be learned from them")
    texts = owners(tokens.starts)
    offsets = tokens.items["start"] - tokens.text_starts[texts]

    features = word_features(tokens.points, tokens.items, opens, scene.roles, scene.words)
    words = list(zip(texts[scene.words].tolist(), offsets[scene.words].tolist(), strict=True))
    weights = {
        "verb": _fit(features, [offset in lessons[text].verbs for text, offset in words], _WORD_PENALTY),
        "noun": _fit(features, [offset in lessons[text].nouns for text, offset in words], _WORD_PENALTY),
    }
    links, features = EventFinder(weights).possible_links(tokens, opens, scene)
    labels = _link_labels(lessons, scene, links[:, 0], offsets[links[:, 1]])
    return {**weights, "link": _fit(features, labels, _LINK_PENALTY)}


def batch_of(lessons: Sequence[Lesson]) -> tuple[Tokens, Array, Spans, Spans]:
    """The arguments of `EventFinder.find`, with the teacher's names as the participants."""
    tokens = tokenise([lesson.text for lesson in lessons])
    toponyms, entities = [lesson.toponyms for lesson in lessons], [lesson.entities for lesson in lessons]
    return tokens, opens_sentence(tokens), Spans.of(toponyms), Spans.of(entities)


def _link_labels(lessons: Sequence[Lesson], scene: Scene, phrases: Array, event_offsets: Array) -> list[bool]:
    """A phrase goes where its last name goes: in "Texas Gov. Abbott" that is the head."""
    taking_part = {
        (text, event.start, is_toponym, number)
        for text, lesson in enumerate(lessons)
        for event in lesson.events
        for is_toponym, numbers in ((True, event.mentions), (False, event.entities))
        for number in numbers
    }
    heads = scene.members[scene.member_starts[phrases + 1] - 1].tolist()
    return [
        (text, offset, role == TOPONYM, number) in taking_part
        for (text, role, number), offset in zip(heads, event_offsets.tolist(), strict=True)
    ]


def _fit(features: Array, labels: list[bool], penalty: float) -> Array:
    row_starts = np.arange(len(features) + 1) * features.shape[1]
    matrix = csr_array((np.ones(features.size), features.ravel().astype(int), row_starts), (len(features), SLOTS))
    weights = fit_logistic(matrix, np.array(labels), penalty=penalty, iterations=_ITERATIONS)
    # Rounded weights answer the same and compress to a third.
    return np.asarray(np.round(weights * _STEPS_PER_UNIT) / _STEPS_PER_UNIT, np.float16)
