"""Who calls, raises, reads, writes, extends or overrides something."""

import pytest
from support import worlds
from support.exact import places, said

ROWS = {
    "PYTHON": {
        "Who calls refund?": "refund is called in charge, aliased, passed_on and by_module; it is passed or "
        "named in by_name. Left out: 2 lines where the name seems to mean something else. Tests, examples "
        "and data have 1 more.",
        "Which tests call refund?": "refund is called in test_it.",
        "Who calls describe?": "describe is called in refund. Left out: 1 line",
        "Who calls save?": "Card.save is called in Gold.save, charge and typed. Ledger.save is called in "
        "typed. save may be called, going by the name alone, in untyped. None is known to mean Gold.save.",
        "Who calls charge?": "No call of charge was found",
        "Who raises PayError?": "PayError is raised in refund.",
        "Who writes counter?": "counter is written in shop/pay.py and refund.",
        "Who reads `counter`?": "counter is read in refund.",
        "Who sets `balance`?": "balance is written in Card.__init__ and Card.save.",
        "What extends Card?": "Card is extended by Gold and Black.",
        "What directly extends Card?": "Card is extended by Gold.",
        "What overrides Card.save?": "Card.save is overridden in Gold.",
    },
    "SCRIPTS": {
        "Who calls formatPrice?": "formatPrice is called in src/Basket.svelte, src/Offer.vue, total, bill "
        "and Box.area. Left out: 1 line",
        "Who calls roundUp?": "roundUp is called in bill.",
        "Who implements Shape?": "Shape is implemented by Box.",
        "Who throws RangeError?": "RangeError is raised in formatPrice.",
    },
    "GO": {
        "Who calls Join?": "Join is called in aliased.",
        "Who calls text.Join?": "Join is called in aliased.",
        "Who calls strings.Join?": "strings.Join is called in standard.",
        "Who calls Flush?": "File.Flush is called in aliased.",
        "Who sets Size?": "File.Size is written in aliased.",
        "What implements Sink?": "Sink is implemented by File.",
    },
    "RUST": {
        "Who calls parse_all?": "parse_all is called in Pen.draw and run.",
        "Who calls draw?": "Pen.draw is called in run.",
        "Who implements Draw?": "Draw is implemented by Pen.",
        "Who implements `draw`?": "Draw.draw is implemented in Pen.",
    },
    "RUBY": {
        "Who calls total_price?": "Cart.total_price is called in Cart.show.",
        "Who calls `empty?`?": "Cart.empty? is called in Cart.total_price.",
        "Who raises EmptyCart?": "EmptyCart is raised in Cart.total_price.",
        "Who overrides total_price?": "Cart.total_price is overridden in Gift.",
    },
    "JAVA": {
        "Who calls store?": "Disk.store is called in App.run. App.store is called in App.own.",
        "Who calls Repo.store?": "Repo.store may be called through a base or an override in App.run.",
        "Who implements Repo?": "Repo is implemented by Disk.",
        "Who writes `used`?": "Disk.used is written in Disk.store.",
    },
    "PHP": {"Who calls sendMail?": "Mailer.sendMail is called in Mailer.sendAll and notify."},
    "C": {"Who calls buf_grow?": "buf_grow is called in main."},
}


@pytest.mark.parametrize("world", ROWS)
def test_relations(workspace, world):
    ws = workspace(getattr(worlds, world))
    assert {ask: said(ws, ask)[: len(start)] for ask, start in ROWS[world].items()} == ROWS[world]


def test_each_call_is_cited_by_its_line_and_none_in_a_comment(workspace):
    found = places(workspace(worlds.SCRIPTS), "Who calls formatPrice?")
    assert found[:3] == ["src/Basket.svelte:5", "src/Offer.vue:2", "src/Offer.vue:3"]


def test_namesakes_in_two_folders_are_told_apart(workspace):
    ws = workspace(
        {
            "a/text.js": "export function trimAll() {}\nexport class Base {}\n",
            "b/text.js": "export function trimAll() {}\nexport class Base {}\n",
            "a/one.js": "import { trimAll, Base } from '../b/text.js';\n"
            "function first() {\n  trimAll();\n}\nclass Leaf extends Base {}\n",
        }
    )
    assert said(ws, "Who calls trimAll?") == (
        "trimAll of b/text.js is called in first. None is known to mean trimAll of a/text.js."
    )
    assert said(ws, "What extends Base?") == "Base of b/text.js is extended by Leaf."


def test_a_key_counts_though_only_a_test_defines_its_name(workspace):
    ws = workspace(
        {"app.py": "def sign(config):\n    return config['SECRET_KEY']\n", "test_app.py": "SECRET_KEY = 1\n"}
    )
    assert said(ws, "Where is SECRET_KEY read?") == "SECRET_KEY is read in sign."


def test_hover_counts_no_call_of_a_standard_package_or_a_variable(workspace):
    ws = workspace(worlds.GO)
    ws.engine.update()
    card = ws.describe("text/text.go", "func Jo|in(parts []string) string {")
    assert [(one.path, one.start_line) for one in card.callers] == [("main.go", 13)]


def test_a_name_that_is_everywhere_says_where_reading_stopped(workspace):
    ws = workspace({"a.py": "def do_it():\n    pass\n" + "do_it()\n" * 1100})
    assert "Only the first 1,000 places that name it were read." in said(ws, "Who calls do_it?")


def test_bases_inside_a_module_and_in_a_circle(workspace):
    ws = workspace(
        {
            "a.rb": "module Shop\n  class Base\n    def tidy_up\n    end\n  end\n"
            "  class Leaf < Base\n    def run\n      tidy_up\n    end\n  end\nend\n",
            "b.py": "class Hen(Egg):\n    def lay(self):\n        self.hatch()\n"
            "class Egg(Hen):\n    def hatch(self):\n        pass\n",
        }
    )
    assert said(ws, "Who calls tidy_up?") == "Shop.Base.tidy_up is called in Shop.Leaf.run."
    assert said(ws, "Who calls hatch?") == "Egg.hatch is called in Hen.lay."
