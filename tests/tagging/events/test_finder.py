import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dateline.tagging.events import EventFinder, Spans
from dateline.tagging.events.teacher import Span
from dateline.text.sentences import opens_sentence
from dateline.text.tokens import tokenise


@pytest.fixture(scope="module")
def finder():
    return EventFinder.open()


def find(finder, texts, toponyms, entities):
    tokens = tokenise(texts)
    return finder.find(tokens, opens_sentence(tokens), Spans.of(toponyms), Spans.of(entities))


def events_in(finder, marked):
    """[Toponyms] and {other participants} are in brackets. Gives each event's word and its participants' names."""
    text = re.sub(r"[][{}]", " ", marked)
    toponyms, entities = ([Span(*m.span(1)) for m in re.finditer(p, marked)] for p in (r"\[(.*?)]", r"{(.*?)}"))
    [events] = find(finder, [text], [toponyms], [entities])
    return {
        text[event.start : event.end]: {
            text[start:end]
            for start, end in [toponyms[n] for n in event.mentions] + [entities[n] for n in event.entities]
        }
        for event in events
    }


def test_the_papers_example_joins_a_person_and_a_place(finder):
    marked = "President {Obama} returned to [Washington] on Sunday."
    assert events_in(finder, marked) == {"returned": {"Obama", "Washington"}}


def test_two_clauses_of_one_sentence_are_two_events(finder):
    assert events_in(finder, "{Keller} flew to [Lima], while {Okafor} stayed in [Quito].") == {
        "flew": {"Keller", "Lima"},
        "stayed": {"Okafor", "Quito"},
    }


def test_a_noun_can_be_the_event(finder):
    marked = "{Keller} resigned on Monday after protests in [Lima] and [Cusco]."
    assert events_in(finder, marked) == {"protests": {"Lima", "Cusco"}}


@pytest.mark.parametrize(
    "marked",
    ["{Keller} resigned. It rained in [Lima].", "{Keller} met {Okafor} there. [Lima] slept.", "[Lima], [Peru]", ""],
)
def test_an_event_needs_a_word_a_toponym_and_another_participant_in_one_sentence(finder, marked):
    assert events_in(finder, marked) == {}


def test_one_endless_sentence_gives_each_name_only_nearby_events(finder):
    clause = "Keller flew to Lima and "
    starts = range(0, 20_000 * len(clause), len(clause))
    toponyms, entities = [Span(at + 15, at + 19) for at in starts], [Span(at, at + 6) for at in starts]
    [events] = find(finder, [clause * len(starts)], [toponyms], [entities])
    assert len(events) > len(starts) / 2
    assert max(len(event.mentions) + len(event.entities) for event in events) < 10


@st.composite
def texts_with_any_spans(draw):
    text = " ".join(
        draw(st.lists(st.sampled_from(["Lima", "met", "in", ",", ".", "said", "\n\n", "é", "Kim"]), min_size=1))
    )
    span = st.tuples(st.integers(0, len(text) - 1), st.integers(1, 9)).map(lambda s: Span(s[0], min(sum(s), len(text))))
    return text, draw(st.lists(span, max_size=6)), draw(st.lists(span, max_size=4))


@given(st.lists(texts_with_any_spans(), min_size=1, max_size=4))
def test_a_batch_gives_what_each_text_gives_alone_even_with_overlapping_spans(finder, cases):
    together = find(finder, *zip(*cases, strict=True))
    for (text, toponyms, entities), events in zip(cases, together, strict=True):
        assert [events] == find(finder, [text], [toponyms], [entities])
        for event in events:
            assert text[event.start : event.end].isalpha()
            assert len(set(event.mentions) & set(range(len(toponyms)))) == len(event.mentions) > 0
            assert len(set(event.entities) & set(range(len(entities)))) == len(event.entities)
