import { expect, test } from "vitest";
import { nearestLine, selectedLines } from "../../src/chat/lines";

test("a selection of whole lines leaves out the line that holds the cursor", () => {
  expect(selectedLines({ line: 2 }, { line: 4, character: 0 })).toEqual({ startLine: 3, endLine: 4 });
  expect(selectedLines({ line: 2 }, { line: 4, character: 1 })).toEqual({ startLine: 3, endLine: 5 });
});

test.each([
  ["fee\r\nend\r\n", 1, 2],
  ["fee\nend", 9, 5],
  ["fee\nother", 2, undefined],
])("%j, once at line %i, is found at %s", (part, line, found) => {
  expect(nearestLine("top\r\nthe fee\r\nend\r\n\r\nthe fee\r\nend", part, line)).toBe(found);
});
