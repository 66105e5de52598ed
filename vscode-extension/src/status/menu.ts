/** The menu behind the status bar, which follows the index while it is open. */

import { type QuickPickItem, QuickPickItemKind, window } from "vscode";
import type { Cure } from "../cures";
import { apply, buttonsFor, notify } from "../notify";
import type { Notice } from "../protocol";
import type { Server } from "../server/server";
import type { ServerState } from "../server/state";
import { literal, noticeRow } from "../words";
import { describe, problemsOf, progressOf } from "./describe";
import { entries } from "./entries";
import { overrides } from "./overrides";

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
  const ignored = overrides().map(({ text, cure }) => ({
    ...noticeRow(text),
    description: cure.title,
    cure,
  }));
  return [...problemsOf(state).map(problemRow), ...ignored, ...groups];
}

function problemRow({ text, code }: Notice): Row {
  const [cure] = buttonsFor(code);
  return { ...noticeRow(text), description: cure?.title, cure };
}

/** A pause would leave the new index without its documents and commits. */
export async function reindex(server: Server): Promise<void> {
  if (server.paused) {
    if (!(await notify("Information", "Indexing is paused.", "Resume and Rebuild"))) return;
    await server.pause(false);
  }
  await server.revive();
  await server.request("ibid/reindex", {});
  window.setStatusBarMessage("ibid is reading every file again.", NOTICE_MS);
}
