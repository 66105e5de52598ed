import { type ConfigurationChangeEvent, type ExtensionContext, window, workspace } from "vscode";
import { offerToAgents } from "./agents";
import { ChatView } from "./chat/view";
import { registerCommands } from "./commands";
import { registerActions } from "./editor/actions";
import { provideTexts } from "./editor/texts";
import { messageOf } from "./errors";
import { removeUnusedLayers } from "./install/build";
import { Installer } from "./install/installer";
import { reportFailures } from "./server/failure";
import { Program } from "./server/program";
import { Server } from "./server/server";
import { welcome } from "./setup/welcome";
import { createStatusBar } from "./status/bar";
import { warnOfOverrides } from "./status/overrides";

let close: (() => Promise<unknown>) | undefined;

/** Only registers things. Whatever reads the disk or starts a program comes after it has returned. */
export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("ibid", { log: true });
  const installer = new Installer(context, log);
  const program = new Program(installer.layout, context.secrets, log);
  const server = new Server(program, installer, log, context.workspaceState);
  const chat = new ChatView(server, context);
  context.subscriptions.push(
    log,
    chat,
    createStatusBar(server),
    warnOfOverrides(),
    provideTexts(server),
    registerActions(server, chat),
    ...registerCommands({ context, program, installer, server, chat }, log),
    offerToAgents(program, server),
    reportFailures(server, installer.layout, log),
    welcome(server, context.globalState),
    workspace.onDidChangeConfiguration((change) => follow(change, server)),
    context.secrets.onDidChange(() => server.state.kind === "stopped" || server.restart()),
  );
  close = () => Promise.all([server.stop(), chat.saved()]);
  server
    .restart()
    .then(() => removeUnusedLayers(installer.layout))
    .catch((error: unknown) => log.warn(messageOf(error)));
}

export async function deactivate(): Promise<void> {
  await close?.();
}

/** The program, and the token that belongs to the host, are fixed when the server starts. */
function follow(change: ConfigurationChangeEvent, server: Server): void {
  if (server.state.kind === "stopped") return;
  if (
    ["ibid.serverPath", "ibid.ollamaHost", "ibid.openaiUrl"].some((key) => change.affectsConfiguration(key))
  )
    void server.restart();
  else if (change.affectsConfiguration("ibid")) server.sendSettings();
}
