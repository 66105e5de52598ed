"""A small file in each language, with all that it defines, calls and imports.

Where the language has functions, `total` calls `tax`, which a comment and often a string name as well.
"""

from typing import NamedTuple


class Sample(NamedTuple):
    text: str
    defines: str
    calls: str = ""
    imports: str = ""
    caller: str = "total"
    """What an answer names as the place that calls `tax`."""


_SCRIPT = """\
import { fmt } from "./money";
function tax(n) {}
// Adds tax(9).
function total() { return `${tax(1)} tax(9)`; }
"""

SAMPLES = {
    "a.swift": Sample(
        """\
import Money
func tax(_ n: Int) -> Int { n }
struct Cart: Priced {
    var items = 0
}
extension Cart {
    /// Adds tax(9).
    func total() -> String { let n = api.sum(1); return "\\(n + tax(1)) tax(9)" }
}
""",
        "function tax, struct Cart, field Cart.items, method Cart.total",
        "sum tax",
        "Money",
        "Cart.total",
    ),
    "a.dart": Sample(
        """\
import 'package:shop/money.dart' show fmt;
int tax(int n) => n;
class Cart extends Base {
  final items = [];
  Cart.empty();
  /// Adds tax(9).
  int total() {
    var n = api.sum('tax(9)');
    return tax(n);
  }
}
""",
        "function tax, class Cart, field Cart.items, constructor Cart.empty, method Cart.total",
        "sum tax",
        "fmt money",
        "Cart.total",
    ),
    "a.scala": Sample(
        """\
import shop.{Money, Rate}
case class Cart(id: Int) extends Base {
  def tax(n: Int) = n
  /** Adds tax(9). */
  def total(): Int = { val n = api.sum("tax(9)"); tax(n) }
}
""",
        "class Cart, field Cart.id, method Cart.tax, method Cart.total",
        "sum tax",
        "Money Rate",
        "Cart.total",
    ),
    "a.groovy": Sample(
        """\
import shop.Money
def tax(n) { n }
// Adds tax(9).
def total() {
  def n = api.sum('tax(9)')
  tax n
}
""",
        "function tax, function total",
        "sum tax",
        "Money",
    ),
    "a.clj": Sample(
        """\
(ns shop.cart (:require [shop.money :as m]))
(defn tax [n] n)
(defn tax-free? [n] (m/round-up n))
;; Adds tax(9).
(defn total [items]
  (tax (tax-free? "tax(9)")))
""",
        "function tax, function tax-free?, function total",
        "round-up tax tax-free?",
        "money",
    ),
    "a.ex": Sample(
        '''\
defmodule Shop.Cart do
  alias Shop.{Money, Rate}
  @spec tax(integer) :: integer
  defp tax(n) when n > 0, do: n
  @doc """
  Adds tax(9).
  """
  def total(items) do
    items |> Money.sum("tax(9)") |> tax
  end
end
''',
        "module Shop.Cart, function Shop.Cart.tax, function Shop.Cart.total",
        "sum tax",
        "Money Rate",
        "Shop.Cart.total",
    ),
    "a.erl": Sample(
        """\
-module(cart).
-export([total/1, tax/1]).
-include("money.hrl").
-spec tax(any) -> any.
tax(0) -> 0;
tax(N) -> N.
%% Adds tax(9).
total(Items) ->
    tax(lists:sum(Items, "tax(9)")).
""",
        "module cart, function tax, function total",
        "sum tax",
        "money",
    ),
    "a.hs": Sample(
        """\
import qualified Shop.Money as M
data Cart = Cart [Int]
tax :: Int -> Int
tax n' = n'
-- | Adds tax(9).
total items' = tax $ M.sum items' "tax(9)"
""",
        "type Cart, function tax, function total",
        "sum tax",
        "Money",
    ),
    "a.ml": Sample(
        """\
open Money
type 'a cart = { items : 'a list }
let tax n = n
(** Adds tax(9). *)
let total cart =
  let n = List.length cart "tax(9)" in
  n |> tax
""",
        "type cart, function tax, function total",
        "length tax",
        "Money",
    ),
    "a.lua": Sample(
        """\
local money = require("shop.money")
local function tax(n) return n end
function Cart:add(n) end
--[[ Adds tax(9). ]]
function M.total(items)
  local n = money.sum([[tax(9)]])
  return tax { n }
end
""",
        "function tax, method Cart.add, function total",
        "require sum tax",
        "money",
    ),
    "a.zig": Sample(
        """\
const money = @import("money.zig");
fn tax(n: u32) u32 { return n; }
pub const Cart = struct {
    items: u32,
    /// Adds tax(9).
    pub fn total(self: Cart) u32 { const n = money.sum("tax(9)"); return tax(n); }
};
""",
        "function tax, struct Cart, field Cart.items, method Cart.total",
        "sum tax",
        "money",
        "Cart.total",
    ),
    "a.R": Sample(
        """\
library(dplyr)
tax <- function(n) n
print.cart <- function(x) x
#' Adds tax(9).
total <- function(items) {
  n <- money::sum("tax(9)")
  tax(n)
}
""",
        "function tax, method print.cart, function total",
        "library sum tax",
        "dplyr",
    ),
    "a.jl": Sample(
        """\
using Money: fmt
struct Cart <: Priced
    items::Int
end
tax(n) = n'
"Adds tax(9)."
function total(cart::Cart)::Int
    tax.(Money.sum(cart))
end
""",
        "struct Cart, field Cart.items, function tax, function total",
        "sum tax",
        "Money fmt",
    ),
    "a.f90": Sample(
        """\
module cart
  use money, only: fmt
contains
  subroutine tax(n)
  end subroutine
  ! Adds tax(9).
  function total(items)
    call tax(sum('tax(9)'))
  end function
end module
""",
        "module cart, function cart.tax, function cart.total",
        "sum tax",
        "fmt money",
        "cart.total",
    ),
    "a.m": Sample(
        """\
#import "Money.h"
@implementation Cart
- (int)tax:(int)n rounded:(BOOL)up { return n; }
// Adds tax(9).
- (int)total {
  return [self tax:sum(@"tax(9)") rounded:YES];
}
@end
""",
        "class Cart, method Cart.tax, method Cart.total",
        "sum tax",
        "Money",
        "Cart.total",
    ),
    "a.pm": Sample(
        """\
package Shop::Cart;
use Shop::Money qw(fmt);
sub tax { return 1; }
# Adds tax(9).
sub total {
    my $n = $api->sum('tax(9)');
    return tax $n;
}
""",
        "module Shop.Cart, function tax, function total",
        "sum tax",
        "Money fmt",
    ),
    "a.ps1": Sample(
        """\
Import-Module Money
function tax($n) { $n }
<# Adds tax(9). #>
function total {
  $n = Get-Sum -From "C:\\tax(9)\\"
  tax $n
}
""",
        "function tax, function total",
        "Get-Sum Import-Module tax",
        "Money",
    ),
    "a.sol": Sample(
        """\
import "./Money.sol";
contract Cart is Base {
  uint items;
  function tax(uint n) internal {}
  /// Adds tax(9).
  function total() public onlyOwner { tax(api.sum("tax(9)")); }
}
""",
        "class Cart, field Cart.items, method Cart.tax, method Cart.total",
        "onlyOwner sum tax",
        "Money",
        "Cart.total",
    ),
    "a.sql": Sample(
        """\
CREATE TABLE shop.carts (id int PRIMARY KEY);
CREATE FUNCTION tax(n int) RETURNS int AS $$ SELECT n $$ LANGUAGE sql;
-- Adds tax(9).
CREATE FUNCTION total() RETURNS int AS $$
  SELECT tax(id), 'tax(9)' FROM carts
$$ LANGUAGE sql;
""",
        "table carts, key carts.id, function tax, function total",
        "tax",
    ),
    "a.nix": Sample(
        """\
let
  money = import ./money.nix;
  tax = n: n;
  # Adds tax(9).
  total = items: tax (money.sum "tax(9)");
in { shop.enable = true; }
""",
        "key money, function tax, function total, key shop.enable",
        "import sum tax",
        "money",
    ),
    "a.cmake": Sample(
        """\
include(Money)
function(tax n)
endfunction()
# Adds tax(9).
macro(total)
  tax("tax(9)")
endmacro()
add_library(shop a.c)
""",
        "function tax, function total, target shop",
        "add_library include tax",
        "Money",
    ),
    "a.scss": Sample(
        """\
@use "money";
$gap: 3px;
@mixin tax { top: 0; }
// Adds tax(9).
@mixin total {
  @include tax;
}
""",
        "variable $gap, function tax, function total",
        "tax",
        "money",
    ),
    "a.bzl": Sample(
        "def tax(n):\n    pass\n# Adds tax(9).\ndef total():\n    tax('tax(9)')\n",
        "function tax, function total",
        "tax",
    ),
    "a.graphql": Sample(
        """\
type Cart implements Node {
  items(first: Int): [Item!]
}
fragment tax on Cart { items }
# Adds tax(9).
query total {
  cart { ...tax }
}
""",
        "class Cart, field Cart.items, function tax, function total",
        "tax",
    ),
    "a.vue": Sample(
        f'<script setup lang="ts">\n{_SCRIPT}</script>\n'
        '<template><Price :n="round(1)">It\'s tax(9), é {{ fmt(1) }}</Price></template>\n',
        "function tax, function total",
        "Price fmt round tax",
        "fmt money",
    ),
    "a.svelte": Sample(
        f"<p>It's tax(9), é {{fmt({{ n: 1 }})}}</p>\n<script>\n{_SCRIPT}</script>\n"
        "<style>p { top: calc(1) }</style>",
        "function tax, function total",
        "fmt tax",
        "fmt money",
    ),
    "a.astro": Sample(
        f"---\n{_SCRIPT}---\n<!-- {{tax(9)}} --><h1>{{fmt(1)}}</h1>\n",
        "function tax, function total",
        "fmt tax",
        "fmt money",
    ),
    "templates/a.html": Sample(
        '<a onclick="fmt()">é</a><script type="text/x-template">tax(9)</script>\n'
        f"<SCRIPT>\n{_SCRIPT}</SCRIPT>",
        "function tax, function total",
        "fmt tax",
        "fmt money",
    ),
    "a.tf": Sample(
        """\
module "network" { source = "./vpc" }
resource "aws_s3_bucket" "invoices" {
  bucket = lower(var.name)
}
""",
        "block network, key network.source, resource aws_s3_bucket.invoices, "
        "key aws_s3_bucket.invoices.bucket",
        "lower",
        "vpc",
    ),
    "a.proto": Sample(
        """\
edition = "2023";
import "shop/money.proto";
message Order { Money price = 1; }
service Orders { rpc Cancel(Order) returns (Order); }
""",
        "struct Order, field Order.price, interface Orders, method Orders.Cancel",
        imports="money",
    ),
    "a.css": Sample(
        '@import "base.css";\n:root { --brand-color: red; }\n.menu .menu-item, #top, .link:hover {}\n',
        "key --brand-color, selector menu-item, selector top, selector link",
        imports="base",
    ),
    "Dockerfile.dev": Sample(
        "FROM node:22 AS build\nENV PORT=80\n", "target build, key PORT", imports="node"
    ),
    "Makefile": Sample(
        "include common.mk\nCC := gcc\n.PHONY: build-all\nbuild-all: lint a.o\n\t$(CC) a.o\n",
        "constant CC, target build-all",
        "lint",
        "common",
    ),
    "a.yml": Sample(
        'jobs:\n  "unit tests":\n    steps:\n      - run: make\n        env: {a.b: 1}\n',
        "key jobs, key jobs.unit tests, key jobs.unit tests.steps, key jobs.unit tests.steps.run, "
        "key jobs.unit tests.steps.env, key jobs.unit tests.steps.env.a.b",
    ),
    "a.toml": Sample(
        '[tool."ruff"]\nlint.select = ["E"]\n[[bin]]\nname = "a"\n',
        "key tool.ruff, key tool.ruff.lint.select, key bin, key bin.name",
    ),
    "a.json": Sample('// Loose.\n{"scripts": {"test:unit": "x",},}\n', "key scripts, key scripts.test:unit"),
}
