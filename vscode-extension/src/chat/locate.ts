/** Where the lines behind a link are now. */

import { Range, Uri } from "vscode";
import { attachmentOf } from "../editor/subject";
import { Refusal } from "../errors";
import type { Located } from "../protocol";
import type { Server } from "../server/server";
import { nearestLine } from "./lines";
import type { Attachment } from "./messages";
import { documentAt } from "./show";

const GONE = "The lines that this question is about are gone. Select the code that you mean, and ask again.";

/** Nothing if the link has neither an anchor nor its text. */
export async function locate(
  server: Server,
  { anchor, text, ...span }: Attachment,
): Promise<Located | undefined> {
  if (anchor) {
    await server.revive();
    return server.request<Located>("ibid/locate", { anchor, uri: span.uri });
  }
  if (!text) return undefined;
  const document = await documentAt(Uri.parse(span.uri, true));
  const startLine = document && nearestLine(document.getText(), text, span.startLine);
  if (!startLine) return { state: "gone" };
  return { ...span, startLine, endLine: startLine + span.endLine - span.startLine, state: "moved" };
}

/** The lines to ask about: where they are now, as they are now, and with an anchor if a file holds them. */
export async function follow(server: Server, attachment: Attachment): Promise<Attachment> {
  if (!attachment.uri.startsWith("file:")) return attachment;
  const now = (await locate(server, attachment)) ?? { ...attachment, state: "current" };
  const document = now.state !== "gone" && (await documentAt(Uri.parse(now.uri, true)));
  if (!document) throw new Refusal(GONE);
  const selection = attachmentOf(document, new Range(now.startLine - 1, 0, now.endLine, 0));
  await server.revive();
  // The question itself reports whatever is wrong, and without an anchor the lines are found by their text.
  const anchored = await server
    .request<{ anchor: string }>("ibid/anchor", { selection })
    .catch(() => undefined);
  return { ...selection, ...anchored };
}
