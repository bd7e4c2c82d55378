"""The default method's accuracy, as Markdown.

python -m benchmarks.accuracy [--gazetteer DIR] [--quick]
"""

import argparse
import tempfile
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path

from tqdm import tqdm

from benchmarks.accuracy.evidence import STEPS
from benchmarks.accuracy.trials import DEFAULT, FOLDS, REFERENCE, SCORER, STREAM, Trial, Workshop
from benchmarks.public_data import CORPORA, DATA
from benchmarks.tables import print_table
from dateline import Geoparser
from dateline.evaluation.corpus import read_corpus
from dateline.evaluation.measures import measure
from dateline.evaluation.outcomes import Cause, Judge
from dateline.evaluation.running import resolved
from dateline.gazetteer.build import build_gazetteer
from dateline.parallel import all_cores, ordered_map

# The scorer's key, whether spans are given, and the target for each corpus.
MEASURES = {
    "Given spans, within 161 km": ("acc161", True, ".92 / .88 / .94"),
    "The same without `within` answers": ("acc161_named", True, ".90 / .79 / .92"),
    "Raw text, recognition F1": ("recognition_f1", False, None),
    "Raw text, end-to-end F1": ("end_to_end_f1", False, ".88 / .85 / .92"),
    "Given spans, share of answers with confidence 0.9 or more": ("confident_share", True, ".60"),
    "Given spans, share of those that are right": ("confident_precision", True, ".95"),
    "Raw text, share of answers with confidence 0.9 or more": ("confident_share", False, ".60"),
    "Raw text, share of those that are right": ("confident_precision", False, ".95"),
}


def decimal(rate):
    return f"{rate:.3f}".removeprefix("0")


def by_corpus(counts, setting, key, spans):
    found = (counts.get((setting, name, spans)) for name in CORPORA)
    return " / ".join(decimal(SCORER["figures"](each)[key]) if each else "-" for each in found)


def print_cross_validation(counts):
    settings = (REFERENCE, STREAM, DEFAULT)
    rows = [
        [title, target, *(by_corpus(counts, setting, key, spans) for setting in settings)]
        for title, (key, spans, target) in MEASURES.items()
    ]
    print_table("Cross-validation", " / ".join(CORPORA.values()), ["", "Target", *settings], rows)
    rows = [[f"`{cause}`", *(counts["causes", name][cause] for name in CORPORA)] for cause in Cause]
    print_table("Errors by cause", "Raw text, reference gazetteer.", ["Cause", *CORPORA.values()], rows)


def print_evidence(counts):
    rows = [
        [step, *(decimal(counts[step, name]["hit"] / counts[step, name]["located"]) for name in CORPORA)]
        for step in STEPS
    ]
    print_table("Evidence", "Each row adds to those above it.", ["Evidence", *CORPORA.values()], rows)


def print_transfer(by_teacher):
    measures = [MEASURES[title][:2] for title in ("Given spans, within 161 km", "Raw text, end-to-end F1")]
    rows = [
        [CORPORA[teacher], *(by_corpus(counts, REFERENCE, *each) for each in measures)]
        for teacher, counts in by_teacher.items()
    ]
    header = ["Trained on", "Given spans, within 161 km", "Raw text, end-to-end F1"]
    print_table("From one corpus to another", " / ".join(CORPORA.values()), header, rows)


def print_aida(reference):
    corpus, rows = list(read_corpus(DATA / "corpora/aida.testb.jsonl")), []
    for setting, gazetteer in ((REFERENCE, reference), (DEFAULT, None)):
        engine = Geoparser(gazetteer)
        judge = Judge(engine.gazetteer, demonyms=False)
        outcomes = [each for pair in resolved(engine, corpus, given_spans=True) for each in judge.outcomes(*pair)]
        figures = measure([outcome for outcome in outcomes if outcome.identified])
        rates = (figures["answered_share"], figures["mentions"]["all"]["precision"], figures["acc161"])
        rows.append([setting, *map(decimal, rates)])
    header = ["", "Answered (target .95)", "Precision by id (target .857)", "Within 161 km"]
    print_table("AIDA test-b", "The shipped models, given spans.", header, rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--gazetteer", type=Path, help="the reference gazetteer, if it is already compiled")
    parser.add_argument("--quick", action="store_true", help="only the cross-validation")
    options = parser.parse_args()
    trials = [Trial(fold=fold, evidence=not options.quick) for fold in range(FOLDS)]
    trials += [] if options.quick else [Trial(teacher=name) for name in CORPORA]
    with tempfile.TemporaryDirectory() as scratch:
        reference = options.gazetteer or build_gazetteer([DATA / "geonames"], Path(scratch, "reference")).folder
        results = ordered_map(partial(Workshop, reference, Path(scratch)), Workshop.run, trials, all_cores())
        by_teacher = defaultdict(lambda: defaultdict(Counter))
        for trial, counts in zip(trials, tqdm(results, "Trials", len(trials), disable=None), strict=True):
            for key, count in counts.items():
                by_teacher[trial.teacher][key].update(count)
        folds = by_teacher.pop(None)
        print_cross_validation(folds)
        if not options.quick:
            print_evidence(folds)
            print_transfer(by_teacher)
            print_aida(reference)


if __name__ == "__main__":
    main()
