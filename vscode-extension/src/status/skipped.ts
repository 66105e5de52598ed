/** The files that the index leaves out, each with its reason and its cure. */

import { commands, FileType, Uri, window, workspace } from "vscode";
import { settings } from "../cures";
import { offer } from "../notify";
import type { Status } from "../protocol";
import type { Server } from "../server/server";
import { sources } from "../sources";
import { count, literal, plain, settingIn } from "../words";

type Skipped = Status["skipped"][number];

export async function showSkipped(server: Server): Promise<void> {
  const { skipped } = await server.request<Status>("ibid/status", {});
  if (!skipped.length) return void offer("No file is skipped. Those that .gitignore names are not counted.");
  const items = skipped.map((one) => ({
    ...one,
    label: literal(one.path),
    description: literal(plain(one.reason)),
  }));
  const chosen = await window.showQuickPick(items, {
    title: count(skipped.length, "Skipped File"),
    matchOnDescription: true,
    placeHolder: "Filter by path or reason",
  });
  if (chosen) await explain(server, chosen);
}

/** A skipped file may be huge or secret, so it is opened only on request. */
async function explain(server: Server, { path, reason }: Skipped): Promise<void> {
  const [found, setting] = [await find(server, path), settingIn(reason)];
  if (found && workspace.getWorkspaceFolder(found.uri))
    await commands.executeCommand("revealInExplorer", found.uri);
  const open = found?.isFile ? [{ title: "Open File", command: "vscode.open", arguments: [found.uri] }] : [];
  void offer(`${path} is skipped: ${reason}.`, ...(setting ? [settings(setting)] : []), ...open);
}

/** The path of an extra source's file begins with the source's name. */
async function find(server: Server, path: string): Promise<{ uri: Uri; isFile: boolean } | undefined> {
  const inSources = (await sources(server))
    .filter(({ name }) => path.startsWith(`${name}:`))
    .map(({ name, location }) => Uri.joinPath(Uri.file(location), path.slice(name.length + 1)));
  const inFolders = (workspace.workspaceFolders ?? []).map((folder) => Uri.joinPath(folder.uri, path));
  for (const uri of [...inSources, ...inFolders]) {
    const stat = await workspace.fs.stat(uri).then(undefined, () => undefined);
    if (stat) return { uri, isFile: Boolean(stat.type & FileType.File) };
  }
  return undefined;
}
