/** Shows what ibid keeps on disk, and removes what the user ticks. */

import { lstat, readdir } from "node:fs/promises";
import * as path from "node:path";
import { ConfigurationTarget, type ExtensionContext, type QuickPickItem, window, workspace } from "vscode";
import type { ChatView } from "../chat/view";
import { INSTALL } from "../cures";
import { messageOf } from "../errors";
import { remove } from "../install/build";
import type { Installer } from "../install/installer";
import { run } from "../install/run";
import { offer } from "../notify";
import type { Launch, Program } from "../server/program";
import type { Server } from "../server/server";
import { forgetToken } from "../server/token";
import { SERVER_SETTINGS } from "../server/variables";
import { literal, size } from "../words";

interface Kept {
  name: string;
  description: string;
  paths: string[];
  bytes: number;
  spared: boolean;
}

export interface Parts {
  context: ExtensionContext;
  program: Program;
  installer: Installer;
  server: Server;
  chat: ChatView;
}

export async function showDisk(parts: Parts): Promise<void> {
  const launch = await parts.program.find().catch(() => undefined);
  const measured = Promise.all([serverItems(launch), ownItems(parts)]);
  const rows = measured.then((groups) => groups.flat().filter(isWorthListing).map(rowOf));
  const options = {
    title: "What ibid Keeps on Disk",
    placeHolder: "Tick what to remove",
    canPickMany: true,
  } as const;
  const ticked = ((await window.showQuickPick(rows, options)) ?? []).map((row) => row.item);
  if (!ticked.length || !(await confirmed(ticked))) return;
  const [theirs, ours] = await measured;
  await parts.server.whileStopped(async () => {
    if (launch) await removeServerItems(launch, theirs, ticked);
    if (ticked.some(({ name }) => name === "conversations")) await parts.chat.forget();
    if (ticked.some(({ name }) => name === "settings")) await forgetSettings(parts.context);
    for (const item of ours) if (ticked.includes(item)) await Promise.all(item.paths.map(remove));
  });
  void offer(`Removed ${total(ticked)}. ibid is stopped until you use it again.`);
}

/** The editor's settings and token take no room of their own. */
function isWorthListing({ name, bytes }: Kept): boolean {
  return bytes > 0 || name === "settings";
}

function rowOf(item: Kept): QuickPickItem & { item: Kept } {
  const description = item.bytes ? size(item.bytes) : "";
  const more = item.paths.length > 1 ? ` and ${item.paths.length - 1} more` : "";
  const detail = literal(`${item.paths[0] ?? "In the editor"}${more}`);
  return { item, label: literal(item.description), description, detail, picked: !item.spared };
}

async function confirmed(items: Kept[]): Promise<boolean> {
  const lost = items.filter((item) => item.spared).map((item) => item.name);
  const detail = lost.length
    ? `Your ${lost.join(" and ")} cannot be brought back.`
    : "Conversations and settings stay. The rest is rebuilt or downloaded again when you need it.";
  const options = { modal: true, detail: `${detail} Close other windows that use ibid first.` };
  return Boolean(await window.showWarningMessage(`Remove ${total(items)}?`, options, "Remove"));
}

function total(items: Kept[]): string {
  return size(items.reduce((sum, item) => sum + item.bytes, 0));
}

/** A broken server must not keep its own environment from being removed. */
async function serverItems(launch?: Launch): Promise<Kept[]> {
  try {
    return launch
      ? (JSON.parse(await run(launch.command, ["disk", "--json"], launch)) as { items: Kept[] }).items
      : [];
  } catch (error) {
    void offer(`Indexes and models are not listed, because the server failed: ${messageOf(error)}`, INSTALL);
    return [];
  }
}

async function removeServerItems(launch: Launch, items: Kept[], ticked: Kept[]): Promise<void> {
  if (!items.some((item) => ticked.includes(item))) return;
  const flags = items.flatMap((item) => {
    if (item.spared) return ticked.includes(item) ? ["--settings"] : [];
    return ticked.includes(item) ? [] : ["--keep", item.name];
  });
  await run(launch.command, ["disk", "--remove", "--yes", "--json", ...flags], launch);
}

async function ownItems({ context, installer }: Parts): Promise<Kept[]> {
  return [
    await measure("server", "The server and its Python", installer.layout.folder, false),
    await measure(
      "conversations",
      "Conversations, of every workspace",
      path.join(context.globalStorageUri.fsPath, "conversations"),
      true,
    ),
  ];
}

async function measure(name: string, description: string, folder: string, spared: boolean): Promise<Kept> {
  return { name, description, spared, bytes: await bytesIn(folder), paths: [folder] };
}

async function bytesIn(place: string): Promise<number> {
  const found = await lstat(place).catch(() => undefined);
  if (!found?.isDirectory()) return found?.size ?? 0;
  const names = await readdir(place).catch(() => []);
  const sizes = await Promise.all(names.map((name) => bytesIn(path.join(place, name))));
  return sizes.reduce((sum, each) => sum + each, 0);
}

async function forgetSettings({ secrets }: ExtensionContext): Promise<void> {
  await forgetToken(secrets);
  const configuration = workspace.getConfiguration("ibid");
  for (const key of [...SERVER_SETTINGS, "serverPath", "hover"])
    if (configuration.inspect(key)?.globalValue !== undefined)
      await configuration.update(key, undefined, ConfigurationTarget.Global);
}
