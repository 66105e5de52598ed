/** Opens a citation where its lines are now. */

import { ProgressLocation, window } from "vscode";
import { noticeOf } from "../errors";
import { notify, showFailure } from "../notify";
import type { Located } from "../protocol";
import type { Server } from "../server/server";
import type { Openable } from "./messages";
import { showQuote } from "./quote";
import { type ShowOptions, showSpan, UNREADABLE } from "./show";

const CHANGED = "The code has changed since this answer.";
const GONE = "The cited lines are gone.";

let latest: Openable | undefined;

export async function openSpan(server: Server, span: Openable, options?: ShowOptions): Promise<void> {
  latest = span;
  try {
    const now = await locate(server, span);
    // A search of the workspace can end after that of a later click.
    if (latest !== span) return;
    if (now.state === "gone") void warn(now.reason ?? GONE, span);
    else if (!(await showSpan(now, options))) void warn(UNREADABLE, span);
    else if (now.state === "changed") void warn(`${CHANGED} ${now.reason ?? ""}`, span);
  } catch (error) {
    void showFailure(noticeOf(error));
  }
}

async function locate(server: Server, { anchor, ...span }: Openable): Promise<Located> {
  if (!anchor) return { ...span, state: "current" };
  await server.revive();
  const progress = { location: ProgressLocation.Window, title: "Finding the cited lines" };
  return window.withProgress(progress, () =>
    server.request<Located>("ibid/locate", { anchor, uri: span.uri }),
  );
}

async function warn(message: string, { path, quote }: Openable): Promise<void> {
  const accepted = await notify("Warning", message, ...(quote ? ["Show Quoted Text"] : []));
  if (accepted && quote) await showQuote(path, quote);
}
