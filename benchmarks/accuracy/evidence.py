"""What each kind of evidence adds: the ranker is trained again with one more kind each time."""

from collections import Counter

import msgspec
import numpy as np

from benchmarks.public_data import DATA
from dateline.features import Features
from dateline.geometry import NEAR_KM, distance_km
from dateline.model_files import load_model
from dateline.network import Network
from dateline.resolution.field import Field
from dateline.resolution.learned.ranker import shortlist_of, starter_network
from dateline.resolution.learned.stream_evidence import KINDS
from dateline.tagging.alternations import Alternation
from dateline.training.fitting import School
from dateline.training.place_ranker import lesson_of, train_trees

# The starts of features' names. The last step takes whatever no other has.
_TEXT = {
    "Prior: size, type, country, number of names": (
        *("population", "names", "type", "seat", "is_", "english", "in_united", "constant", "division"),
    ),
    "Name match": ("kind", "alternation", "by_", "spelled", "prior", "letters", "words"),
    "Words beside the name": ("cue_",),
    '"X, Y" containment': ("qualifier_", "holds_qualified", "contradicts"),
    "Ontology: shared country, state or county": (
        *("same_", "country_named", "state_named", "county_named", "holds_others", "sentence_", "company", "alone"),
    ),
    "Distance to the other places": ("within_", "km_", "listed_", "belie", "support"),
    "Places in the same event": ("event_",),
    "Publisher's domain name": ("publisher_", "in_publisher", "near_publisher"),
    "Link counts of the starter network": ("",),
}
_STREAM = {
    "network": "Equation 5 on the starter network",
    "participants": "People and organisations, with a table of 94,846 ties",
    "network_ties": "Ties learned from the stream",
    "link_texts": "What names meant in the stream",
    "publisher_home": "Publisher's home, learned from the stream",
}
_SEPARATE = "All of them, without one sense per document"
STEPS = (*_TEXT, *_STREAM.values(), _SEPARATE)


def hits_by_evidence(taught, tested, background, gazetteers, models, stream: Network):
    """For each step and corpus, how often the best candidate of a given span lies within 161 km."""
    school = School(gazetteers, models, DATA / "knowledge/entities.tsv.gz", starter_network(models))
    lessons = [lesson for part in school.lessons(taught, background) for lesson in part]
    exams = {name: school.lesson(corpus, 0, 1.0, stream) for name, corpus in tested.items()}
    counts, known = {}, ()
    for step, starts in _TEXT.items():
        known += starts
        trees = train_trees([_knowing(lesson, known) for lesson in lessons])
        scores = {name: trees.score(_knowing(exam, known).shortlist.features) for name, exam in exams.items()}
        counts |= {(step, name): _hits(exam, scores[name]) for name, exam in exams.items()}
    weights = load_model(models, "stream")["weights"]
    for kind, step in _STREAM.items():
        for name, exam in exams.items():
            scores[name] += weights[KINDS.index(kind)] * exam.shortlist.stream[KINDS.index(kind)]
            counts[step, name] = _hits(exam, scores[name])
    for name, corpus in tested.items():
        tagged = [_with_separate_senses(document) for document in exams[name].shortlist.field.documents]
        field = Field.of(gazetteers[0], tagged, Alternation.PART)
        shortlist = shortlist_of(field, np.zeros(len(KINDS)), school.starter, stream, school.ties[0])
        exam = lesson_of(shortlist, corpus, 1.0)
        counts[_SEPARATE, name] = _hits(exam, trees.score(shortlist.features) + weights @ shortlist.stream)
    return counts


def _knowing(lesson, starts):
    names, matrix = lesson.shortlist.features.names, lesson.shortlist.features.matrix
    features = Features(names, matrix * np.array([[name.startswith(starts)] for name in names]))
    return lesson._replace(shortlist=lesson.shortlist._replace(features=features))


def _with_separate_senses(document):
    names = [document.names[mention.name] for mention in document.mentions]
    following = [mention.name for mention in document.mentions[1:]]
    names = [
        msgspec.structs.replace(name, qualifier=at + 1 if following[at : at + 1] == [name.qualifier] else -1)
        for at, name in enumerate(names)
    ]
    mentions = [msgspec.structs.replace(mention, name=at) for at, mention in enumerate(document.mentions)]
    return msgspec.structs.replace(document, names=names, mentions=mentions)


def _hits(exam, scores):
    field = exam.shortlist.field
    best = field.best(scores)
    places = field.places.take(best)
    near = distance_km(places["lat"], places["lon"], exam.lat, exam.lon) <= NEAR_KM
    mentions = exam.weight**2 * [name.kind == "name" for name in field.names]
    return Counter(hit=mentions @ ((best >= 0) & (near | exam.right[best])), located=mentions.sum())
