/** Search as you type. */

import { setTimeout } from "node:timers/promises";
import { type QuickPick, window } from "vscode";
import type { ChatView } from "../chat/view";
import { curesFor } from "../cures";
import { noticeOf } from "../errors";
import { apply } from "../notify";
import type { Completion, Found, Tally } from "../protocol";
import type { Server } from "../server/server";
import { count, literal, noticeRow, plain } from "../words";
import { passageRow, pickPassage, type Row } from "./passages";
import { showReferences } from "./references";
import { bestOfEachSymbol, unfinishedWord } from "./rows";

const LIMIT = 30;
const TYPING_PAUSE_MS = 60;
const ICONS: Record<string, string> = {
  file: "file",
  folder: "folder",
  symbol: "symbol-method",
  filter: "filter",
};

interface Listing {
  rows: Row[];
  title?: string;
}

export class Search {
  private lastQuery = "";

  constructor(
    private readonly server: Server,
    private readonly chat: ChatView,
  ) {}

  /** `start` is the beginning of a query, for the user to go on typing. */
  show(start?: string): void {
    let latest = new AbortController();
    let filling: Promise<Row[]> | undefined;
    const pick = pickPassage((): Promise<Row[]> | undefined => (pick.busy ? filling : undefined));
    const update = (query: string) => {
      latest.abort();
      latest = new AbortController();
      this.lastQuery = query;
      filling = this.fill(pick, query, latest.signal);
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

  private async fill(pick: QuickPick<Row>, query: string, signal: AbortSignal): Promise<Row[]> {
    pick.busy = true;
    const { rows, title } = await this.listing(pick, query, signal).catch((error: unknown): Listing => ({
      rows: failureRows(pick, error),
    }));
    if (signal.aborted) return [];
    pick.items = rows.map((row) => ({ ...row, alwaysShow: true }));
    pick.title = title;
    pick.busy = false;
    return rows;
  }

  private async listing(pick: QuickPick<Row>, query: string, signal: AbortSignal): Promise<Listing> {
    await setTimeout(TYPING_PAUSE_MS, undefined, { signal });
    if (!query.trim()) return { rows: [] };
    const completions = await this.completions(pick, query, signal);
    if (completions.length) return { rows: completions };
    const params = { query, limit: LIMIT, mode: "fast", typing: true, narrow: true };
    const found = await this.server.request<Found>("ibid/search", params, signal);
    const rows = [
      ...bestOfEachSymbol(found.hits).map((hit) => passageRow(hit, query)),
      this.askRow(pick, query, found),
    ];
    if (!found.tally) return { rows, title: plain(found.misses?.[0] ?? "") };
    // Second, so that it is in sight and Enter still opens the best passage.
    return { rows: [...rows.slice(0, 1), this.referencesRow(pick, found.tally), ...rows.slice(1)] };
  }

  private referencesRow(pick: QuickPick<Row>, { name, total }: Tally): Row {
    const choose = () => {
      pick.hide();
      void showReferences(this.server, name);
    };
    const lines = `${total > 1 ? "all" : "the"} ${count(total, "line")}`;
    return { label: `$(references) List ${lines} with ${literal(name)}`, choose };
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
