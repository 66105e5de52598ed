"""Exact answers in every language, and in the scripts of components."""

from support.exact import places, said
from support.languages import SAMPLES


def test_who_calls_in_every_language(workspace):
    names = {path: f"levy{number}X" for number, path in enumerate(SAMPLES) if "tax" in SAMPLES[path].calls}
    ws = workspace({path: SAMPLES[path].text.replace("tax", name) for path, name in names.items()})
    answers = {path: said(ws, f"Who calls {name}?").partition(name)[2] for path, name in names.items()}
    assert answers == {path: f" is called in {SAMPLES[path].caller}." for path in names}


def test_callers_in_markup_count_and_its_text_does_not(workspace):
    use = 'import { formatPrice as price } from "./money";'
    script = f"<script>\n{use}\n</script>\n"
    ws = workspace(
        {
            "money.ts": "export function formatPrice(n) {}\n",
            "A.vue": f'{script}<p>It\'s the price (net)</p>\n<b :title="price(1)" />\n',
            "B.svelte": f'{script}<p title="{{price(1)}}">price (net)</p>\n<p>price(1)</p>\n',
            "c.astro": f"---\n{use}\n---\n{{items.map((n) => <li>{{price(n)}}</li>)}}\n",
            "d.html": '<button onclick="formatPrice(1)">formatPrice(2)</button>\n',
        }
    )
    assert places(ws, "Who calls formatPrice?") == ["A.vue:5", "B.svelte:4", "c.astro:4", "d.html:1"]


def test_a_call_through_a_module_means_that_module(workspace):
    ws = workspace(
        {
            "shop/money.lua": "function M.round_lua(n) end\n",
            "cart.lua": 'local m = require("shop.money")\nfunction total()\n  m.round_lua(1)\nend\n',
            "Shop/Money.hs": "roundHs n = n\n",
            "Cart.hs": "import qualified Shop.Money as M\ntotal n = M.roundHs n\n",
            "money.erl": "round_erl(N) -> N.\n",
            "cart.erl": "total(N) -> money:round_erl(N).\n",
            "money.ml": "let round_ml n = n\n",
            "cart.ml": "let total n = Money.round_ml n\n",
            "money.zig": "pub fn roundZig() void {}\n",
            "cart.zig": 'const m = @import("money.zig");\nfn total() void { m.roundZig(); }\n',
            "money.dart": "void roundDart() {}\n",
            "cart.dart": "import 'money.dart' as m;\nvoid total() { m.roundDart(); }\n",
            "money.clj": "(defn round-up [n] n)\n",
            "cart.clj": "(ns cart (:require [money :as m]))\n(defn total [n] (m/round-up n))\n",
            "money.ps1": "function Get-Price { 1 }\nfunction Get-Price-List { 1 }\n",
            "cart.ps1": "function total { Get-Price }\nfunction other { Get-Price-List }\n",
        }
    )
    names = "round_lua roundHs round_erl round_ml roundZig roundDart round-up Get-Price"
    answers = {name: said(ws, f"Who calls {name}?") for name in names.split()}
    assert answers == {name: f"{name} is called in total." for name in answers}


def test_a_key_is_found_by_its_path_and_gives_way_to_code(workspace):
    ws = workspace(
        {
            "app.yaml": "web:\n  max_size: 10\ndb:\n  max_size: 20\nbuild_all: true\nfetch_url: true\n",
            "app.py": "from web import fetch_url\n\ndef build_all():\n    fetch_url()\n",
        }
    )
    assert places(ws, "What is the value of db.max_size?") == ["app.yaml:4"]
    assert said(ws, "Who calls build_all?").startswith("No call of build_all was found")
    assert said(ws, "Who calls fetch_url?") == "fetch_url is called in build_all."
