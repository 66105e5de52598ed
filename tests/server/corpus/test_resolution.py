"""Which definition a use of a name means.

Each line that uses `save` ends with a comment: the owner of what it means, `none` for what the workspace
does not define, or `?` where only the name is there to go by.
"""

import random
import re

import pytest

from ibid_server.corpus.uses import MOST_USES, Usage, files_reaching, first_uses

PYTHON = {
    "shop/__init__.py": "from .cards import *\nfrom .disk import save as keep\n",
    "shop/disk.py": "def save(data): ...\n",
    "shop/cards.py": """\
from .disk import save

class Card:
    def save(self):
        return save(self)  # disk
    def copy(self) -> Self: ...
    @property
    def ledger(self) -> "Ledger": ...

class Gold(Card):
    def save(self):
        super().save()  # Card

class Ledger:
    cards: dict[str, Card]
    def __init__(self):
        self.best = Gold()
    def save(self):
        self.best.save()  # Gold
        self.cards["a"].save()  # Card
        for name, card in self.cards.items():
            card.save()  # Card
        return [one.save() for one in self.cards.values()]  # Card

def issue():
    return Card()

async def pair() -> tuple[Card, Ledger]: ...
""",
    "till.py": """\
import shop
from PIL import Image
from shop import Card, Gold, issue, keep, pair

T = TypeVar("T")

async def close(card: Card | None, gold: "Gold", picture: Image.Image, thing, save, some: T):
    card.save()  # Card
    card.ledger.save()  # Ledger
    gold.save()  # Gold
    card.copy().save()  # Card
    some.save()  # ?
    issue().save()  # Card
    shop.Ledger().save()  # Ledger
    keep(card)  # disk
    first, second = await pair()
    second.save()  # Ledger
    card = card.ledger
    card.save()  # Ledger
    with Gold() as opened:
        opened.save()  # Gold
    picture.save()  # none
    save()  # none
    thing.save()  # ?
    unheard_of.save()  # ?
""",
    "tests/conftest.py": "from shop import Gold\n\n@pytest.fixture\ndef card():\n    yield Gold()\n",
    "tests/test_till.py": "def test_it(card):\n    card.save()  # Gold\n"
    "def other(card):\n    card.save()  # ?\n",
}
GO = {
    "go.mod": "module example.com/shop\n",
    "cards/cards.go": """\
package cards

type Saver interface {
	save() error
}
type Card struct{}
type Cards []*Card
type Gold struct {
	*Card
}
type Ledger struct {
	Cards Cards
	best  map[string]Gold
}

func (c *Card) save() error   { return nil }
func (c Cards) save() error   { return nil }
func (l *Ledger) save() error { return nil }
func Open() (*Ledger, error)  { return nil, nil }
""",
    "cards/till.go": """\
package cards

import "os"

func close(a, b *Card, s Saver, file *os.File, thing any) {
	a.save() // Card
	s.save() // Saver
	ledger, err := Open()
	ledger.save() // Ledger
	ledger.Cards.save() // Cards
	ledger.best["a"].save() // Card
	for _, one := range ledger.Cards {
		one.save() // Card
	}
	if a := (&Ledger{}); err == nil {
		a.save() // Ledger
	}
	thing.(Gold).save() // Card
	file.save() // none
	for _, row := range []struct{ card Card }{} {
		row.card.save() // ?
	}
}
""",
    "main.go": 'package main\n\nimport c "example.com/shop/cards"\n\nfunc main() {\n\tvar one c.Card\n'
    "\tone.save() // Card\n}\n",
}
TYPESCRIPT = {
    "src/disk.ts": "export function save() {}\n",
    "src/index.ts": 'export * from "./cards.js";\nexport * as disk from "./disk.js";\n',
    "src/cards.ts": """\
export class Card {
  save() {}
  touch(): this { return this; }
}
export class Gold extends Card {
  save() {}
}
export class Ledger<T extends Card> {
  constructor(private readonly best: Gold) {}
  save(one: T) {
    this.best.save(); // Gold
    one.save(); // Card
  }
}
export type Best = Gold | undefined;
export const issue = () => new Card();
export async function every(): Promise<Card[]> { return []; }
export function visit(how: (gold: Gold) => void) {}
""",
    "src/till.ts": """\
import { Canvas } from "canvas";
import * as all from "./disk.js";
import { type Best, Card, Gold, disk, every, issue, visit } from "./index.js";

export async function close(best: Best, canvas: Canvas, thing: any) {
  best?.save(); // Gold
  issue().touch().save(); // Card
  issue().save(); // Card
  disk.save(); // disk
  (await every()).forEach((one) => one.save()); // Card
  for (const one of await every()) {
    one.save(); // Card
  }
  visit((one) => one.save()); // Gold
  (thing as Card).save(); // Card
  const held = { gold: new Gold(), ...all };
  const { gold } = held;
  gold.save(); // Gold
  held.save(); // disk
  let later;
  later = new Card();
  later.save(); // Card
  canvas.save(); // none
  thing.save(); // ?
}
""",
}
JAVA = {
    "Card.java": "class Card {\n  void save() {}\n  Ledger ledger() { return null; }\n}\n",
    "Ledger.java": """\
class Ledger {
  private List<Card> cards;
  void save() {}
  void close(Card card) {
    save(); // Ledger
    card.ledger().save(); // Ledger
    Card first = cards.get(0);
    first.save(); // Card
    cards.get(1).save(); // Card
  }
}
""",
}
WORLDS = {"python": PYTHON, "go": GO, "typescript": TYPESCRIPT, "java": JAVA}


