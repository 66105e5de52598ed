"""Overviews and tours."""

import os

import pytest

from ibid_server.engine import note_text
from ibid_server.errors import UsageError
from ibid_server.mcp import results
from ibid_server.notes.files import NoteFile

SHOP = {
    "README.md": "# Shop\n\n![CI](ci.svg)\n\nShop sells [tea](t.md) by post. It is small. Really.\n",
    "pyproject.toml": '[project.scripts]\nshop = "shop.web:serve"\n\n[tool.pytest.ini_options]\nx = 1\n',
    "docs/stock.md": "---\ntitle: Stock\n---\n# Stock\n\nThe stock is counted every night.\n",
    "src/shop/__init__.py": "from shop.web import serve\n",
    "src/shop/json.py": "def encode(value):\n    return str(value)\n",
    "src/shop/stock.py": "def reserve_items(order):\n    order.reserved = True\n",
    "src/shop/billing/__init__.py": '# Copyright 2020 Ada.\n"""Takes the money. Then more."""\n',
    "src/shop/billing/cards.py": '''\
class Card:
    """A way to pay."""


def charge_card(order):
    """Charges the order's total."""
    return Card().pay(order.total)
''',
    "src/shop/web.py": """\
import json
from shop.billing.cards import charge_card
from .stock import reserve_items


def serve(order):
    handle_order(json.loads(order))


def handle_order(order):
    reserve_items(order)
    charge_card(order)
""",
    "tests/test_web.py": "def test_serve():\n    pass\n",
}


def lines(answer):
    """Each line without its markup, with the first place that it cites."""
    places = {one.id: one.label for one in answer.citations}
    return {
        claim.text.split("\n")[0].replace("*", "").replace("`", ""): places.get([*claim.citations, 0][0])
        for claim in answer.claims
    }


def test_overview_cites_each_line(workspace):
    answer = workspace(SHOP).ask("What does this project do?")
    assert lines(answer).items() >= {
        ("Shop sells tea by post. It is small.", "README.md:5"),
        ("- The command shop runs shop.web:serve.", "pyproject.toml:2"),
        ("- src/shop/billing/: Takes the money.", "src/shop/billing/__init__.py:2"),
        ("- src/shop/stock.py: The stock is counted every night.", "docs/stock.md:6"),
        ("- src/shop/json.py defines encode.", "src/shop/json.py:1"),
        ("- Card: A way to pay.", "src/shop/billing/cards.py:1"),
        ("- pytest", "pyproject.toml:4"),
    }
    assert (answer.kind, answer.notices) == ("quoted", [])
    assert sorted(answer.diagram.uses["web.py"]) == ["billing/", "stock.py"]
    assert "- `pytest` (pyproject.toml:4)\n" in results.overview(answer)["text"]


@pytest.mark.parametrize(
    ("question", "guide"),
    [
        ("Where do I start?", "overview"),
        ("how is this repo organised", "overview"),
        ("Walk me through the codebase", "overview"),
        ("Give me an overview of billing", "overview"),
        ("Give me an overview of refunds", None),
        ("Where do I start the server?", None),
        ("Walk me through an order", "tour"),
        ("Walk me through the nightly count", None),
    ],
)
def test_wordings(workspace, question, guide):
    assert workspace(SHOP).ask(question, generate=False).guide == guide


def test_overview_of_a_folder(workspace):
    ws = workspace({**SHOP, "my docs/a.md": "Tea is picked in the spring.\n"})
    answer = ws.ask(ws.engine.overview_question("../billing", ws.root / "src/shop/billing").text)
    assert {one.path for one in answer.citations} == {
        f"src/shop/billing/{n}.py" for n in ("__init__", "cards")
    }
    assert "Tea is picked" in ws.ask(ws.engine.overview_question("my docs").text).text
    assert "this project" in ws.engine.overview_question(".").text
    for path in ("nowhere", "README.md", ".."):
        with pytest.raises(UsageError, match="is no folder with indexed files"):
            ws.engine.overview_question(path)


def test_files_of_one_go_package_use_each_other(workspace):
    ws = workspace(
        {
            "go.mod": "module example.com/web\n",
            "router.go": 'package web\n\nimport "example.com/web/render"\n\n'
            "func Route() { NewTree(); render.Page() }\n",
            "tree.go": "package web\n\nfunc NewTree() {}\n",
            "render/page.go": "// Package render writes pages.\npackage render\n\nfunc Page() {}\n",
        }
    )
    answer = ws.ask("Where do I start?")
    assert {user: sorted(used) for user, used in answer.diagram.uses.items()} == {
        "router.go": ["render/", "tree.go"]
    }
    assert lines(answer)["- go test ./..."] == "go.mod:1"


def test_a_models_sentence_is_unverified(workspace, scripted_ollama):
    scripted_ollama.reply("Turns values\ninto text.")
    ws = workspace(
        {"json.py": SHOP["src/shop/json.py"]}, ollama_host=scripted_ollama.host, model_context=True
    )
    ws.engine.update(all_vectors=True)
    [claim] = [one for one in ws.ask("Where do I start?").claims if "Turns values into text." in one.text]
    assert claim.verdict == "unverified"


