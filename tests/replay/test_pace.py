from dateline.events.document import Document
from dateline_services.replay.pace import Pace
from dateline_services.replay.timeline import in_time_order


def test_a_rate_spaces_documents_evenly_and_makes_up_only_briefly_for_a_stall():
    pace = Pace(rate=2)
    assert [pace.due(None, now) for now in (100, 100, 100.6, 200, 200)] == [100, 100.5, 101, 199, 199.5]


def test_a_speed_keeps_the_original_gaps_in_proportion():
    pace = Pace(speed=60)
    assert [pace.due(published, 0) for published in (None, 6000, 6060, 6060, 6660)] == [0, 0, 1, 1, 11]


def test_the_timeline_is_sorted_and_an_undated_document_stays_with_the_one_before(tmp_path):
    times = {"a": None, "b": "2026-01-03", "c": None, "d": "2026-01-02T23:00:00-05:00", "e": "2026-01-01"}
    documents = [Document(id=name, published=time) for name, time in times.items()]
    path = tmp_path / "timeline.sqlite"
    assert [document.id for _, document in in_time_order(documents, path, 0, progress=False)] == list("aebcd")
    assert [document.id for _, document in in_time_order([], path, 3, progress=False)] == list("cd")
