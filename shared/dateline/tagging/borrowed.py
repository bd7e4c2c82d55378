"""Puts a recogniser from another library in the place of the learned one."""

from itertools import pairwise

import numpy as np

from dateline.gazetteer import Gazetteer
from dateline.tagging.external import load_recogniser
from dateline.tagging.reading import Reading
from dateline.tagging.recogniser import FOUND, Recognition
from dateline.tagging.roles import Role
from dateline.text.keys import name_keys

_ROLES = {"place": Role.PLACE, "demonym": Role.NATIONALITY, "person": Role.PERSON, "organisation": Role.ORGANISATION}


class BorrowedRecogniser:
    def __init__(self, name: str, gazetteer: Gazetteer) -> None:
        self._recognise = load_recogniser(name)
        self._gazetteer = gazetteer

    def __call__(self, reading: Reading) -> Recognition:
        starts = reading.tokens.text_starts.tolist()
        whole = reading.tokens.points.tobytes().decode("utf-32-le", "replace")
        spans = sorted(
            (offset + start, offset + end, probability, _ROLES[label])
            for offset, found in zip(starts, self._recognise([whole[a:b] for a, b in pairwise(starts)]), strict=False)
            for start, end, label, probability in found
        )
        found = np.array(spans, FOUND)
        known = self._gazetteer.name_index.positions(name_keys([whole[start:end] for start, end, _, _ in spans])) >= 0
        # Other models put parties and faiths with the nationalities.
        toponyms = (found["role"] == Role.PLACE) | ((found["role"] == Role.NATIONALITY) & known)
        return Recognition(found[toponyms], found[found["role"] >= Role.PERSON])
