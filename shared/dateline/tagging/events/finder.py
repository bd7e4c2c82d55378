"""Events and their participants, from two linear models."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from dateline.arrays import Array
from dateline.events.tagged import Event
from dateline.model_files import load_model
from dateline.tagging.events.features import link_features, scores, word_features
from dateline.tagging.events.participants import TOPONYM, Scene, Spans, scene_of
from dateline.text.tokens import Tokens

MODEL = "events"
# Log odds. A word needs little to be tried as an event, because the links to it are judged again.
LEAST_EVENT_SCORE, LEAST_LINK_SCORE = -1.0, -0.75


class EventFinder:
    """`weights` has those of three models: a word is a `verb`, it is an event `noun`, a phrase has a `link` to it."""

    def __init__(self, weights: Mapping[str, Array]) -> None:
        self._weights = {name: array.astype(np.float32) for name, array in weights.items()}

    @classmethod
    def open(cls, models: Path | None = None) -> "EventFinder":
        return cls(load_model(models, MODEL))

    def find(self, tokens: Tokens, opens_sentence: Array, toponyms: Spans, entities: Spans) -> list[list[Event]]:
        """For each text, the events that have a toponym and another participant, in the order of the text.

        `opens_sentence` must be true for the first token of every text.
        """
        if not len(toponyms.offsets) or len(toponyms.offsets) + len(entities.offsets) < 2:
            return [[] for _ in range(len(tokens.starts) - 1)]
        scene = scene_of(tokens, opens_sentence, toponyms, entities)
        links, features = self.possible_links(tokens, opens_sentence, scene)
        return _events(tokens, scene, links.compress(scores(features, self._weights["link"]) > LEAST_LINK_SCORE, 0))

    def possible_links(self, tokens: Tokens, opens_sentence: Array, scene: Scene) -> tuple[Array, Array]:
        features = word_features(tokens.points, tokens.items, opens_sentence, scene.roles, scene.words)
        verb, noun = scores(features, self._weights["verb"]), scores(features, self._weights["noun"])
        likely = (np.maximum(verb, noun) > LEAST_EVENT_SCORE).nonzero()[0]
        return link_features(tokens.points, tokens.items, scene.roles, scene.phrases, scene.words[likely], verb[likely])


def _events(tokens: Tokens, scene: Scene, links: Array) -> list[list[Event]]:
    phrases, triggers = links.take(links[:, 1].argsort(kind="stable"), axis=0).T
    words = tokens.items.take(triggers)
    texts, roles, numbers = scene.members.T.tolist()
    member_starts, text_starts = scene.member_starts.tolist(), tokens.text_starts.tolist()

    found: list[list[Event]] = [[] for _ in text_starts[1:]]
    mentions: list[int] = []
    entities: list[int] = []
    starts = words["start"].tolist()
    for phrase, start, end, next_start in zip(
        phrases.tolist(), starts, words["end"].tolist(), [*starts[1:], -1], strict=False
    ):
        for member in range(member_starts[phrase], member_starts[phrase + 1]):
            (mentions if roles[member] == TOPONYM else entities).append(numbers[member])
        if next_start != start:
            if mentions and len(mentions) + len(entities) > 1:
                text = texts[member]
                found[text].append(Event(start - text_starts[text], end - text_starts[text], mentions, entities))
            mentions, entities = [], []
    return found
