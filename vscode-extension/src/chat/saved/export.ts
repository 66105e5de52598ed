import { createHash } from "node:crypto";
import { homedir } from "node:os";
import { Uri, window, workspace } from "vscode";
import { offer, retrying } from "../../notify";
import type { Turn } from "../messages";
import { titleOf } from "./search";

export async function exportTurns(turns: Turn[]): Promise<void> {
  if (turns.length === 0) void offer("There is nothing to export yet. Ask a question first.");
  else await retrying("The conversation was not exported.", () => save(turns));
}

async function save(turns: Turn[]): Promise<void> {
  const folder = workspace.workspaceFolders?.[0]?.uri ?? Uri.file(homedir());
  const words = titleOf(turns)
    .toLowerCase()
    .match(/[\p{L}\p{N}]{1,20}/gu) ?? ["conversation"];
  const file = await window.showSaveDialog({
    title: "Export Conversation",
    defaultUri: Uri.joinPath(folder, `${words.slice(0, 6).join("-")}.md`),
    filters: { Markdown: ["md"] },
  });
  if (!file) return;
  const { conversationMarkdown } = await import("../markdown");
  await workspace.fs.writeFile(file, Buffer.from(signed(conversationMarkdown(turns))));
  await window.showTextDocument(file, { preview: false });
}

/** The hashes tell the index which lines are ibid's, and so no evidence, and which the user has added. */
function signed(markdown: string): string {
  const hashes = markdown
    .split(/\r\n?|\n/)
    .map((line) => createHash("sha256").update(line.trim()).digest("hex").slice(0, 6));
  return `<!-- ibid conversation 1 ${[...new Set(hashes)].join(" ")} -->\n\n${markdown}`;
}
