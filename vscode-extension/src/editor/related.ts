/** The passages that go with some lines. */

import type { Attachment } from "../chat/messages";
import { offer } from "../notify";
import type { Found } from "../protocol";
import type { Server } from "../server/server";
import { passageRow, pickPassage } from "./passages";
import { bestOfEachSymbol } from "./rows";

const LIMIT = 30;

export async function showRelated(server: Server, lines: Attachment, name?: string): Promise<void> {
  const { uri, startLine, endLine, text } = lines;
  await server.revive();
  const params = { uri, startLine, endLine, name, limit: LIMIT };
  const { hits } = await server.request<Found>("ibid/related", params);
  if (!hits.length) return void offer("Nothing else in the workspace is like these lines.");
  const pick = pickPassage();
  pick.placeholder =
    startLine === endLine ? `Related to line ${startLine}` : `Related to lines ${startLine}–${endLine}`;
  pick.matchOnDescription = pick.matchOnDetail = true;
  pick.items = bestOfEachSymbol(hits).map((hit) => passageRow(hit, text));
  pick.show();
}
