/** The menu behind the status bar, which follows the index while it is open. */

import { commands, type QuickPickItem, QuickPickItemKind, Uri, window, workspace } from "vscode";
import type { Cure } from "../cures";
import { apply, buttonsFor, offer } from "../notify";
import type { Notice, Status } from "../protocol";
import type { Server } from "../server/server";
import type { ServerState } from "../server/state";
import { count, literal, noticeRow } from "../words";
import { describe, problemsOf, progressOf } from "./describe";
import { entries } from "./entries";

const NOTICE_MS = 10_000;

type Row = QuickPickItem & { cure?: Cure };

export function showMenu(server: Server): void {
  const pick = window.createQuickPick<Row>();
  let drawn = "";
  const draw = (state: ServerState) => {
    pick.title = literal(progressOf(state));
    pick.busy = describe(state).text.includes("~spin");
    const next = rows(state);
    // New rows would move the focus back to the first.
    if (drawn !== (drawn = JSON.stringify(next))) pick.items = next;
  };
  const following = server.onDidChangeState(draw);
  pick.onDidAccept(() => {
    pick.hide();
    void apply(pick.selectedItems[0]?.cure);
  });
  pick.onDidHide(() => {
    following.dispose();
    pick.dispose();
  });
  draw(server.state);
  pick.show();
}

function rows(state: ServerState): Row[] {
  const groups = Object.entries(entries(state)).flatMap(([label, group]): Row[] => [
    { label, kind: QuickPickItemKind.Separator },
    ...group.map(({ command, ...row }) => ({ ...row, cure: { title: row.label, command } })),
  ]);
  return [...problemsOf(state).map(problemRow), ...groups];
}

function problemRow({ text, code }: Notice): Row {
  const [cure] = buttonsFor(code);
  return { ...noticeRow(text), description: cure?.title, cure };
}

export async function reindex(server: Server): Promise<void> {
  await server.revive();
  await server.request("ibid/reindex", {});
  window.setStatusBarMessage("ibid is reading every file again.", NOTICE_MS);
}

export async function showSkipped(server: Server): Promise<void> {
  const { skipped } = await server.request<Status>("ibid/status", {});
  if (!skipped.length) return void offer("No file is skipped. Those that .gitignore names are not counted.");
  const items = skipped.map(({ path, reason }) => ({
    path,
    label: literal(path),
    description: literal(reason),
  }));
  const title = count(skipped.length, "Skipped File");
  const chosen = await window.showQuickPick(items, {
    title,
    matchOnDescription: true,
    placeHolder: "Filter by path or reason",
  });
  if (chosen) await reveal(chosen.path);
}

/** A skipped file may be huge or secret, so it is shown in the Explorer and not opened. */
async function reveal(path: string): Promise<void> {
  for (const folder of workspace.workspaceFolders ?? []) {
    const uri = Uri.joinPath(folder.uri, path);
    if (await workspace.fs.stat(uri).then(Boolean, () => false))
      return commands.executeCommand("revealInExplorer", uri);
  }
}
