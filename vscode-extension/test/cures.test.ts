import { expect, test } from "vitest";
import { type Code, curesFor } from "../src/cures";
import { Failure, noticeIn, noticeOf } from "../src/errors";
import { inEditorWords } from "../src/words";

test.each<[Code, string]>([
  ["not-installed", "ibid.install"],
  ["stopped", "ibid.restart"],
  ["bad-server-path", "ibid.openSettings"],
  ["not-set-up", "ibid.setUp"],
  ["bad-workspace-file", "workbench.action.quickOpen"],
  ["no-folder", "vscode.openFolder"],
  ["disk-full", "ibid.showDisk"],
  ["unexplained", "ibid.diagnose"],
])("%s is cured by %s", (code, command) => {
  expect(curesFor(noticeOf(new Failure({ text: "Any words.", code })).code)[0]?.command).toBe(command);
});

test("words alone, and a code that is not known, choose no button", () => {
  expect(curesFor(noticeOf(new Error("Run `ibid setup`.")).code)).toEqual([]);
  expect(curesFor("constructor" as Code)).toEqual([]);
});

test("a full disk is known by Node's code", () => {
  expect(noticeOf(Object.assign(new Error("write"), { code: "ENOSPC" })).code).toBe("disk-full");
});

test("a notice takes its code from the problems, which an older ibid does not send", () => {
  const problem = { text: "No model.", code: "model-missing" } as const;
  expect(noticeIn({ problems: [problem] }, "No model.")).toEqual(problem);
  expect(noticeIn({}, "No model.")).toEqual({ text: "No model." });
});

test.each([
  ["Start it, or run `ibid setup`.", "Start it, or run `ibid: Set Up a Model`."],
  ["Run `ibid setup --model a:4b` later.", "Run `ibid: Set Up a Model` for a:4b later."],
  ["Or run `ibid source remove wiki` first.", "Or run `ibid: Remove Source` first."],
  ["`ibid status` counts what it holds.", "`ibid: Show Status` counts what it holds."],
  ["`ibid status` lists skipped files.", "`ibid: Show Skipped Files` lists skipped files."],
  ["too deep; raise `max_depth` to index it", "too deep; raise `ibid.maxDepth` to index it"],
  ["Or raise `max_message_bytes`.", "Or raise `max_message_bytes` in ibid's config.toml."],
])("no terminal is needed for: %s", (message, reworded) => {
  expect(inEditorWords(message)).toBe(reworded);
});

test.each([
  ".ibid.toml may not set `max_files` to 3.",
  "Did you mean `max_files`?",
  "It defines no `max_depth`.",
])("a file's key or a symbol keeps its name: %s", (message) => {
  expect(inEditorWords(message)).toBe(message);
});
