/** Tells the user, once each, of what keeps the server from working. */

import { type Disposable, type LogOutputChannel } from "vscode";
import { INSTALL, REINDEX, RESTART } from "../cures";
import { noticeIn } from "../errors";
import type { Layout } from "../install/layout";
import { buttonsFor, showFailure, warn } from "../notify";
import type { Notice } from "../protocol";
import type { Server } from "./server";
import type { ServerState } from "./state";

export function reportFailures(server: Server, layout: Layout, log: LogOutputChannel): Disposable {
  let lastError: string | undefined;
  let comparedVersions = false;
  return server.onDidChangeState((state) => {
    const error = errorOf(state);
    if (error && error.text !== lastError) {
      log.error(error.text);
      void showFailure(error, buttonsFor(error.code, [state.kind === "failed" ? RESTART : REINDEX]));
    }
    lastError = error?.text;
    if (state.kind !== "running" || comparedVersions) return;
    comparedVersions = true;
    const { version } = layout;
    if (version && server.version !== version) void warnOfMismatch(server.version ?? "unknown", version);
  });
}

function errorOf(state: ServerState): Notice | undefined {
  if (state.kind === "failed") return state.notice;
  return state.kind === "running" && state.status.error
    ? noticeIn(state.status, state.status.error)
    : undefined;
}

function warnOfMismatch(found: string, wanted: string): Promise<void> {
  const message = `This extension is made for ibid ${wanted}, and the server that it found is ${found}. Some features may fail.`;
  return warn(message, INSTALL);
}
