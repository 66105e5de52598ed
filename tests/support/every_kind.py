"""A fixed folder with a file of every language and kind of document. It changes only by growing."""

from support import languages
from support.documents import SAMPLES

# Each is a head, a statement and a tail. A file holds it twice: once short, once too long for a chunk.
_C = ("#include <tax.h>\n/* Adds up. */\nint total(struct Cart *cart) {\n", "  add(cart, 1);\n", "}\n")
_TYPESCRIPT = (
    'import { tax } from "./tax";\ninterface Priced { price: Money }\n'
    "/** A cart. */\nexport class Cart extends Base implements Priced {\n  @memo()\n  total(): Money {\n",
    "    this.addItem(tax(1));\n",
    "  }\n}\n",
)
_TEXTS = {
    "cart.py": (
        '"""Carts."""\nfrom shop import tax\nLIMIT = 3\n\n\nclass Cart(Base):\n    """Holds items."""\n\n'
        '    @cached\n    def total(self) -> Money:\n        """Adds up."""\n',
        "        self.add_item(tax(1))\n",
        "\n",
    ),
    "cart.jsx": (
        'const tax = require("./tax.js");\n/** Adds up. */\nexport const total = (cart) => {\n',
        "  show(<Price of={tax(cart)} />);\n",
        "};\n",
    ),
    "cart.ts": _TYPESCRIPT,
    "cart.tsx": _TYPESCRIPT,
    "Cart.java": (
        "import shop.Tax;\n/** A cart. */\nclass Cart extends Base {\n  int count;\n  Money total() {\n",
        "    addItem(new Tax(1));\n",
        "  }\n}\n",
    ),
    "cart.go": (
        'package shop\nimport "shop/tax/v2"\n// Cart holds.\ntype Cart struct{ n int }\n'
        "func (c *Cart) Total() Money {\n",
        "\tc.AddItem(tax.Rate(1))\n",
        "}\n",
    ),
    "cart.rs": (
        "use shop::tax;\n/// Holds items.\nstruct Cart { n: u8 }\nimpl Priced for Cart {\n  fn total() {\n",
        "    add_item(tax::rate(1));\n",
        "  }\n}\n",
    ),
    "cart.c": _C,
    "cart.h": (
        "namespace shop {\n// A cart.\nclass SHOP_API Cart : public Base { int n; };\nint Cart::total() {\n",
        "  addItem(std::max(n, 1));\n",
        "}\n}\n",
    ),
    "Cart.cs": (
        "using Shop.Tax;\n/// <summary>A cart.</summary>\nclass Cart : Base {\n  Money Total() {\n",
        "    AddItem(new Tax(1));\n",
        "  }\n}\n",
    ),
    "cart.rb": (
        'require "tax"\n# A cart.\nclass Cart < Base\n  def total\n',
        "    add_item(tax(1))\n",
        "  end\nend\n",
    ),
    "cart.php": (
        "<?php\nuse Shop\\Tax;\n/** A cart. */\nclass Cart extends Base {\n  function total(): Money {\n",
        "    $this->addItem(new Tax(1));\n",
        "  }\n}\n?>\n",
    ),
    "Cart.kt": (
        "import shop.Tax\n/** A cart. */\nclass Cart : Base() {\n  fun total(): Money {\n",
        "    addItem(Tax(1))\n",
        "  }\n}\n",
    ),
    "deploy": ("#!/bin/sh\nLIMIT=3\n# Ships it.\ndeploy() {\n", '  upload "$LIMIT" files\n', "}\n"),
    "docs/adr/2024-03-05-carts.md": (
        "---\ntitle: Carts\naliases: [Baskets]\ntags: [shop]\nstatus: accepted\n---\n# Carts\n\n"
        "Supersedes [the first](0001-bags.md); see [[Tax]] #money\n\n```sh\n# code\n```\n\n"
        "## Prices\n\n| Item | Price |\n|---|---|\n",
        "| green apples | 3 |\n",
        "\n",
    ),
    "guide.mdx": ("<Tabs>\n    ## Install\n\n", "    Run the installer.\n\n", "</Tabs>\n"),
    "templates/cart.html": ("<ul>\n", "  <li>{{ item.name }}</li>\n", "</ul>\n"),
    "prices.csv": ("item;price\n", "green apples;3\n", ""),
    "prices.tsv": ("item\tprice\n", "green apples\t3\n", ""),
    "shop.yaml": ("shop:\n", "  - maxRetryCount: 3\n", ""),
    "words.txt": ("Résumé, Straße, корзины, 购物车, HTTPServers\r\n", "running and refunded ", "\r\n\r\n"),
}
_SAMPLES = (
    *("chromium.pdf", "libreoffice.pdf", "scripts-libreoffice.pdf", "libreoffice.docx", "pandoc.docx"),
    *("pandoc.adoc", "pandoc.html", "pandoc.ipynb", "pandoc.rst"),
)

EVERY_KIND = {
    **{path: head + one + tail + head + one * 120 + tail for path, (head, one, tail) in _TEXTS.items()},
    **{f"languages/{path}": sample.text for path, sample in languages.SAMPLES.items()},
    **{name: (SAMPLES / name).read_bytes() for name in _SAMPLES},
    "wide.txt": "Caf\xe9 prices\n".encode("utf-16"),
    "western.txt": "Le caf\xe9 est ferm\xe9 pendant l'\xe9t\xe9, d\xe9sol\xe9.\n".encode("cp1252"),
    "bundle.js": "function a(b){return b(1);};" * 200,
    "backup.txt": "-----BEGIN PRIVATE KEY-----\n" + "A" * 64,
}
