"""How far the event finder agrees with its teacher on held-out documents, and what it costs.

    python -m benchmarks.event_finder [--documents N]

Every tenth document is held out. A pair is a toponym and another name that take part in one event. The names are
the teacher's.
"""

import argparse
import lzma
import timeit
from bisect import bisect_right
from collections import defaultdict
from statistics import median
from time import process_time

import msgspec

from benchmarks.papers import percent
from benchmarks.public_data import DATA
from benchmarks.tables import print_table
from dateline.events.tagged import Event
from dateline.tagging.events import EventFinder
from dateline.tagging.events.teacher import Parse, event_nouns, lesson_of
from dateline.tagging.events.training import batch_of, fit_events
from dateline.text.sentences import sentence_starts

TARGET_MICROSECONDS_A_WORD, TARGET_MICROSECONDS_A_CALL = 0.15, 50


class ParseInSet(Parse):
    set: str


def pairs(events_by_text, with_word=False):
    return {
        (text, event.start * with_word, toponym, other)
        for text, events in enumerate(events_by_text)
        for event in events
        for toponym in event.mentions
        for other in [*(later for later in event.mentions if later > toponym), *(-1 - n for n in event.entities)]
    }


def whole_sentences(lesson):
    starts, events = sentence_starts(lesson.text), defaultdict(lambda: Event(0, 0, [], []))
    for number, span in enumerate(lesson.toponyms):
        events[bisect_right(starts, span.start)].mentions.append(number)
    for number, span in enumerate(lesson.entities):
        events[bisect_right(starts, span.start)].entities.append(number)
    return events.values()


def agreement(found, taught):
    right = len(found & taught)
    return percent(
        right / max(len(found), 1), right / max(len(taught), 1), 2 * right / max(len(found) + len(taught), 1)
    )


def microseconds(finder, lessons, calls):
    batch = batch_of(lessons)
    return 1e6 * median(timeit.repeat(lambda: finder.find(*batch), timer=process_time, number=calls)) / calls


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--documents", type=int, help="use only this many, spread evenly over the file")
    options = parser.parse_args()
    with lzma.open(DATA / "news" / "teacher-labels.jsonl.xz") as lines:
        parses = [msgspec.json.decode(line, type=ParseInSet) for line in lines]
    parses = parses[:: max(len(parses) // (options.documents or len(parses)), 1)]
    training = [parse for number, parse in enumerate(parses) if number % 10]
    nouns = event_nouns(training)
    finder = EventFinder(fit_events([lesson_of(parse, nouns) for parse in training]))
    held_out = defaultdict(list)
    for parse in parses[::10]:
        held_out[parse.set].append(lesson_of(parse, nouns))

    rows = []
    for name, lessons in held_out.items():
        taught, found = [lesson.events for lesson in lessons], finder.find(*batch_of(lessons))
        rows.append(
            [
                name,
                f"{len(pairs(taught)):,}",
                agreement(pairs(map(whole_sentences, lessons)), pairs(taught)),
                agreement(pairs(found), pairs(taught)),
                agreement(pairs(found, with_word=True), pairs(taught, with_word=True)),
            ]
        )
    print_table(
        "Events",
        "Precision / recall / F1 against the teacher, in %, over pairs of a toponym and another participant.",
        ["Held-out text", "Pairs", "Whole sentence", "Event finder", "Event finder, with the same event word"],
        rows,
    )
    for name, lessons in held_out.items():
        each = microseconds(finder, lessons, 3) / sum(len(lesson.text.split()) for lesson in lessons)
        print(f"{name}: {each:.3f} µs a word (target {TARGET_MICROSECONDS_A_WORD})")
    short = next(lesson for lesson in held_out["current-events"] if pairs([lesson.events]))
    print(f"one short text: {microseconds(finder, [short], 1000):.0f} µs (target {TARGET_MICROSECONDS_A_CALL})")


if __name__ == "__main__":
    main()
