import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dateline.errors import DocumentError
from dateline.events.document import MAX_TEXT_CHARACTERS, Document, as_document, parse_document

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["start", "end", "target"]), inner),
)


def test_a_derived_id_depends_only_on_the_content():
    assert as_document("Oslo").id == parse_document('{"text": "Oslo", "id": null}').id != as_document("Bergen").id


def test_a_numeric_id_is_taken_as_text_and_a_deletion_needs_none():
    assert parse_document('{"id": 7, "deleted": true}') == Document(id="7", deleted=True)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("[1]", "not a JSON object"),
        ('{"id": "a"}', "no `text`"),
        ('{"text": 5}', r"\$\.text"),
        ('{"deleted": true}', "needs the `id`"),
        ('{"text": "a", "revision": -1}', "negative"),
        ('{"text": "ab", "mentions": [{"start": 1, "end": 3}]}', "1-3"),
        ('{"text": "ab", "sentences": [1, 0]}', "ascending"),
        ('{"text": "a", "metadata": {"a": ' + "[" * 40 + "]" * 40 + "}}", "nested too deeply"),
        ('{"text": "a", "metadata": ' + "[" * 100_000, "nested too deeply"),
        ('{"text": "' + "a" * (MAX_TEXT_CHARACTERS + 1) + '"}', "the limit is"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_document_is_refused_with_its_cause(line, cause):
    with pytest.raises(DocumentError, match=cause):
        parse_document(line)


@given(st.dictionaries(st.sampled_from(Document.__struct_fields__), JSON))
def test_any_fields_give_a_resolution_or_a_clear_refusal(geoparser, fields):
    with suppress(DocumentError):
        document = parse_document(json.dumps({"text": "Oslo, Norway"} | fields))
        assert geoparser.resolve(document)["id"] == document.id
