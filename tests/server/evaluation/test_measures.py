from math import log2

import pytest

from ibid_server.evaluation import measures
from ibid_server.evaluation.case import Case, parse_places
from ibid_server.evaluation.comparison import compare, holm, sign_flip_p
from ibid_server.evaluation.measures import Trial
from ibid_server.types import Answer, Citation, Claim, Span


def spans(text):
    return [Span(uri="", **vars(place)) for place in parse_places(text)]


def trial(gold, hits="", also="", kind="quoted", sources="", citations="", verdicts=()):
    cited = [Citation(**vars(span), id=n, quote="", anchor="") for n, span in enumerate(spans(citations))]
    answer = Answer(
        kind=kind,
        text="",
        claims=[Claim(text="", citations=[one.id for one in cited], verdict=verdict) for verdict in verdicts],
        citations=cited,
        sources=spans(sources),
        notices=[],
        trace_id="",
    )
    case = Case(1, "Why?", tuple(parse_places(gold)), tuple(parse_places(also)))
    return Trial(case, 5, spans(hits), answer, 1.0, 1.0)


def test_a_place_counts_once_and_only_where_lines_overlap():
    tried = trial("a:10-20; b", hits="a:1-9; a:20-30; a:10-12; c:1-5")
    assert (measures.recall(tried), measures.reciprocal_rank(tried)) == (0.5, 0.5)
    assert measures.ndcg(tried) == pytest.approx((1 / log2(3)) / (1 + 1 / log2(3)))


def test_one_hit_on_two_places_is_a_perfect_ranking_and_no_better():
    assert measures.ndcg(trial("a:1-2; a:4-5", hits="a:1-9")) == 1


def test_an_also_place_is_relevant_but_not_needed():
    tried = trial("a", also="b", hits="b:1; a:1", sources="b:1; c:1")
    assert (measures.recall(tried), measures.reciprocal_rank(tried)) == (1, 1)
    assert measures.context_precision(tried) == 0.5


def test_only_a_generated_answer_has_faithfulness_and_citation_precision():
    answer = {"citations": "a:1; b:1; c:1; d:1", "verdicts": ["supported", "none", "unverified"]}
    generated, quoted = trial("a", kind="generated", **answer), trial("a", **answer)
    assert (measures.faithfulness(generated), measures.citation_precision(generated)) == (0.5, 0.25)
    assert (measures.faithfulness(quoted), measures.citation_precision(quoted)) == (None, None)


def test_an_unanswerable_question_counts_only_for_abstention():
    tried = trial("", hits="a:1", kind="abstained", sources="a:1")
    values = {m.key: m.of(tried) for m in measures.MEASURES if not m.is_time and m.of(tried) is not None}
    assert values == {"rightAbstention": 1}


@pytest.mark.parametrize(("changes", "p"), [([1] * 5, 2 / 32), ([1, -1, 0], 1), ([1, 1, 1, -1], 10 / 16)])
def test_few_changes_get_an_exact_p(changes, p):
    assert sign_flip_p(changes) == p


def test_many_changes_get_a_p_near_the_binomial_one_and_never_0():
    assert sign_flip_p([1] * 15 + [-1] * 5) == pytest.approx(0.0414, abs=0.005)
    assert 0 < sign_flip_p([1] * 60) < 0.001


def test_holm_raises_each_p_and_keeps_their_order():
    assert holm({"a": 0.01, "b": 0.04, "c": 0.03}) == pytest.approx({"a": 0.03, "b": 0.06, "c": 0.06})


@pytest.mark.parametrize(("questions", "finding"), [(3, "noise"), (12, "better")])
def test_a_clean_sweep_is_beyond_noise_only_with_enough_questions(questions, finding):
    recall = compare([trial("a")] * questions, [trial("a", hits="a:1")] * questions)["recall"]
    assert (recall.change, recall.better, recall.finding) == (1, questions, finding)


def test_more_wrong_abstentions_are_worse():
    comparison = compare([trial("a")] * 12, [trial("a", kind="abstained")] * 12)
    assert (comparison["wrongAbstention"].finding, comparison["recall"].finding) == ("worse", "same")
