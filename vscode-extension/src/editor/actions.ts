/** The code actions, and the commands behind them. Each command acts on the active editor's selection. */

import {
  CodeAction,
  type CodeActionContext,
  CodeActionKind,
  CodeActionTriggerKind,
  type Diagnostic,
  DiagnosticSeverity,
  Disposable,
  languages,
  Range,
  type TextDocument,
  type TextEditor,
  window,
} from "vscode";
import type { Attachment } from "../chat/messages";
import type { ChatView } from "../chat/view";
import { Refusal } from "../errors";
import { curable, offer } from "../notify";
import type { Server } from "../server/server";
import { showRelated } from "./related";
import { attachmentOf, subjectAt, wordAt } from "./subject";

const LINES_AROUND_ERROR = 3;
const IMPACT = "What breaks if I change this?";
const KIND = CodeActionKind.Empty.append("ibid");

export function registerActions(server: Server, chat: ChatView): Disposable {
  return Disposable.from(
    languages.registerCodeActionsProvider(
      { scheme: "file" },
      { provideCodeActions },
      { providedCodeActionKinds: [CodeActionKind.QuickFix, KIND] },
    ),
    onEditor("ibid.explainThis", async ({ document, selection }) =>
      chat.ask({ text: "Explain this.", attachment: withText(await subjectAt(document, selection)) }),
    ),
    onEditor("ibid.why", ({ document, selection }) =>
      chat.ask({
        text: "Why is this here?",
        attachment: withText(attachmentOf(document, selection)),
        why: true,
      }),
    ),
    onEditor("ibid.impact", ({ document, selection }) =>
      chat.ask({ text: IMPACT, attachment: withText(attachmentOf(document, selection)) }),
    ),
    onEditor("ibid.findRelated", async ({ document, selection }) =>
      showRelated(server, withText(await subjectAt(document, selection)), wordAt(document, selection)),
    ),
    onEditor("ibid.showConnections", (editor) => showConnections(chat, editor)),
    onEditor("ibid.explainError", (editor, problem) => explainError(chat, editor, problem)),
  );
}

function onEditor(
  command: string,
  action: (editor: TextEditor, argument?: unknown) => Promise<void>,
): Disposable {
  return curable(command, (argument?: unknown) => {
    const editor = window.activeTextEditor;
    return editor
      ? action(editor, argument)
      : void offer("Open a file, and put the cursor on the code that you mean.");
  });
}

function withText(attachment: Attachment): Attachment {
  if (!attachment.text?.trim())
    throw new Refusal("This line is blank. Put the cursor on the code that you mean.");
  return attachment;
}

/** The cursor's line is attached, so that a retry finds it after edits. */
function showConnections(chat: ChatView, { document, selection: { start } }: TextEditor): Promise<void> {
  const line = attachmentOf(document, new Range(start, start));
  const connections = { uri: line.uri, line: line.startLine, column: start.character };
  return chat.ask({
    text: "Show connections.",
    attachment: line.text?.trim() ? line : undefined,
    connections,
  });
}

function provideCodeActions(document: TextDocument, range: Range, context: CodeActionContext): CodeAction[] {
  const problem = worst(context.diagnostics);
  const fixes = problem
    ? [action("Explain this error", "ibid.explainError", CodeActionKind.QuickFix, problem)]
    : [];
  // Otherwise the light bulb would be lit on every line.
  if (range.isEmpty && context.triggerKind === CodeActionTriggerKind.Automatic) return fixes;
  if (!attachmentOf(document, range).text?.trim()) return fixes;
  const onName = range.isSingleLine && document.getWordRangeAtPosition(range.start);
  return [
    ...fixes,
    action("Explain this", "ibid.explainThis"),
    action("Why is this here?", "ibid.why"),
    action(IMPACT, "ibid.impact"),
    action("Find related", "ibid.findRelated"),
    ...(onName ? [action("Show connections", "ibid.showConnections")] : []),
  ];
}

function action(words: string, command: string, kind = KIND, problem?: Diagnostic): CodeAction {
  const title = `ibid: ${words}`;
  return Object.assign(new CodeAction(title, kind), { command: { title, command, arguments: [problem] } });
}

/** ibid's own diagnostics, on stale links in notes, explain themselves. */
function worst(diagnostics: readonly Diagnostic[]): Diagnostic | undefined {
  const serious = diagnostics.filter(
    ({ severity, source }) => severity <= DiagnosticSeverity.Warning && source !== "ibid",
  );
  return serious.sort((a, b) => a.severity - b.severity)[0];
}

async function explainError(
  chat: ChatView,
  { document, selection }: TextEditor,
  given: unknown,
): Promise<void> {
  const onLine = ({ range }: Diagnostic) =>
    range.start.line <= selection.end.line && selection.start.line <= range.end.line;
  const problem = isDiagnostic(given) ? given : worst(languages.getDiagnostics(document.uri).filter(onLine));
  if (!problem) return void offer("There is no error or warning on this line.");
  const { start, end } = problem.range;
  const around = new Range(
    Math.max(start.line - LINES_AROUND_ERROR, 0),
    0,
    end.line + LINES_AROUND_ERROR + 1,
    0,
  );
  const marked = /^[^`\n]{1,60}$/.exec(document.getText(problem.range))?.[0];
  const text = `Explain this error${marked ? ` at \`${marked}\`` : ""}: ${problem.message}`;
  await chat.ask({ text, attachment: attachmentOf(document, document.validateRange(around)) });
}

/** A menu passes the document's URI instead. */
function isDiagnostic(value: unknown): value is Diagnostic {
  return typeof value === "object" && value !== null && "message" in value;
}
