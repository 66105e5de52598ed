import { Uri, window, workspace, type WorkspaceFolder } from "vscode";
import { Failure } from "../errors";
import { retrying } from "../notify";
import type { Answer, NoteParams } from "../protocol";
import type { Server } from "../server/server";
import { createNote, noteFile, problemWith, suggestedPath } from "./destination";
import type { Turn } from "./messages";
import { withSubject } from "./subject";

export async function saveNote(server: Server, turn: Turn | undefined): Promise<void> {
  if (!turn?.answer) return;
  const params = { question: withSubject(turn), answer: turn.answer };
  await retrying("The note was not saved.", () => save(server, params));
}

/** The server is asked twice: for the name to suggest, then for links that work from the chosen place. */
async function save(server: Server, params: NoteParams): Promise<void> {
  const file = await pickFile(folderOf(params.answer), (await server.note(params)).fileName);
  if (!file) return;
  await createNote(file.fsPath, (await server.note({ ...params, uri: file.toString() })).text);
  await window.showTextDocument(file, { preview: false });
}

function folderOf({ sources: [best] }: Answer): WorkspaceFolder {
  const folder =
    (best && workspace.getWorkspaceFolder(Uri.parse(best.uri))) ?? workspace.workspaceFolders?.[0];
  if (!folder)
    throw new Failure({
      text: "No folder is open. Open the one that the answer is about.",
      code: "no-folder",
    });
  return folder;
}

/** A save dialog cannot start in a `notes` folder that does not exist yet. */
async function pickFile({ name, uri }: WorkspaceFolder, fileName: string): Promise<Uri | undefined> {
  const value = suggestedPath(uri.fsPath, fileName);
  const typed = await window.showInputBox({
    title: `Save as note in ${name}`,
    prompt: "The note's path. Missing folders are created.",
    value,
    valueSelection: [value.indexOf("/") + 1, value.lastIndexOf(".")],
    ignoreFocusOut: true,
    validateInput: (path) => problemWith(uri.fsPath, path),
  });
  return typed ? Uri.file(noteFile(uri.fsPath, typed)) : undefined;
}
