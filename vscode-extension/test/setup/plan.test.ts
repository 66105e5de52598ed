import { expect, test } from "vitest";
import { describeChoice, describeProgress, describeSpeed } from "../../src/setup/plan";
import { size } from "../../src/words";

const GIB = 2 ** 30;

test("a model that does not fit says so", () => {
  const choice = {
    name: "big",
    downloadBytes: 6.6e9,
    memoryBytes: 16 * GIB,
    description: "",
    recommended: false,
    installed: false,
  };
  expect(describeChoice(choice, 7.7 * GIB).description).toBe(
    "6.6 GB download · needs 16 GB of memory · too large for this machine",
  );
  expect(describeChoice(choice, 16 * GIB).description).not.toContain("too large");
});

test("progress shows amounts only once the total is known", () => {
  expect(describeProgress({ label: "Pulling", done: 5e8, total: 3.4e9, inBytes: true })).toBe(
    "Pulling, 500 MB of 3.4 GB",
  );
  expect(describeProgress({ label: "Pulling", done: 0, inBytes: true })).toBe("Pulling");
});

test("a size never rounds to a thousand of the smaller unit", () => {
  expect([1, 999_999, 999_999_999].map(size)).toEqual(["1 kB", "1 MB", "1.0 GB"]);
});

test.each([
  [{ readingSpeed: 21.5, writingSpeed: 0.4 }, "Here it reads 22 and writes 1 tokens a second"],
  [
    { readingSpeed: 80, thinks: true },
    "Here it reads 80 tokens a second. It thinks first, so answers start late",
  ],
  [{ readingSpeed: null }, "Its speed shows after its first answer"],
])("a model's measured speed is put in words", (measured, words) => {
  expect(describeSpeed(measured)).toBe(words);
});
