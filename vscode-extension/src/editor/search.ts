/** Search as you type, and the passages related to some lines. */

import { setTimeout } from "node:timers/promises";
import { type QuickPick, window } from "vscode";
import type { Attachment } from "../chat/messages";
import type { ChatView } from "../chat/view";
import { curesFor } from "../cures";
import { noticeOf } from "../errors";
import { apply, offer } from "../notify";
import type { Completion, Found } from "../protocol";
import type { Server } from "../server/server";
import { literal, noticeRow } from "../words";
import { passageRow, pickPassage, type Row } from "./passages";
import { bestOfEachSymbol, unfinishedWord } from "./rows";

const LIMIT = 30;
const TYPING_PAUSE_MS = 60;
const ICONS: Record<string, string> = {
  file: "file",
  folder: "folder",
  symbol: "symbol-method",
  filter: "filter",
};

export class Search {
  private lastQuery = "";

  constructor(
    private readonly server: Server,
    private readonly chat: ChatView,
  ) {}

  /** `start` is the beginning of a query, for the user to go on typing. */
  show(start?: string): void {
    const pick = pickPassage();
    let latest = new AbortController();
    const update = (query: string) => {
      latest.abort();
      latest = new AbortController();
      this.lastQuery = query;
      void this.fill(pick, query, latest.signal);
    };
    pick.placeholder = "Search code, notes and history by name or meaning. Narrow with @file, lang: or kind:";
    pick.value = start ? "" : (selectedWords() ?? this.lastQuery);
    pick.onDidChangeValue(update);
    pick.onDidHide(() => latest.abort());
    pick.show();
    if (start) pick.value = start; // What the box holds as it opens is selected.
    void this.server.revive();
    update(pick.value);
  }

  private async fill(pick: QuickPick<Row>, query: string, signal: AbortSignal): Promise<void> {
    pick.busy = true;
    const rows = await this.rows(pick, query, signal).catch((error: unknown) => failureRows(pick, error));
    if (signal.aborted) return;
    pick.items = rows.map((row) => ({ ...row, alwaysShow: true }));
    pick.busy = false;
  }

  private async rows(pick: QuickPick<Row>, query: string, signal: AbortSignal): Promise<Row[]> {
    await setTimeout(TYPING_PAUSE_MS, undefined, { signal });
    if (!query.trim()) return [];
    const completions = await this.completions(pick, query, signal);
    if (completions.length) return completions;
    const params = { query, limit: LIMIT, mode: "fast", typing: true };
    const found = await this.server.request<Found>("ibid/search", params, signal);
    return [
      ...bestOfEachSymbol(found.hits).map((hit) => passageRow(hit, query)),
      this.askRow(pick, query, found),
    ];
  }

  private askRow(pick: QuickPick<Row>, query: string, { hits, complete }: Found): Row {
    const outcome = hits.length ? "" : "Nothing matches.";
    const choose = () => {
      pick.hide();
      void this.chat.ask({ text: query });
    };
    return {
      label: "$(comment-discussion) Ask in the chat",
      description: literal(query),
      detail: complete ? outcome : "Indexing is under way, so there may be more.",
      choose,
    };
  }

  private async completions(pick: QuickPick<Row>, query: string, signal: AbortSignal): Promise<Row[]> {
    const word = unfinishedWord(query);
    if (!word) return [];
    const { items } = await this.server.request<{ items: Completion[] }>("ibid/complete", { word }, signal);
    if (items.some(({ text }) => text === word)) return [];
    return items.map(({ text, kind, detail }) => ({
      label: `$(${ICONS[kind] ?? "filter"}) ${literal(text)}`,
      description: literal(detail ?? ""),
      choose: () => (pick.value = query.slice(0, -word.length) + text + (text.endsWith(":") ? "" : " ")),
    }));
  }
}

export async function showRelated(
  server: Server,
  { uri, startLine, endLine, text }: Attachment,
): Promise<void> {
  await server.revive();
  const { hits } = await server.request<Found>("ibid/related", {
    uri,
    startLine,
    endLine,
    limit: LIMIT,
  });
  if (!hits.length) return void offer("Nothing else in the workspace is like these lines.");
  const pick = pickPassage();
  pick.placeholder =
    startLine === endLine ? `Related to line ${startLine}` : `Related to lines ${startLine}–${endLine}`;
  pick.matchOnDescription = pick.matchOnDetail = true;
  pick.items = bestOfEachSymbol(hits).map((hit) => passageRow(hit, text));
  pick.show();
}

/** A mistyped filter is cured by typing, so it has nothing to choose. */
function failureRows(pick: QuickPick<Row>, error: unknown): Row[] {
  const { text, code } = noticeOf(error);
  const [cure] = curesFor(code);
  const choose = () => {
    pick.hide();
    void apply(cure);
  };
  return [{ ...noticeRow(text), description: cure?.title, choose: cure && choose }];
}

function selectedWords(): string | undefined {
  const editor = window.activeTextEditor;
  return editor?.selection.isSingleLine && !editor.selection.isEmpty
    ? editor.document.getText(editor.selection)
    : undefined;
}
