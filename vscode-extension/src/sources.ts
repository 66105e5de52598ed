/** Lists, adds and removes the extra sources that are searched beside the workspace. */

import * as path from "node:path";
import { type QuickPickItem, ThemeIcon, window } from "vscode";
import { ADD_SOURCE, type Cure } from "./cures";
import { apply, offer } from "./notify";
import type { Server } from "./server/server";
import { literal } from "./words";

interface Source {
  name: string;
  location: string;
  remote: boolean;
  everywhere: boolean;
  missing: boolean;
}

const REMOVE = { iconPath: new ThemeIcon("trash"), tooltip: "Remove Source" };

export async function listSources(server: Server): Promise<void> {
  const pick = window.createQuickPick<QuickPickItem & { source?: Source }>();
  const rows = (await sources(server)).map((source) => ({ ...rowOf(source), buttons: [REMOVE] }));
  pick.title = "Sources";
  pick.placeholder = "Folders and shared indexes that ibid searches beside the workspace";
  pick.items = [...rows, { label: "$(add) Add a source…", alwaysShow: true }];
  pick.onDidAccept(() => {
    const source = pick.selectedItems[0]?.source;
    pick.hide();
    void (source ? enter(source) : apply(ADD_SOURCE));
  });
  pick.onDidTriggerItemButton(({ item }) => {
    pick.hide();
    void apply(removal(item.source?.name));
  });
  pick.onDidHide(() => pick.dispose());
  pick.show();
}

export async function addSource(server: Server): Promise<void> {
  const taken = (await sources(server)).map(({ name }) => name);
  const location = await askLocation();
  const name = location && (await askName(location, taken));
  const scopes = [
    { label: "This workspace", everywhere: false },
    { label: "Every workspace", everywhere: true },
  ];
  const scope =
    name &&
    (await window.showQuickPick(scopes, { title: ADD_SOURCE.title, placeHolder: "Where to search it" }));
  if (!scope) return;
  await server.request("ibid/addSource", { name, location, everywhere: scope.everywhere });
  void offer(`Added ${name}. Write source:${name} in a search or a question to look only there.`);
}

export async function removeSource(server: Server, given?: string): Promise<void> {
  const rows = (await sources(server)).map(rowOf);
  if (!rows.length) return void offer("There are no sources to remove.", ADD_SOURCE);
  const name = given ?? (await window.showQuickPick(rows, { title: REMOVE.tooltip }))?.source.name;
  if (!name) return;
  await server.request("ibid/removeSource", { name });
  void offer(`ibid no longer searches ${name}. Its files are untouched.`);
}

export async function sources(server: Server): Promise<Source[]> {
  await server.revive();
  return (await server.request<{ sources: Source[] }>("ibid/sources", {})).sources;
}

/** Lists what the source holds, in the search box. */
function enter({ name, location, missing }: Source): Promise<void> {
  if (missing) return offer(`${location} is missing. Bring it back, or remove the source.`, removal(name));
  return apply({ title: "Search", command: "ibid.search", arguments: [`source:${name} `] });
}

function removal(name: string | undefined): Cure {
  return { title: REMOVE.tooltip, command: "ibid.removeSource", arguments: [name] };
}

function rowOf(source: Source): QuickPickItem & { source: Source } {
  const label = `$(${source.remote ? "cloud" : "folder"}) ${literal(source.name)}`;
  const description = `${source.everywhere ? "every" : "this"} workspace${source.missing ? " · the folder is missing" : ""}`;
  return { source, label, description, detail: literal(source.location) };
}

async function askLocation(): Promise<string | undefined> {
  const folder = { label: "$(folder) A folder", detail: "Notes, a wiki or another repository" };
  const shared = {
    label: "$(cloud) A shared index",
    detail: "One that your team publishes with `ibid share publish`",
  };
  const kind = await window.showQuickPick([folder, shared], { title: ADD_SOURCE.title });
  if (kind === shared)
    return (
      await window.showInputBox({ title: ADD_SOURCE.title, prompt: "Its address, such as s3://bucket/wiki" })
    )?.trim();
  const options = {
    title: ADD_SOURCE.title,
    openLabel: "Add",
    canSelectFolders: true,
    canSelectFiles: false,
  };
  return kind && (await window.showOpenDialog(options))?.[0]?.fsPath;
}

function askName(location: string, taken: string[]): Thenable<string | undefined> {
  const value = path
    .basename(location)
    .replace(/[^\w.-]+/g, "-")
    .replace(/^\W+|\W+$/g, "")
    .toLowerCase();
  const validateInput = (name: string) => {
    if (["workspace", ...taken].includes(name)) return "This name is taken.";
    return /^\w[\w.-]{0,39}$/.test(name) ? undefined : "Use up to 40 letters, digits, dots and dashes.";
  };
  return window.showInputBox({
    title: ADD_SOURCE.title,
    prompt: "A name, which citations show",
    value,
    validateInput,
  });
}
