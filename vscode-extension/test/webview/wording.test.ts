import { expect, test } from "vitest";
import { excerpt } from "../../src/webview/excerpt";
import { spoken } from "../../src/webview/speech";
import { clock } from "../../src/webview/wait";
import { stillKept, wordAt } from "../../src/webview/word";
import { answered, claim } from "../chat/turns";

test.each([
  ["What is @pa|", "@pa", "@pa"],
  ["What is @pa|y.py?", "@pa", "@pay.py"],
  ["(-lang:py|)", "-lang:py", "-lang:py"],
  ['see @"my no|', '@"my no', '@"my no'],
  ['@"my notes/a.md" |', "", ""],
  ["ada@exa|", "ada@exa", "ada@exa"],
])("in %j, %j is completed and %j replaced", (typed, asked, replaced) => {
  const text = typed.replace("|", "");
  const word = wordAt(text, typed.indexOf("|"));
  expect([word.text, text.slice(word.start, word.end)]).toEqual([asked, replaced]);
});

test.each([
  [0, "about 2 min"],
  [78, "about 40 s"],
  [117, "about 3 s"],
  [130, "130 s"],
])("%i s into a wait of two minutes, the clock says %j", (seconds, shown) => {
  const turn = { ...answered("?"), startedAt: 0, wait: { from: 0, until: 120_000 } };
  expect(clock(turn, seconds * 1000)).toBe(shown);
});

test("a screen reader hears doubts, and neither markup nor code", () => {
  const turn = answered("?", claim("**Use** `pay`.\n\n```\nx = 1\n```\n"), claim("- Maybe.", "unverified"));
  expect(spoken(turn)).toBe("Answer: Use pay. Code block. Maybe. (Unverified.)");
});

test("a source's excerpt is the part that bears on the question", () => {
  expect(excerpt("a\n  b\n\n  c\n  restocking fee\ne", "What is restocking?")).toBe("b\nc\nrestocking fee");
  expect(excerpt("a\nb\nc\nd", "Why?")).toBe("a\nb\nc");
});

test("a paragraph on one line is cut to the sentences that bear on a claim", () => {
  expect(excerpt(`${"Other words. ".repeat(40)}Parcels leave on Friday. More.`, "Parcels leave.", 1)).toBe(
    "Parcels leave on Friday.",
  );
});

test.each([
  ["And the fee?", ["path:src", "kind:test"]],
  ["And in path:docs?", ["kind:test"]],
  ["And -kind:test?", ["path:src"]],
  ["And -path:src/old", ["path:src", "kind:test"]],
])("%j keeps %j", (question, kept) => {
  expect(stillKept(["path:src", "kind:test"], question)).toEqual(kept);
});
