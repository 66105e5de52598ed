"""Each true sentence has a false twin that uses the same words."""

import pytest
from support.disk import write

from ibid_server.engine import Engine

FILES = {
    "post.py": """MOST_PARCELS = 63
SACK_GRAMS = 10 * 1024
BERTHS = {"rail": 80, "sea": 443}
CARRIERS = ("rail", "road", "air", "sea")


class Van:
    pass


class Truck(Van):
    pass


def dispatch(basket, strict=False, patience=30):
    if len(basket.parcels) > MOST_PARCELS:
        raise OverloadError(basket)
    weigh_basket(basket)
    if strict:
        audit_basket(basket)
    else:
        wave_through(basket)
    if basket.abroad and basket.fragile:
        insure_basket(basket)
    move_sack(depot, harbour)
    basket.owner = basket.sender
    return print_label(basket)
""",
    "rates.js": """function rateOf(parcel) {
  if (!parcel.express) {
    return SLOW_RATE;
  }
  const floor = parcel.bounds[0];
  const ceiling = parcel.bounds[1];
  return parcel.heavy ? FREIGHT_RATE : LETTER_RATE;
}
""",
    "gate.go": """package gate

func admitVisitor(visitor Visitor) int {
\tdefer closeGate()
\tringBell()
\tif visitor.Badge == nil {
\t\treturn 403
\t}
\treturn 200
}
""",
}
TWINS = [
    ("`MOST_PARCELS` is {}.", "63", "64", "contradicted"),
    ("`dispatch` defaults `patience` to {}.", "30", "45", "contradicted"),
    ("`CARRIERS` holds 'rail', 'road', 'air' and '{}'.", "sea", "canal", "contradicted"),
    ("`dispatch` calls `weigh_basket` {} `print_label`.", "before", "after", "contradicted"),
    ("`dispatch` calls `audit_basket` when `strict` is {}.", "true", "false", "contradicted"),
    ("`dispatch` calls `wave_through` {} `strict` is true.", "unless", "if", "contradicted"),
    ("`dispatch` {} calls `audit_basket`.", "also", "always", "unverified"),
    (
        "`dispatch` raises `{}` when the parcels exceed `MOST_PARCELS`.",
        "OverloadError",
        "KeyError",
        "contradicted",
    ),
    (
        "`dispatch` raises `OverloadError` when the parcels are {} `MOST_PARCELS`.",
        "above",
        "below",
        "unverified",
    ),
    ("`dispatch` calls `insure_basket` if the basket is abroad {} fragile.", "and", "or", "unverified"),
    ("`dispatch` sets {}.", "`owner` to `sender`", "`sender` to `owner`", "unverified"),
    ("{}.", "`Truck` extends `Van`", "`Van` extends `Truck`", "contradicted"),
    ("`rateOf` returns `SLOW_RATE` when the parcel is {}express.", "not ", "", "unverified"),
    ("`rateOf` returns `{}` if the parcel is heavy.", "FREIGHT_RATE", "LETTER_RATE", "unverified"),
    ("`rateOf` uses the {} of the bounds as the floor.", "first", "second", "unverified"),
    ("admitVisitor returns {} when the visitor has no badge.", "403", "200", "unverified"),
    ("admitVisitor returns {} when the visitor has no badge.", "403", "401", "contradicted"),
]


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IBID_HOME", str(tmp_path_factory.mktemp("home")))
        with Engine([write(tmp_path_factory.mktemp("post"), FILES)], flags={"embedder": "none"}) as engine:
            yield lambda text: engine.check(text).claims[0]


@pytest.mark.parametrize(("frame", "true", "false", "verdict"), TWINS)
def test_the_program_tells_a_sentence_from_its_twin(check, frame, true, false, verdict):
    shown = check(frame.format(true))
    assert (shown.verdict, shown.grounds) == ("supported", "program"), shown.reason
    assert check(frame.format(false)).verdict == verdict


def test_every_fact_of_a_sentence_has_to_hold_and_the_reason_names_the_one_that_does_not(check):
    claim = check("`dispatch` calls `weigh_basket`, and then emails the courier.")
    assert claim.verdict == "unverified" and "emails the courier" in claim.reason


def test_what_a_function_may_do_through_another_is_not_contradicted(check):
    assert check("`dispatch` raises `ValueError`.").verdict == "unverified"


@pytest.mark.parametrize(
    "text",
    [
        "`dispatch` calls `basket`.",
        "`dispatch` returns `basket`.",
        "`SACK_GRAMS` is 10.",
        "`MOST_PARCELS` is -63.",
        "`MOST_PARCELS` is more than 63.",
        '`BERTHS` maps "rail" to 443.',
        "`CARRIERS` holds exactly 'rail' and 'road'.",
        '`CARRIERS` is `("rail", "road")`.',
        "`Truck` is the base class of `Van`.",
        "`dispatch` moves `harbour` to `depot`.",
        "`dispatch` raises `OverloadError` for every `basket`.",
        "`dispatch` calls `weigh_basket`, and then it calls itself.",
        "admitVisitor calls closeGate before ringBell.",
    ],
)
def test_no_word_that_makes_a_sentence_false_is_passed_over(check, text):
    assert check(text).verdict != "supported"


@pytest.mark.parametrize(
    "text",
    [
        "`dispatch` skips `audit_basket` when `strict` is false.",
        "`dispatch` always calls `audit_basket` if `strict` is true.",
        "`dispatch` does not call `audit_basket` unconditionally.",
        "admitVisitor calls closeGate after ringBell.",
        "Set `MOST_PARCELS` to 5.",
        "For tests, `MOST_PARCELS` is set to 5.",
        "`Van.__dict__` holds its load.",
    ],
)
def test_what_may_well_be_true_is_not_contradicted(check, text):
    assert check(text).verdict != "contradicted"
