/** Every line that holds a name or a text, under what it does with it. */

import { QuickPickItemKind, window } from "vscode";
import { noticeOf } from "../errors";
import { offer } from "../notify";
import type { Reference, References } from "../protocol";
import type { Server } from "../server/server";
import { count, literal, noticeRow, plain } from "../words";
import { BESIDE, pickPassage, type Row } from "./passages";
import { lineRowOf } from "./rows";
import { wordAt } from "./subject";

const LIMIT = 5000;
const FOLLOWABLE = "`--follow` adds";

/** Those of the selection, of the word at the cursor, or else of what the user types. */
export async function listReferences(server: Server): Promise<void> {
  const editor = window.activeTextEditor;
  const name =
    (editor && wordAt(editor.document, editor.selection)) ??
    (await window.showInputBox({ prompt: "List every line that holds this name or text." }));
  if (name) await showReferences(server, name);
}

export async function showReferences(server: Server, name: string, follow = false): Promise<void> {
  await server.revive();
  const params = { name, follow, limit: LIMIT };
  const { references, total, notices } = await server
    .request<References>("ibid/references", params)
    .catch((error: unknown) => ({ references: [], total: 0, notices: [noticeOf(error).text] }));
  if (!total) return void offer(notices.join(" "));
  const pick = pickPassage();
  const choose = () => {
    pick.hide();
    void showReferences(server, name, true);
  };
  const rowOfNotice = (notice: string): Row =>
    notice.startsWith(FOLLOWABLE)
      ? { label: `$(references) ${literal(plain(notice.replace(FOLLOWABLE, "Follow to")))}`, choose }
      : { ...noticeRow(notice), label: noticeRow(notice).label.replace("warning", "info") };
  const [lines, asides] = [references.flatMap(lineRows), notices.map(rowOfNotice)];
  pick.title = `${count(total, "line")} with ${name}`;
  pick.placeholder = "Type to keep the lines or files that hold a word";
  pick.matchOnDescription = true;
  // What the list lacks comes first, or a long one would hide it.
  pick.items = [...asides, ...lines];
  pick.activeItems = lines.slice(1, 2);
  pick.show();
}

function lineRows(line: Reference, place: number, all: Reference[]): Row[] {
  const row = { ...lineRowOf(line), hit: line, buttons: [BESIDE] };
  return all[place - 1]?.role === line.role
    ? [row]
    : [{ label: line.role, kind: QuickPickItemKind.Separator }, row];
}
