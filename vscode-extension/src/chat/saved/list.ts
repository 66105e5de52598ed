/** The saved conversations in a quick pick, which searches their whole text. */

import { type QuickPick, type QuickPickItem, ThemeIcon, window } from "vscode";
import { notify, retrying } from "../../notify";
import { count, literal } from "../../words";
import { exportTurns } from "./export";
import type { Conversations } from "./conversations";
import { searcher, titleOf } from "./search";
import { lastAsked, type Saved, type Unreadable } from "./store";

const EXPORT = { iconPath: new ThemeIcon("export"), tooltip: "Export" };
const DELETE = { iconPath: new ThemeIcon("trash"), tooltip: "Delete" };

interface Item extends QuickPickItem {
  entry: Saved | Unreadable;
  search: (query: string) => string | undefined;
}

/** Resolves to whether a conversation was opened. */
export async function pickConversation(conversations: Conversations): Promise<boolean> {
  const entry = await choose(conversations);
  if (!entry) return false;
  if ("problem" in entry) void conversations.report(entry);
  else if (entry.id !== conversations.currentId) await conversations.open(entry);
  return "turns" in entry;
}

async function choose(conversations: Conversations): Promise<Item["entry"] | undefined> {
  await conversations.current();
  let items = (await conversations.store.list()).map((entry) => toItem(entry, conversations.currentId));
  const pick = window.createQuickPick<Item>();
  pick.matchOnDetail = true;
  pick.onDidChangeValue(() => fill(pick, items));
  pick.onDidTriggerItemButton(({ button, item: { entry } }) => {
    if (!("turns" in entry)) return;
    if (button === EXPORT) return exportTurns(entry.turns);
    items = items.filter((item) => item.entry !== entry);
    fill(pick, items);
    return retrying("The conversation was not deleted.", () => deleteWithUndo(conversations, entry));
  });
  fill(pick, items);
  pick.show();
  return new Promise<Item["entry"] | undefined>((resolve) => {
    pick.onDidAccept(() => resolve(pick.selectedItems[0]?.entry));
    pick.onDidHide(() => resolve(undefined));
  }).finally(() => pick.dispose());
}

function fill(pick: QuickPick<Item>, items: Item[]): void {
  pick.placeholder = items.length ? "Search conversations" : "This workspace has no conversations yet";
  pick.items = !pick.value.trim()
    ? items
    : items.flatMap((item) => {
        const found = item.search(pick.value);
        return found === undefined ? [] : [{ ...item, detail: literal(found), alwaysShow: true }];
      });
}

function toItem(entry: Saved | Unreadable, currentId: string): Item {
  if ("problem" in entry) {
    const label = "$(warning) A conversation that cannot be opened";
    return { entry, label, detail: literal(entry.problem), search: () => undefined };
  }
  const when = new Date(lastAsked(entry)).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return {
    entry,
    label: literal(titleOf(entry.turns)),
    description: `${count(entry.turns.length, "question")} · ${entry.id === currentId ? "open" : when}`,
    buttons: [EXPORT, DELETE],
    search: searcher(entry.turns),
  };
}

async function deleteWithUndo(conversations: Conversations, saved: Saved): Promise<void> {
  const wasOpen = saved.id === conversations.currentId;
  await conversations.delete(saved.id);
  if (!(await notify("Information", "The conversation was deleted.", "Undo"))) return;
  await conversations.store.write(saved);
  if (wasOpen && (await conversations.current()).turns.length === 0) await conversations.open(saved);
}