def test_overview_of_notes(workspace):
    ws = workspace(
        {
            "tea.md": "# Tea\n\nAll that I know about tea.\n",
            "trips/japan.md": "---\ndate: 2024-05-03\n---\nWe drank [[tea]] in Uji for a week. #travel\n",
            "trips/india.md": "---\ndate: 2023-01-09\n---\nMore [[tea]], this time in Assam. #travel\n",
        }
    )
    os.utime(ws.root / "tea.md", (10**9, 10**9))
    ws.engine.update()
    said = list(lines(ws.ask("Where do I start?")))
    assert "- trips/ has 2 notes: india.md and japan.md." in said
    assert "- Tags: travel (2)." in said
    assert said[said.index("## Hubs") + 1] == "- tea.md (linked from 2 notes): All that I know about tea."
    assert said[said.index("## Changed lately") + 1].startswith("- trips/japan.md (2024-05-03): We drank tea")


def test_a_topic_has_the_sentence_of_its_own_front_page(workspace):
    front = "# Trips\n\nShall we go far? These are the journeys that we made for tea. More follow.\n"
    ws = workspace({"trips/index.md": front, "trips/japan.md": "Uji.\n", "tea/green.md": "Sencha.\n"})
    said = "- trips/: Shall we go far? These are the journeys that we made for tea. It has 2 notes: "
    assert lines(ws.ask("Where do I start?"))[said + "index.md and japan.md."] == "trips/index.md:3"


def test_tour_follows_the_calls(workspace):
    assert list(lines(workspace(SHOP).ask("Walk me through `serve`")).items())[:4] == [
        ("Stop 1. serve calls handle_order.", "src/shop/web.py:6-7"),
        ("Stop 2. handle_order calls reserve_items and charge_card.", "src/shop/web.py:10-12"),
        ("Stop 3. reserve_items is called by handle_order.", "src/shop/stock.py:1-2"),
        ("Stop 4. charge_card: Charges the order's total.", "src/shop/billing/cards.py:5-7"),
    ]


SERVER = """\
package web

func Serve(raw string) { handleRequest(raw) }

func handleRequest(raw string) {
	debugRequest(raw)
	if raw != "" {
		if len(raw) > 99 {
			if raw[0] == '/' {
				trimSlashes(raw)
			}
		}
	}
	matchRequest(raw)
	answerRequest(raw)
}

func handleStaticRequest(raw string) { matchRequest(raw); answerRequest(raw); trimSlashes(raw) }

func debugRequest(raw string) {}

func trimSlashes(raw string) {}

func matchRequest(raw string) {}

func answerRequest(raw string) {}

func addRoute(path string) { insertChild(path) }

// insertChild grows the tree.
func insertChild(path string) {}
"""


def test_tour_enters_where_the_flow_does_and_passes_variants_logging_and_side_roads(workspace):
    answer = workspace({"web.go": SERVER}).ask("Walk me through a request")
    stops = [node.name for node in answer.diagram.nodes]
    assert stops == ["Serve", "handleRequest", "matchRequest", "answerRequest"]


def test_a_stop_in_a_long_function_shows_the_most_of_its_calls(workspace):
    steps = "".join(f"def {name}(): ...\n" for name in ("wash", "cut", "cook"))
    body = "    wash()\n" + "    x = 1\n" * 12 + "    cut()\n    cook()\n" + "    x = 2\n" * 9
    answer = workspace({"meal.py": f"def dine():\n{body}{steps}"}).ask("Walk me through `dine`")
    assert lines(answer)["Stop 1. dine calls wash, cut and cook."] == "meal.py:13-20"


def test_tour_begins_at_no_hook_that_many_types_define(workspace):
    hook = "class Layer{}:\n    def process_parcel(self):\n        weigh()\n\n\ndef weigh(): ...\n"
    files = {f"layer{number}.py": hook.format(number) for number in range(5)}
    ws = workspace({**files, "post.py": "def route_parcel():\n    stamp()\n\n\ndef stamp(): ...\n"})
    assert ws.ask("Walk me through a parcel").diagram.nodes[0].name == "route_parcel"


def test_tour_finds_its_start_by_a_synonym(workspace):
    said = lines(workspace({"web.go": SERVER}).ask("Walk me through how a route is registered"))
    assert list(said)[:2] == ["Stop 1. addRoute calls insertChild.", "Stop 2. insertChild grows the tree."]


@pytest.mark.parametrize("question", ["Walk me through `serve`", "Where do I start?"])
def test_saved_guide_goes_stale_where_its_code_changes(workspace, question):
    ws = workspace(SHOP)
    file = ws.root / "guide.md"
    ws.write("guide.md", note_text(question, ws.ask(question), file))
    checked = ws.engine.check_note(NoteFile.read(str(file)), file)
    assert (checked.stale, checked.doubts) == ([], [])
    ws.write("src/shop/stock.py", "def reserve_items(order):\n    order.reserved = False\n")
    ws.write("docs/stock.md", ws.read("docs/stock.md").replace("night", "week"))
    [stale] = ws.engine.check_note(NoteFile.read(str(file)), file).stale
    assert (stale.state, stale.message.startswith("Stop 3, ")) == ("changed", "Walk" in question)
    assert stale.path in ("src/shop/stock.py", "docs/stock.md")


def test_a_short_answer_is_given_when_one_is_asked_for(workspace):
    ws = workspace({"README.md": "# Shop\n\nShop sells teapots by post.\n", "pay.py": "def pay(): ...\n"})
    answer = ws.ask("In short, what does this project do?", generate=False)
    assert answer.text.strip() == "Shop sells teapots by post."
