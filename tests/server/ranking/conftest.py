"""One small shop with code, notes, decision records and a history, for the tests that only read it."""

import pytest
from support.history import record
from support.workspace import Workspace

CODE = {
    "README.md": "# Shop\n\nA shop that takes orders and gives refunds.\n",
    "shop/checkout.py": (
        "from shop.money import Ledger, round_cents\n\n\n"
        "def check_out(cart):\n    price = price_cart(cart)\n    return charge_card(price)\n\n\n"
        "def price_cart(cart):\n    return round_cents(sum(cart))\n\n\n"
        "def charge_card(price):\n    Ledger().book_entry(price)\n    return enqueue_receipt(price)\n"
    ),
    "shop/money.py": (
        "class Book:\n    def settle(self):\n        pass\n\n\n"
        "class Ledger(Book):\n    def book_entry(self, amount):\n        self.last = amount\n\n\n"
        "def round_cents(amount):\n    return round(amount, 2)\n"
    ),
    "shop/bank.py": "class Bank:\n    def settle(self):\n        pass\n",
    "shop/latest.py": "def newest_order(orders):\n    return orders[-1]\n",
    "web/[id].tsx": "export function OrderPage() {\n  return <p>order</p>\n}\n",
    "tests/test_checkout.py": "def test_order():\n    assert check_out([1])\n",
    "prices.csv": "item,order price\nlamp,20\n",
}
NOTES = {
    "docs/adr/0001-redis.md": (
        "---\ntitle: Keep receipts in Redis\nstatus: accepted\ndate: 2021-02-01\n"
        "aliases: [The old queue]\n---\n"
        "`enqueue_receipt` pushes to Redis, because Redis is fast.\n"
    ),
    "docs/adr/0002-tables.md": (
        "---\ntitle: Use a table for jobs\nstatus: accepted\ndate: 2023-06-01\ntags: [jobs/mail]\n"
        'supersedes: "[[the old queue]]"\n---\n'
        "`enqueue_receipt` inserts a row, so that a crash loses no mail.\n"
    ),
    "docs/adr/0003-pigeons.md": (
        "---\ntitle: Send pigeons\nstatus: proposed\nsupersedes: ADR-2\ndate: 2023-07-01\n---\n"
        "They are cheap.\n"
    ),
    "docs/adr/0004-floats.md": "---\ntitle: Floats\nstatus: deprecated\ndate: 2020-01-01\n---\nThey drift.\n",
    "docs/my plans.md": (
        "---\ntags: [todo]\ndate: 2022-01-01\n---\n# Plans\n\nEach order gets a gift.\n\n"
        "See [[0001-redis|the queue]] and `round_cents`.\n\n`Bank.settle` runs at night.\n"
    ),
}
QUEUE = {"shop/queue.py": "def enqueue_receipt(price):\n    JOBS.insert(price)\n"}
ROUNDING = "Stop round_cents from drifting\n\nAuditors found a cent missing from each thousandth order."


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    root = tmp_path_factory.mktemp("shop")
    record(root, "Open the shop", CODE | NOTES, date="2020-05-01")
    for day in range(1, 5):
        record(root, f"Tidy round_cents and the amount, part {day}", date=f"2021-01-0{day}")
    record(root, ROUNDING, {"shop/money.py": CODE["shop/money.py"] + "\n"}, date="2022-03-01")
    record(root, "Add the queue of orders", QUEUE, date="2024-03-05")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IBID_HOME", str(tmp_path_factory.mktemp("home")))
        made = Workspace(root, {"embedder": "none"})
        made.engine.update()
    with made.engine:
        yield made
