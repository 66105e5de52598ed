/** Opens a citation where its lines are now. */

import { ProgressLocation, window } from "vscode";
import { noticeOf } from "../errors";
import { notify, showFailure } from "../notify";
import type { Server } from "../server/server";
import { locate } from "./locate";
import type { Openable } from "./messages";
import { showQuote } from "./quote";
import { type ShowOptions, showSpan, UNREADABLE } from "./show";

const CHANGED = "The code has changed since this answer.";
const GONE = "The cited lines are gone.";
const UNANCHORED =
  "This link has no anchor, so its lines may have moved. Retry makes links that follow them.";

let latest: Openable | undefined;

export async function openSpan(server: Server, span: Openable, options?: ShowOptions): Promise<void> {
  latest = span;
  try {
    const progress = { location: ProgressLocation.Window, title: "Finding the cited lines" };
    const now = await window.withProgress(progress, () => locate(server, span));
    // A search of the workspace can end after that of a later click.
    if (latest !== span) return;
    if (now?.state === "gone") void warn(now.reason ?? GONE, span);
    else if (!(await showSpan(now ?? span, options))) void warn(UNREADABLE, span);
    else if (!now) void warn(UNANCHORED, span);
    else if (now.state === "changed") void warn(`${CHANGED} ${now.reason ?? ""}`, span);
  } catch (error) {
    void showFailure(noticeOf(error));
  }
}

async function warn(message: string, { path, text, quote = text }: Openable): Promise<void> {
  const accepted = await notify("Warning", message, ...(quote ? ["Show Quoted Text"] : []));
  if (accepted && quote) await showQuote(path, quote);
}
