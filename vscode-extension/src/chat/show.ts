/** Shows a span's lines: in its file, in its notebook's cell, or in the text that the server holds. */

import {
  NotebookEditorRevealType,
  NotebookRange,
  Range,
  type TextDocument,
  type TextEditor,
  TextEditorRevealType,
  Uri,
  ViewColumn,
  window,
  workspace,
} from "vscode";
import type { Span } from "../protocol";
import { kindOf } from "./place";

export interface ShowOptions {
  beside?: boolean;
  preserveFocus?: boolean;
  preview?: boolean;
}

export const UNREADABLE = "The file cannot be opened; it may have been moved or deleted.";

let shown: { document: TextDocument; selection: Range } | undefined;

/** Resolves to whether it could be opened. */
export async function showSpan(span: Span, options: ShowOptions = {}): Promise<boolean> {
  if (kindOf(span) === "notebook" && (await showCell(span, options).catch(() => false))) return true;
  const document = await documentAt(Uri.parse(span.textUri ?? span.uri, true));
  if (document) await showLines(document, span, options);
  return document !== undefined;
}

/** The editor holds a document for minutes after its tab is closed, even when its file has been deleted. */
export async function documentAt(uri: Uri): Promise<TextDocument | undefined> {
  try {
    const document = await workspace.openTextDocument(uri);
    if (uri.scheme === "file" && !document.isDirty) await workspace.fs.stat(uri);
    return document;
  } catch {
    return undefined;
  }
}

export function isShownSpan({ document, selection }: TextEditor): boolean {
  return document === shown?.document && selection.isEqual(shown.selection);
}

async function showLines(document: TextDocument, span: Span, options: ShowOptions): Promise<void> {
  const lines = new Range(span.startLine - 1, 0, span.endLine - 1, Number.MAX_SAFE_INTEGER);
  const selection = document.validateRange(lines);
  shown = { document, selection };
  const editor = await window.showTextDocument(document, { ...placement(options), selection });
  editor.revealRange(selection, TextEditorRevealType.InCenterIfOutsideViewport);
}

async function showCell({ uri, page }: Span, options: ShowOptions): Promise<boolean> {
  if (!page) return false;
  const notebook = await workspace.openNotebookDocument(Uri.parse(uri, true));
  if (page > notebook.cellCount) return false;
  const cell = new NotebookRange(page - 1, page);
  const editor = await window.showNotebookDocument(notebook, { ...placement(options), selections: [cell] });
  editor.selections = [cell];
  editor.revealRange(cell, NotebookEditorRevealType.InCenterIfOutsideViewport);
  return true;
}

function placement({ beside, ...rest }: ShowOptions) {
  return { ...rest, viewColumn: beside ? ViewColumn.Beside : ViewColumn.Active };
}