def meanings(ws):
    ws.engine.update()
    corpus = ws.engine.workspace.view().corpus
    uses = first_uses(corpus, files_reaching(corpus, "save", corpus.snapshot.live), "save", MOST_USES)
    return {
        use.statement.file.lines[use.line - 1].strip(): _owner(use) if use.is_certain else "?"
        for use in uses
        if Usage.CALL in use.usage
    }


def _owner(use):
    return (use.target.module, *use.target.definition.scope)[-1] if use.target else "none"


@pytest.mark.parametrize("language", WORLDS)
def test_each_call_means_what_its_comment_says(workspace, language):
    files = WORLDS[language]
    marked = re.findall(r"(?m)^\s*(.* (?:#|//) (\S+))$", "\n".join(files.values()))
    assert meanings(workspace(files)) == dict(marked)


def test_definitions_in_a_circle_leave_the_name_alone(workspace):
    files = {
        "a.py": "from b import *\nclass Card:\n    def save(self): ...\n"
        "def hen():\n    return egg()\nhen().save()\nloop = loop.next\nloop.save()\nlost.save()\n",
        "b.py": "from a import *\ndef egg():\n    return hen()\n",
    }
    assert meanings(workspace(files)) == {"hen().save()": "?", "loop.save()": "?", "lost.save()": "?"}


def test_unions_that_name_each_other_do_not_multiply(workspace):
    names = [f"T{number}" for number in range(30)]
    aliases = "".join(f"type {name} = Card | {' | '.join(names)};\n" for name in names)
    text = f"class Card {{\n  save() {{}}\n}}\n{aliases}function close(one: T0) {{\n  one.save();\n}}\n"
    assert meanings(workspace({"a.ts": text})) == {"one.save();": "Card"}


def test_an_index_of_any_length_is_read(workspace):
    call = f"cards[{'9' * 5000}].save()"
    text = f"class Card:\n    def save(self): ...\ndef close(cards: list[Card]):\n    {call}\n"
    assert list(meanings(workspace({"a.py": text + "    ...\n" * 500}))) == [call]


def test_half_written_code_is_still_read(workspace):
    chance, files = random.Random(0), {}
    for copy in range(12):
        for path, text in (PYTHON | GO | TYPESCRIPT | JAVA).items():
            pieces = re.findall(r"\w+|\W", text)
            files[f"{copy}/{path}"] = "".join(piece for piece in pieces if chance.random() > 0.04)
    assert set(meanings(workspace(files)).values()) >= {"Card", "Gold", "Ledger", "none", "?"}
