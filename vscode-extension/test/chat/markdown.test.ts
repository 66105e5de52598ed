import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { answerMarkdown, conversationMarkdown } from "../../src/chat/markdown";
import { answered, claim } from "./turns";

test("a copy keeps places and doubts, and gives an unverified claim no support", () => {
  const turn = answered(
    "?",
    claim("Yes. "),
    claim("Maybe. ", "unverified"),
    claim("No.", "contradicted", "It is 5."),
  );
  expect(answerMarkdown(turn)).toBe(
    "Yes. (`billing/pay.py:1–2`) Maybe. (unverified; compare `billing/pay.py:1–2`) " +
      "No. (contradicted: It is 5. `billing/pay.py:1–2`)",
  );
});

test("a stopped answer says so", () => {
  const turn = { ...answered("?"), answer: undefined, text: "Half", state: "stopped" as const };
  expect(answerMarkdown(turn)).toBe("Half\n\n> The answer was stopped before its end.");
});

test("code stays as it is beside markup that is escaped", () => {
  const text = "Use `a[0]<b>`, not <b>.\n\n```html\n<img src=x>\n```";
  expect(answerMarkdown(answered("?", claim(text, "none")))).toBe(text.replace("not <", "not \\<"));
});

test.each([
  "![a](b)",
  "<img src=a>",
  "[a](command:b)",
  "\\\\<img src=a>",
  "`\n\n![a](b)\n\n`",
  "\\`<img src=a>`",
])("%j loads and links nothing in a preview of the export", (text) => {
  const exported = conversationMarkdown([answered(text, claim(text))]);
  expect(new MarkdownIt({ html: true }).render(exported)).not.toMatch(/<(img|a) /);
});

test("a fence that one answer leaves open does not let out the code of the next", () => {
  const turns = ["```\nHalf", "```\n<img src=a>\n```"].map((text) => answered("?", claim(text, "none")));
  expect(new MarkdownIt({ html: true }).render(conversationMarkdown(turns))).not.toMatch(/<img /);
});
