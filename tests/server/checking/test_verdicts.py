import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.disk import write

from ibid_server.checking.checker import Checker, check_text
from ibid_server.corpus.passage import Passage
from ibid_server.engine import Engine
from ibid_server.query.parsing import parse_query
from ibid_server.ranking.rank import rank

SHOP = {
    "config.py": 'retry_limit = 5\ntimeout_ms = 3000\nDEFAULT_CURRENCY = "euro"\n',
    "pay.py": '''class Payment:
    """Stores the card number in a signed token."""

    def capture(self):
        return self.amount


class CardPayment(Payment):
    pass


def refund(order, notify=False):
    """Give the order's total back. Vouchers are not refunded."""
    if not order.paid:
        raise UnpaidError(order)
    check_stock(order)
    send_receipt(order)
    return order.total


def check_stock(order):
    """Count the teapots on the shelf before the shop opens."""
    shelf.count(order)


def send_receipt(order):
    """Mail the receipt to the customer."""
    smtp.send(order.customer)
''',
    "docs/damage.md": "A coupon is turned into a credit.\n\nIf it is chipped, the teapot is replaced.\n",
    "docs/returns.md": "# Returns\n\nA customer can return a teapot within 30 days.\n",
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """One index for all the tests, since none changes it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IBID_HOME", str(tmp_path_factory.mktemp("home")))
        with Engine([write(tmp_path_factory.mktemp("shop"), SHOP)], flags={"embedder": "none"}) as engine:
            return engine.workspace.view()


def place(shop, path):
    return shop.corpus.snapshot.files[0].root, path


def judge(shop, text):
    [claim] = check_text(shop, text).claims
    return claim


def cited(shop, text):
    return [citation.label for citation in check_text(shop, text).citations]


def test_what_the_lines_say_is_supported(shop):
    claims = [
        "`refund` returns the order's total.",
        "If the order is not paid, `refund` raises `UnpaidError`.",
        "`refund` calls `check_stock` before `send_receipt`.",
        "`send_receipt` is called by `refund`.",
        "`CardPayment` inherits from `Payment`.",
        "`retry_limit` is 5.",
        "The `notify` parameter of `refund` defaults to `False`.",
        "Vouchers are not refunded.",
        "`refund` is defined in `pay.py`.",
        "Customers can return teapots within 30 days.",
    ]
    assert [text for text in claims if judge(shop, text).verdict != "supported"] == []


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("`send_receipt` returns the order's total.", '"returns"'),
        ("`send_receipt` calls `refund`.", "comes closest"),
        ("If the order is paid, `refund` raises `UnpaidError`.", "the opposite of"),
        ("`refund` returns `UnpaidError`.", "raises an error there"),
        ("`refund` does not give the order's total back.", "does not say the same"),
        ("Vouchers are refunded.", "does not say the same"),
        ("`check_stock` counts the teapots after the shop opens.", "does not say the same"),
        ("`Payment` stores the card number in a hashed token.", "hashed"),
        ("`send_receipt` mails the receipt to the customer to satisfy tax auditors.", '"tax"'),
        ("A customer can return a teapot within 14 days.", "`14`"),
        ("A customer can return a teapot within 30 hours.", "hours"),
        ("`refund` calls `check_stock` in `pay.py:900`.", "no line 900"),
        ("Giraffes browse acacia trees.", "Nothing in the workspace"),
    ],
)
def test_the_right_words_in_the_wrong_relation_are_unverified(shop, text, reason):
    claim = judge(shop, text)
    assert claim.verdict == "unverified" and reason in claim.reason


@pytest.mark.parametrize(
    ("text", "reason", "lines"),
    [
        ("`retry_limit` is 3.", "`retry_limit` is 5 at config.py:1, not 3.", "config.py:1"),
        ('`DEFAULT_CURRENCY` defaults to "dollar".', 'is "euro"', "config.py:3"),
        ("The `notify` parameter of `refund` defaults to `True`.", "`notify` is False", "pay.py:12"),
        ("`refund` never calls `send_receipt`.", "calls `send_receipt` at pay.py:17", "pay.py:17"),
        ("`Payment` is a subclass of `CardPayment`.", "does not extend", "pay.py:1"),
        ("`refund` is defined in `config.py`.", "not in config.py", "pay.py:12"),
        ("`Payment.load_cache` fills the cache.", "no `load_cache` in this workspace", "pay.py:1"),
        ("`send_receipts_to` mails the receipt.", "Closest: `send_receipt`", "pay.py:26"),
    ],
)
def test_a_contradiction_cites_the_lines_that_rule_the_claim_out(shop, text, reason, lines):
    claim = judge(shop, text)
    assert claim.verdict == "contradicted" and reason in claim.reason
    assert cited(shop, text) == [lines]


def test_what_may_be_about_something_else_is_never_contradicted(shop):
    claims = [
        "`json.load_all` parses the file.",
        "`read_csv` returns a table.",
        "Run `git rebase --onto main` first.",
        "The `Payment-Plus` plugin adds vouchers.",
        "Set `retry_limit` to 3 on a slow network.",
        "If `retry_limit` is 0, nothing is retried.",
        "In the old release, `retry_limit` was 3.",
        "`timeout_ms` is 3 seconds.",
        "There is no `Payment.load_cache`.",
        "A refund took 41 ms on two cores.",
        "```sh\npip install teapot --no-deps\n```",
    ]
    assert [text for text in claims if judge(shop, text).verdict != "unverified"] == []


def test_a_changelog_is_not_contradicted_by_later_code(shop):
    checked = check_text(shop, "`retry_limit` is 3.", exclude=place(shop, "CHANGELOG.md"))
    assert checked.claims[0].verdict == "unverified"


def test_a_file_is_no_evidence_for_itself(shop):
    text = "A customer can return a teapot within 30 days."
    checked = check_text(shop, text, exclude=place(shop, "docs/returns.md"))
    assert checked.claims[0].verdict == "unverified"
    assert "docs/returns.md" not in [citation.path for citation in checked.citations]


def test_a_pronoun_means_the_earlier_subject(shop):
    claims = check_text(shop, "`send_receipt` mails the receipt. It returns the order's total.").claims
    assert [claim.verdict for claim in claims] == ["supported", "unverified"]


@pytest.mark.parametrize(
    "text",
    [
        "`send_receipt` mails the receipt to the customer securely.",
        "A credit is turned into a coupon.",
        "The teapot is replaced.",
        "`check_stock` takes a shelf.",
    ],
)
def test_pasted_text_and_a_model_s_are_held_to_one_standard(shop, text):
    given_lines = [Passage.of_row(shop.corpus, hit.row) for hit in rank(shop, parse_query(text), 1).hits]
    assert Checker(shop, "", given_lines).claim(text).verdict == judge(shop, text).verdict == "unverified"


@pytest.mark.parametrize(
    ("text", "grounds"),
    [
        ("`retry_limit` is 5.", "program"),
        ("`retry_limit` is 3.", "program"),
        ("Customers can return teapots within 30 days.", "quotation"),
        ("```\nshelf.count(order)\n```", "quotation"),
        ("Customers can return saucers within 30 days.", None),
    ],
)
def test_a_verdict_names_its_grounds(shop, text, grounds):
    assert judge(shop, text).grounds == grounds


def test_an_unverified_claim_cites_the_few_lines_that_bear_on_it(shop):
    assert cited(shop, "If the order is paid, `refund` raises `UnpaidError`.") == ["pay.py:14-15"]


@pytest.mark.parametrize("text", ["From pay.py, refund:", "OK.", "`refund`", "The refund", "Sure!"])
def test_a_lead_in_or_a_fragment_is_no_claim(shop, text):
    assert judge(shop, text).verdict == "none"


def test_a_sentence_without_an_end_is_not_read(shop):
    assert "too long" in judge(shop, "refund " * 5000).reason


def test_a_code_block_is_supported_white_space_and_elisions_aside(shop):
    block = "```python\ndef refund(order,  notify = False):\n  ...\n  return order.total\n```"
    assert (judge(shop, block).verdict, cited(shop, block)) == ("supported", ["pay.py:12-18"])


@pytest.mark.parametrize(
    "code", ["send_receipt(order)\ncheck_stock(order)", "timeout_ms = 30", "limit = 5", "return order.price"]
)
def test_a_code_block_that_differs_is_unverified(shop, code):
    assert judge(shop, f"```\n{code}\n```").verdict == "unverified"


def test_markup_makes_no_claims(shop):
    text = (
        "---\nlimit: 3\n---\n# `retry_limit` is 3\n\n<!-- `retry_limit` is 3. -->\n\n"
        '`retry_limit` is 5 [config.py:9](config.py#L9 "load_cache 7").\n\n| Name | Value |\n|---|---|\n'
    )
    verdicts = [claim.verdict for claim in check_text(shop, text).claims]
    assert verdicts == ["none", "none", "none", "supported", "none"]


WORDS = [
    "`refund`",
    "refund()",
    "`Payment`",
    "`Payment.capture`",
    "`retry_limit`",
    "it",
    "is",
    "not",
    "if",
    "when",
    "returns",
    "raises",
    "calls",
    "takes",
    "extends",
    "before",
    "by",
    "the",
    "and",
    ",",
    ".",
    "5",
    "0x",
    '"euro"',
    "``",
    "`.`",
    "`_`",
    "_",
    "pay.py",
    "method",
    "two",
    "(",
    ")",
    "\n",
    "```",
    "...",
    "é",
    "茶",
]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join))
def test_any_text_gets_claims_that_cite_exact_lines(shop, text):
    checked = check_text(shop, text)
    assert "".join(claim.text for claim in checked.claims) == text
    assert all(claim.citations for claim in checked.claims if claim.verdict in ("supported", "contradicted"))
    for citation in checked.citations:
        lines = SHOP[citation.path].split("\n")[citation.start_line - 1 : citation.end_line]
        assert citation.quote == "\n".join(lines)


@pytest.mark.parametrize(
    ("line", "claim", "verdict"),
    [
        ("assert cookie.expires.day == expected.day", "Cookies expire after a day.", "unverified"),
        ("cookie.expires = timedelta(days=31)", "Cookies expire after one day by default.", "unverified"),
        ("cookie.expires = timedelta(days=1)", "Cookies expire after a week.", "unverified"),
        ("# Cookies expire after one day.", "Cookies expire after a day.", "supported"),
        ("# Cookies expire in the second request.", "Cookies expire in a second request.", "supported"),
    ],
)
def test_an_article_before_a_period_counts_as_one(workspace, line, claim, verdict):
    assert workspace({"cookies.py": line + "\n"}).engine.check(claim).claims[0].verdict == verdict
