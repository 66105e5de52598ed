import { expect, test } from "vitest";
import { answerMarkdown } from "../../src/chat/markdown";
import { withPlacesCited } from "../../src/chat/named";
import { answered, claim } from "./turns";

test.each([
  ["- `pay.py:3`: `f(a): b` (twice)\n", "- `f(a): b` (twice)\n"],
  ["- `commit 1234567` (`Ada`, 2025-03-01): Fix it\n", "- Fix it (`Ada`, 2025-03-01)\n"],
  ["`pay.py:3` in `refund`\n```\npass\n```\n", "`refund`\n```\npass\n```\n"],
])("%j has its place once, in the chat and when copied, unless a model wrote it", (text, shown) => {
  const generated = answered("Who?", claim("It has one caller.\n\n"), claim(text));
  const exact = {
    ...generated,
    answer: generated.answer && { ...generated.answer, kind: "quoted" as const },
  };
  expect(withPlacesCited(exact)).toMatchObject([{ citations: [] }, { text: shown, citations: [1] }]);
  expect(answerMarkdown(exact)).toBe(exact.text.trim());
  expect(withPlacesCited(generated)).toEqual(generated.checked.claims);
});
