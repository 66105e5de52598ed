/** A quick pick of passages. It previews the active one, and puts the editor back if none is chosen. */

import {
  type QuickPick,
  type QuickPickItem,
  type Tab,
  TextEditorRevealType,
  ThemeIcon,
  type Uri,
  window,
} from "vscode";
import { showSpan, UNREADABLE } from "../chat/show";
import { offer } from "../notify";
import type { Hit, Span } from "../protocol";
import { rowOf } from "./rows";

export interface Row extends QuickPickItem {
  hit?: Span;
  /** What choosing a row that is no passage does. */
  choose?: () => unknown;
}

export const BESIDE = { iconPath: new ThemeIcon("split-horizontal"), tooltip: "Open to the Side" };
/** Holding an arrow key does not open every file on the way. */
const PREVIEW_DELAY_MS = 80;

export function passageRow(hit: Hit, query = ""): Row {
  return { ...rowOf(hit, query), hit, buttons: [BESIDE] };
}

/** While the rows are those of an earlier text, `awaited` gives the coming ones, or none if typing goes on. */
export function pickPassage(awaited?: () => Promise<Row[]> | undefined): QuickPick<Row> {
  const pick = window.createQuickPick<Row>();
  const preview = new Preview();
  let chosen: { hit: Span; beside: boolean } | undefined;
  const open = (hit: Span, beside: boolean) => {
    chosen = { hit, beside: beside && preview.hasNeighbour };
    pick.hide();
  };
  // Without this undeclared property, rows whose labels hold the typed text would pass the better ones.
  Object.assign(pick, { sortByLabel: false });
  pick.onDidChangeActive(([row]) => preview.show(row?.hit));
  pick.onDidTriggerItemButton(({ item }) => item.hit && open(item.hit, true));
  pick.onDidAccept(async () => {
    const coming = awaited?.();
    // Enter may also come before the editor has drawn the rows that it was sent.
    const [row] = coming ? await coming : [...pick.selectedItems, ...pick.items];
    if (row?.hit) open(row.hit, false);
    else row?.choose?.();
  });
  pick.onDidHide(async () => {
    pick.dispose();
    await preview.end(!chosen || chosen.beside);
    if (chosen && !(await showSpan(chosen.hit, { beside: chosen.beside, preview: false })))
      void offer(UNREADABLE);
    await preview.closeTabs(Boolean(chosen));
  });
  return pick;
}

class Preview {
  /** Whether there is an editor to open another beside. */
  readonly hasNeighbour = window.tabGroups.activeTabGroup.tabs.length > 0;
  private readonly editor = window.activeTextEditor;
  private readonly selection = this.editor?.selection;
  private readonly visible = this.editor?.visibleRanges[0];
  private readonly tabs = new Set(openTabs().map(nameOf));
  private timer?: NodeJS.Timeout;
  private showing?: Promise<unknown>;

  show(hit: Span | undefined): void {
    clearTimeout(this.timer);
    if (!hit) return;
    const open = () => showSpan(hit, { preserveFocus: true, preview: true }).catch(() => undefined);
    this.timer = setTimeout(() => {
      this.showing = Promise.resolve(this.showing).then(open);
    }, PREVIEW_DELAY_MS);
  }

  async end(restoring: boolean): Promise<void> {
    clearTimeout(this.timer);
    await this.showing;
    if (this.showing && restoring) await this.showFormerEditor();
  }

  /** Closes what was opened only to be previewed. */
  async closeTabs(sparingActive: boolean): Promise<void> {
    if (!this.showing) return;
    const isSpared = (tab: Tab) =>
      tab.isDirty || this.tabs.has(nameOf(tab)) || (sparingActive && tab.isActive && tab.group.isActive);
    await window.tabGroups.close(
      openTabs().filter((tab) => !isSpared(tab)),
      true,
    );
  }

  /** It leaves the focus alone, since what closed the list may be another that needs it. */
  private async showFormerEditor(): Promise<void> {
    if (!this.editor || !this.visible) return;
    const { document, viewColumn } = this.editor;
    const editor = await window.showTextDocument(document, {
      viewColumn,
      selection: this.selection,
      preserveFocus: true,
    });
    editor.revealRange(this.visible, TextEditorRevealType.Default);
  }
}

/** The editor may replace its `Tab` objects at any time, so they cannot be compared. */
function nameOf({ input, group }: Tab): string {
  return `${group.viewColumn} ${(input as { uri?: Uri } | undefined)?.uri?.toString() ?? ""}`;
}

function openTabs(): Tab[] {
  return window.tabGroups.all.flatMap((group) => group.tabs);
}
