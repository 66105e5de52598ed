/** `ibid doctor`, for someone whose only `ibid` is the extension's own. */

import { type LogOutputChannel, workspace } from "vscode";
import { Failure } from "../errors";
import { run } from "../install/run";
import { withProgress } from "../progress";
import { progressOf } from "../status/describe";
import { overrides } from "../status/overrides";
import { inEditorWords } from "../words";
import { NOT_INSTALLED } from "./life";
import type { Program } from "./program";
import type { Server } from "./server";
import { serverSettings } from "./settings";
import { asVariables } from "./variables";

export async function diagnose(program: Program, server: Server, log: LogOutputChannel): Promise<void> {
  const launch = await program.find();
  if (!launch) throw new Failure(NOT_INSTALLED);
  const env = { ...asVariables(serverSettings(), process.env), ...launch.env };
  const onLine = (line: string) => log.info(inEditorWords(line));
  const root = workspace.workspaceFolders?.[0]?.uri.fsPath ?? launch.cwd;
  log.show();
  await withProgress("Checking each part of ibid", (_, signal) =>
    // A failed check fails the program too, and the log has its cure.
    run(launch.command, ["doctor", "--root", root], { ...launch, env, signal, onLine }).catch(
      () => undefined,
    ),
  );
  for (const { text } of overrides()) log.warn(text);
  log.info(progressOf(server.state));
}
