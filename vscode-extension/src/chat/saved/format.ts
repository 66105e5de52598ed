/** A conversation as a file. Raise VERSION when an older ibid could misread what a newer one writes. */

import type { Turn } from "../messages";

const VERSION = 1;

export function serialize(turns: Turn[]): string {
  return `${JSON.stringify({ version: VERSION, turns })}\n`;
}

/** Throws the reason why the text cannot be used. */
export function parse(text: string): Turn[] {
  const saved = fields(parseJson(text));
  if (typeof saved.version === "number" && saved.version > VERSION)
    throw new Error("It was written by a newer ibid. Update the extension to open it.");
  if (saved.version !== VERSION || !listOf(isTurn)(saved.turns)) throw new Error("Its file is damaged.");
  // The window closed while this answer was under way.
  return (saved.turns as Turn[]).map((turn) =>
    turn.state === "running" ? { ...turn, state: "stopped" } : turn,
  );
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.replace(/^\ufeff/, ""));
  } catch {
    return undefined;
  }
}

type Test = (value: unknown) => boolean;

const fields = (value: unknown) => Object(value) as Record<string, unknown>;
const text: Test = (value) => typeof value === "string";
const number: Test = (value) => typeof value === "number";
const oneOf =
  (...words: unknown[]) =>
  (value: unknown) =>
    words.includes(value);
const optional = (test: Test) => (value: unknown) => value === undefined || value === null || test(value);
const listOf = (test: Test) => (value: unknown) => Array.isArray(value) && value.every(test);
const having = (tests: Record<string, Test>) => (value: unknown) =>
  Object.entries(tests).every(([name, test]) => test(fields(value)[name]));

const SPAN = {
  path: text,
  uri: text,
  startLine: number,
  endLine: number,
  source: optional(text),
  commit: optional(text),
};
const citations = listOf(having({ ...SPAN, id: number, quote: text, anchor: text }));
const verdict = oneOf("supported", "unverified", "contradicted", "none");
const CHECKED = {
  claims: listOf(having({ text, citations: listOf(number), verdict, reason: optional(text) })),
  citations,
};
const isTurn = having({
  id: number,
  question: having({ text, attachment: optional(having(SPAN)), filters: optional(listOf(text)) }),
  filters: optional(listOf(text)),
  state: oneOf("running", "done", "stopped", "failed"),
  startedAt: number,
  sources: citations,
  steps: listOf(text),
  text,
  checked: having(CHECKED),
  answer: optional(
    having({
      ...CHECKED,
      text,
      sources: citations,
      notices: listOf(text),
      problems: optional(listOf(having({ text }))),
    }),
  ),
  diagram: optional(
    having({
      nodes: listOf(having({ ...SPAN, id: number, name: text })),
      edges: listOf(having({ source: number, target: number, kind: text })),
    }),
  ),
  error: optional(text),
});
