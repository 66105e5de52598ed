import { expect, test } from "vitest";
import { bestOfEachSymbol, lineRowOf, rowOf, unfinishedWord } from "../../src/editor/rows";
import type { Hit } from "../../src/protocol";

const hit: Hit = {
  path: "billing/refunds.py",
  uri: "file:///shop/billing/refunds.py",
  startLine: 6,
  endLine: 8,
  score: 1,
  symbol: "refund_amount",
  text: "def refund_amount(order):\r\n    total = order.total\r\n    return total - RESTOCKING_FEE",
};

test("a row shows the line that holds most of the query", () => {
  expect(rowOf(hit, "total restocking")).toEqual({
    label: "$(symbol-method) refund_amount",
    description: "refunds.py:6–8 · billing",
    detail: "return total - RESTOCKING_FEE",
  });
  expect(rowOf(hit, "money back").detail).toBe("def refund_amount(order):");
});

test("a file's text cannot draw an icon", () => {
  const row = rowOf({ ...hit, path: "$(bug)/$(x).sh", symbol: "$(error)", text: "now=$(calendar)" }, "");
  expect(Object.values(row).join(" ").match(/\$\(/g)).toHaveLength(1);
});

test("only a mention or a filter at the end is completed", () => {
  const words = ["fee @bill", "-lang:py", "@a fee", "me@example", "Order::total"].map(unfinishedWord);
  expect(words).toEqual(["@bill", "-lang:py", undefined, undefined, undefined]);
});

test("a symbol has one row, and passages with none all stay", () => {
  const [elsewhere, loose] = [
    { ...hit, uri: "file:///shop/old.py" },
    { ...hit, symbol: undefined },
  ];
  const hits = [hit, { ...hit, startLine: 9 }, elsewhere, loose, { ...loose }];
  expect(bestOfEachSymbol(hits)).toEqual([hit, elsewhere, loose, loose]);
});

test("a long line's row shows its match", () => {
  const text = `${"😀 ".repeat(300)}fee`;
  expect(lineRowOf({ ...hit, endLine: 6, text, role: "use", column: 601 })).toEqual({
    label: `…${" 😀".repeat(14)} fee`,
    description: "refunds.py:6 · billing",
  });
});
