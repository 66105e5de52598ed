/** The LSP library takes longer to load than all the rest, so this is imported only once a server starts. */

import type { LogOutputChannel } from "vscode";
import {
  CloseAction,
  ErrorAction,
  ErrorCodes,
  LanguageClient,
  ResponseError,
  RevealOutputChannelOn,
  State,
} from "vscode-languageclient/node";
import type { Launch } from "./program";
import { hoverStyle, serverSettings } from "./settings";

export function createClient(
  { command, cwd, env }: Launch,
  paused: boolean,
  log: LogOutputChannel,
): LanguageClient {
  return new QuietClient(
    "ibid",
    "ibid",
    { command, args: ["lsp"], options: { cwd, env: { ...process.env, ...env } } },
    {
      documentSelector: [{ scheme: "file" }],
      initializationOptions: () => ({
        settings: serverSettings(),
        paused,
        statusNotifications: true,
        clientCommands: true,
        briefHover: hoverStyle() === "brief",
      }),
      middleware: {
        provideHover: (document, position, token, next) =>
          hoverStyle() === "off" ? undefined : next(document, position, token),
      },
      // After a crash the next question starts a new server, so one that always crashes does not loop.
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue }),
        closed: () => ({ action: CloseAction.DoNotRestart, handled: true }),
      },
      initializationFailedHandler: () => false,
      markdown: { isTrusted: { enabledCommands: ["ibid.explain"] }, supportHtml: false },
      outputChannel: log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
    },
  );
}

export function onCrash(client: LanguageClient, crashed: () => void): void {
  client.onDidChangeState(({ oldState, newState }) => {
    if (oldState === State.Running && newState === State.Stopped) crashed();
  });
}

/** Whether the server itself said what is wrong. */
export function isRefusal(error: unknown): boolean {
  return error instanceof ResponseError && !isDisconnection(error);
}

export function isDisconnection(error: unknown): boolean {
  const codes: number[] = [
    ErrorCodes.PendingResponseRejected,
    ErrorCodes.ConnectionInactive,
    ErrorCodes.MessageWriteError,
  ];
  return error instanceof ResponseError && codes.includes(error.code);
}

/** The library raises several notifications for one failure. They go to the log, and ibid shows one with a cure. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}
