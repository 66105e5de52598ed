/** Chooses the server's program and working directory. A workspace supplies neither. */

import { accessSync, constants, realpathSync, statSync } from "node:fs";
import * as path from "node:path";
import { Failure } from "../errors";
import { executable } from "../install/layout";

export interface Machine {
  env: Record<string, string | undefined>;
  home: string;
  workspaceFolders: string[];
  /** The program in the extension's own environment, if that is built. */
  own?: string;
}

interface Candidate {
  origin: string;
  file: string;
}

export const PROGRAM = executable("ibid");

export function locateServer(
  setting: string,
  machine: Machine,
  log: (line: string) => void,
): string | undefined {
  if (setting) return configuredServer(setting, machine, log);
  log(`The extension's environment: ${machine.own ?? "not built"}`);
  if (machine.own) return machine.own;
  for (const { origin, file } of candidates(machine)) {
    const objection = objectionTo(file) ?? (inWorkspace(file, machine) ? "inside the workspace" : undefined);
    log(`${origin}: ${file}: ${objection ?? "found"}`);
    if (!objection) return file;
  }
  return undefined;
}

export function pythonsOn(machine: Machine): string[] {
  const names = ["python3.12", "python3.13", "python3.11", "python3.14", "python3", "python"].map(executable);
  const folders = (machine.env.PATH ?? "").split(path.delimiter);
  const files = names.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  return files.filter((file) => !objectionTo(file) && !inWorkspace(file, machine));
}

/** Python can import from its working directory, so a clone's `json.py` must not be there. */
export function workingDirectory(machine: Machine): string {
  return inWorkspace(machine.home, machine) ? path.parse(machine.home).root : machine.home;
}

/** Only the user can write this setting, so it may name any place, and a wrong one is not passed over. */
function configuredServer(setting: string, machine: Machine, log: (line: string) => void): string {
  const file = /^~[/\\]/.test(setting) ? path.join(machine.home, setting.slice(2)) : setting;
  const objection = objectionTo(file);
  log(`ibid.serverPath: ${file}: ${objection ?? "found"}`);
  if (!objection) return file;
  throw new Failure({
    text: `\`ibid.serverPath\` is ${JSON.stringify(setting)}, which is ${objection}. Correct it or clear it.`,
    code: "bad-server-path",
  });
}

function candidates({ env, home }: Machine): Candidate[] {
  const within = (origin: string, folders: (string | undefined)[]) =>
    folders.flatMap((folder) => (folder ? [{ origin, file: path.join(folder, PROGRAM) }] : []));
  return [
    ...within("PATH", (env.PATH ?? "").split(path.delimiter)),
    // An editor started from a dock or a menu often lacks the shell's PATH.
    ...within("uv or pipx", [
      env.UV_TOOL_BIN_DIR,
      env.PIPX_BIN_DIR,
      env.XDG_BIN_HOME,
      path.join(home, ".local", "bin"),
    ]),
  ];
}

function objectionTo(file: string): string | undefined {
  if (!path.isAbsolute(file)) return "not an absolute path";
  try {
    if (!statSync(file).isFile()) return "not a file";
    accessSync(file, constants.X_OK);
    return undefined;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EACCES" ? "not executable" : "missing";
  }
}

function inWorkspace(file: string, { workspaceFolders }: Machine): boolean {
  const spellings = [path.join(resolved(path.dirname(file)), path.basename(file)), resolved(file)];
  return workspaceFolders.some((folder) =>
    spellings.some((spelling) => contains(resolved(folder), spelling)),
  );
}

function contains(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}

function resolved(file: string): string {
  try {
    return realpathSync.native(file);
  } catch {
    return file;
  }
}
