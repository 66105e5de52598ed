"""Small projects, one for each language, in which names are aliased, shadowed and defined twice."""

PYTHON = {
    "shop/__init__.py": "from .pay import refund as give_back\n",
    "shop/pay.py": """import enum

MAX_TRIES = 3  # the bank's limit
BASE_URL = "http://bank/#top"
TRIES = MAX_TRIES
counter = 0
RATES = {"eur": 1, "usd": 2}
LIMITS = {
    "day": 5,
    "week": 20,
}

class Color(enum.Enum):
    RED = 1
    GREEN = 2

class PayError(Exception):
    pass

class Card:
    holder: str
    limit: int = 500

    def __init__(self):
        self.balance = 0

    @property
    def save(self):
        self.balance += 1

class Gold(Card):
    def save(self):
        super().save()

class Black(Gold):
    pass

class Ledger:
    def save(self):
        return self.balance

def refund(order, reason="a, (b)", wait: dict[str, int] = None):
    global counter
    counter += 1
    if not order:
        raise PayError(describe(order))

def describe(order):
    return "refund(order)"  # refund(order)

def charge(order, wait=5):
    try:
        return f"{refund(order)}"
    except PayError:
        Card().save()
""",
    "shop/web.py": """import json
from shop import give_back
from shop.pay import Card, Ledger, refund as undo
from . import pay

def aliased(order):
    undo(order)

def passed_on(order):
    give_back(order)

def by_module(order):
    pay.refund(order)

def by_name(orders):
    return map(pay.refund, orders)

def shadowed(refund):
    refund()

def keyword():
    dict(refund=1, counter=2)

def local():
    counter = 7
    return counter

def typed(card: Card, thing):
    card.save()
    book = Ledger()
    book.save()

def untyped(thing):
    thing.save()
    return json.describe(thing)
""",
    "tests/test_pay.py": "from shop.pay import refund\n\ndef test_it():\n    refund(1)\n",
}
SCRIPTS = {
    "src/price.ts": """export const TAX_RATE = 0.2; // percent
export enum Size { Small, Large = 5 }
export interface Shape {
  sides: number;
  area(): number;
}
export class Box implements Shape {
  sides: number;
  depth: number = 4;
  area(): number {
    return formatPrice(1);
  }
}
export function formatPrice(cents: number, unit: string = "EUR") {
  throw new RangeError("no");
}
export default function roundUp(n) {
  return n;
}
""",
    "src/index.ts": "export { formatPrice as money } from './price';\n",
    "src/cart.js": """import up, { formatPrice as fmt } from './price';
import { money } from './index';
import { formatPrice } from 'other-package';
const quotes = /['"`]/;
function total(items) {
  return `sum ${fmt(items)}`;
}
function bill() {
  return up(money(2));
}
function foreign() {
  return formatPrice(3);
}
const options = {
  retries: 3,
  roundUp: false,
};
""",
    "src/Offer.vue": """<template>
  <p :title="formatPrice(1)">It's
    {{ formatPrice(2) }}</p>
</template>
<script setup>
import { formatPrice } from './price'
</script>
""",
    "src/Basket.svelte": """<script>
  import { formatPrice } from './price';
</script>
<!-- formatPrice(0) -->
<p>{formatPrice(3)}</p>
""",
}
GO = {
    "go.mod": "module example.com/app\n",
    "text/text.go": """package text

const MaxLen int = 80 // columns

type Level int

const (
	Debug Level = iota
	Info
)

type Sink interface {
	Flush() error
}

type File struct {
	Name, Mode string
	Size int
}

func (f *File) Flush() error { return nil }

func Join(parts []string) string {
	return ""
}
""",
    "main.go": """package main

import (
	"strings"
	tx "example.com/app/text"
)

func standard() {
	strings.Join(nil, "")
}

func aliased(f *tx.File) {
	tx.Join(nil)
	f.Flush()
	f.Size = 3
}

func shadowed() {
	Join := func() {}
	Join()
}
""",
}
RUST = {
    "src/lib.rs": """pub const MAX_DEPTH: usize = 8; // levels
pub enum Token {
    Word(String),
    #[default]
    End,
}
pub trait Draw {
    fn draw(&self);
}
pub struct Pen<'a> {
    pub width: &'a u32,
}
impl<'a> Draw for Pen<'a> {
    fn draw(&self) {
        parse_all("x");
    }
}
pub fn parse_all(text: &str) {}
""",
    "src/run.rs": """use crate::{parse_all as parse, Pen};
fn run(pen: &Pen) {
    parse("y");
    pen.draw();
}
fn foreign() {
    serde::parse_all("z");
}
""",
}
RUBY = {
    "lib/cart.rb": """class Cart
  MAX_ITEMS = 10 # at most
  attr_reader :items, :owner

  def total_price(tax: 0.2)
    raise EmptyCart, "none" if empty?
  end

  def empty?
    true
  end

  def show
    puts "Sum: #{total_price}"
  end
end

class Gift < Cart
  def total_price(tax: 0)
    0
  end
end
""",
}
JAVA = {
    "src/Repo.java": """public interface Repo {
    void store(String key);
}
""",
    "src/Disk.java": """public class Disk implements Repo {
    private static final int BLOCK_SIZE = 4096; // bytes
    private int used;

    @Override
    public void store(String key) {
        this.used = 1;
        throw new IllegalStateException("full");
    }
}
""",
    "src/App.java": """public class App {
    enum Mode { FAST, SLOW }

    void run(Disk disk) {
        disk.store("a");
    }

    void store(int n) {}

    void own() {
        store(1);
    }
}
""",
}
PHP = {
    "src/Mailer.php": """<?php
class Mailer {
    const MAX_SIZE = 25; // megabytes
    private $host = 'localhost';

    public function sendMail($to, $retries = 2) {
        #sendMail($to);
        return $this->host;
    }

    public function sendAll() {
        $this->sendMail('a');
    }
}
function notify(Mailer $mailer, $sendMail) {
    $mailer->sendMail('b');
    echo $sendMail;
}
""",
}
C = {
    "buf.h": """#define BUF_SIZE 512 /* bytes */
enum state { IDLE, BUSY = 4 };
struct buf {
    int len;
    char *data;
};
int buf_grow(struct buf *b);
""",
    "buf.c": """#include "buf.h"
static int max_len = /* soft */ 64;
int buf_grow(struct buf *b)
{
    b->len = BUF_SIZE;
    return 0;
}
""",
    "main.c": """#include "buf.h"
int main(void) {
    /* buf_grow(0); */
    return buf_grow(0);
}
""",
}
