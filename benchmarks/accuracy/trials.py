"""Trains on some labelled documents, and scores the result on others."""

import runpy
import shutil
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import msgspec

from benchmarks.accuracy.evidence import hits_by_evidence
from benchmarks.public_data import CORPORA, DATA, SHARED
from dateline import Geoparser
from dateline.evaluation.corpus import read_corpus
from dateline.evaluation.outcomes import Judge
from dateline.gazetteer import Gazetteer
from dateline.model_files import SHIPPED, load_model
from dateline.network import Network
from dateline.tagging.lexicon import Lexicon
from dateline.training.fitting import fit
from dateline.training.foundation import background_of
from dateline.training.material import Material, fold_of

# The scorer shares no code with Dateline.
SCORER = runpy.run_path(str(SHARED / "tools" / "score.py"))
FOLDS = 5
REFERENCE, STREAM, DEFAULT = "Reference gazetteer", "With the stream's network", "Default gazetteer"


class Trial(NamedTuple):
    """Holds out a `fold` of every corpus, or else trains on the one corpus that is its `teacher`."""

    fold: int | None = None
    teacher: str | None = None
    evidence: bool = False


class Workshop:
    """The lexicon, roles, events and starter network are the shipped ones, which have seen no labelled corpus."""

    def __init__(self, reference: Path, scratch: Path):
        self.scratch = scratch
        self.gazetteers = [Gazetteer.open(reference), Gazetteer.open()]
        corpora = DATA / "corpora"
        self.corpora = {
            name: [each for part in ("dev", "train") for each in read_corpus(corpora / f"{name}.{part}.jsonl")]
            for name in CORPORA
        }
        material = Material.read(
            DATA / "news/teacher-labels.jsonl.xz",
            [DATA / "wiki/linked"],
            [DATA / "news/ntrex-7-languages.jsonl.xz"],
            [corpora / "aida.dev.jsonl", corpora / "wiktor.train.jsonl.xz"],
            DATA / "knowledge/entities.tsv.gz",
        )
        self.background = background_of(material, Lexicon.of(**load_model(None, "lexicon")), self.gazetteers)

    def run(self, trial: Trial):
        """Counts that add up over folds, by what was measured and on which corpus."""
        taught, tested = [], defaultdict(list)
        for name, corpus in self.corpora.items():
            for labelled in corpus:
                learn = name == trial.teacher if trial.teacher else fold_of(labelled, FOLDS) != trial.fold
                (taught if learn else tested[name]).append(labelled)
        models = shutil.copytree(SHIPPED, self.scratch / f"{trial.teacher or trial.fold}")
        fit(taught, self.background, self.gazetteers, models, lambda step: None)

        reference = Geoparser(self.gazetteers[0], models=models)
        stream = Network.of(reference.tagger.sight([each.document for part in tested.values() for each in part]))
        engines = {
            REFERENCE: reference,
            STREAM: Geoparser(self.gazetteers[0], stream, models=models),
            DEFAULT: Geoparser(self.gazetteers[1], models=models),
        }
        counts = {
            (setting, name, spans): scored(engine, corpus, spans)
            for setting, engine in engines.items()
            for name, corpus in tested.items()
            for spans in (True, False)
        }
        counts |= {("causes", name): causes(reference, corpus) for name, corpus in tested.items()}
        if trial.evidence:
            counts |= hits_by_evidence(taught, tested, self.background, self.gazetteers, models, stream)
        return counts


def scored(engine, corpus, spans):
    gold = [{"id": each.document.id, "text": each.document.text, "toponyms": each.toponyms} for each in corpus]
    resolutions = engine.resolve(each.with_spans() if spans else each.document for each in corpus)
    return SCORER["count"](msgspec.to_builtins(gold), resolutions, SCORER["demonyms"]())


def causes(engine, corpus):
    judge = Judge(engine.gazetteer, demonyms=False)
    pairs = zip(corpus, engine.resolve(each.document for each in corpus), strict=True)
    return Counter(outcome.cause for each, found in pairs for outcome in judge.outcomes(each, found["toponyms"]))
