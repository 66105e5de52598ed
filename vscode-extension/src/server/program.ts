/** How to run `ibid`, whether as the language server, for an agent or for one command. */

import { homedir } from "node:os";
import { type LogOutputChannel, type SecretStorage, workspace } from "vscode";
import type { Layout } from "../install/layout";
import { locateServer, type Machine, workingDirectory } from "./locate";
import { serverPath } from "./settings";
import { storedSecrets } from "./token";

export interface Launch {
  command: string;
  cwd: string;
  /** On top of the editor's own variables. */
  env: Record<string, string>;
}

export class Program {
  constructor(
    private readonly layout: Layout,
    private readonly secrets: SecretStorage,
    private readonly log: LogOutputChannel,
  ) {}

  /** Nothing if no server is installed. */
  async find(): Promise<Launch | undefined> {
    const machine = { ...thisMachine(), own: this.layout.program() };
    const command = locateServer(serverPath(), machine, (line) => this.log.info(line));
    if (!command) return undefined;
    return { command, cwd: workingDirectory(machine), env: await storedSecrets(this.secrets) };
  }
}

export function thisMachine(): Machine {
  const workspaceFolders = (workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
  return { env: process.env, home: homedir(), workspaceFolders };
}
