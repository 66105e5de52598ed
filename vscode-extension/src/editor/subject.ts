/** What "this" means in "explain this". */

import { commands, type DocumentSymbol, Range, SymbolKind, type TextDocument, workspace } from "vscode";
import { selectedLines } from "../chat/lines";
import type { Attachment } from "../chat/messages";

const UNITS = [
  SymbolKind.Function,
  SymbolKind.Method,
  SymbolKind.Constructor,
  SymbolKind.Class,
  SymbolKind.Struct,
];
const MOST_LINES = 30;

/** The selection, else the definition around the cursor, else its paragraph. */
export async function subjectAt(document: TextDocument, range: Range): Promise<Attachment> {
  if (!range.isEmpty) return attachmentOf(document, range);
  const symbols = await commands
    .executeCommand<DocumentSymbol[] | undefined>("vscode.executeDocumentSymbolProvider", document.uri)
    .then(undefined, () => undefined);
  return attachmentOf(document, innermost(symbols ?? [], range) ?? paragraph(document, range.start.line));
}

/** The selection if it is within a line, else the word at the cursor. */
export function wordAt(document: TextDocument, range: Range): string | undefined {
  const word = range.isEmpty ? document.getWordRangeAtPosition(range.start) : range;
  return word?.isSingleLine ? document.getText(word) : undefined;
}

export function attachmentOf(document: TextDocument, range: Range): Attachment {
  const lines = selectedLines(range.start, range.end);
  const whole = new Range(lines.startLine - 1, 0, lines.endLine - 1, Number.MAX_SAFE_INTEGER);
  const { uri } = document;
  return {
    ...lines,
    uri: uri.toString(),
    path: workspace.asRelativePath(uri),
    text: document.getText(whole),
  };
}

function innermost(symbols: DocumentSymbol[], range: Range): Range | undefined {
  // A provider of flat symbols gives neither `range` nor `children`.
  const around = (symbols as Partial<DocumentSymbol>[]).find((symbol) => symbol.range?.contains(range));
  const own = around?.kind !== undefined && UNITS.includes(around.kind) ? around.range : undefined;
  return around && (innermost(around.children ?? [], range) ?? own);
}

function paragraph(document: TextDocument, line: number): Range {
  const continues = (at: number) =>
    at >= 0 &&
    at < document.lineCount &&
    Math.abs(at - line) <= MOST_LINES &&
    !document.lineAt(at).isEmptyOrWhitespace;
  let [first, last] = [line, line];
  while (continues(first - 1)) first--;
  while (continues(last + 1)) last++;
  return document.lineAt(first).range.union(document.lineAt(last).range);
}
