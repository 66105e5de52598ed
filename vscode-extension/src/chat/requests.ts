/** Answers what the page asks for. */

import { noticeOf } from "../errors";
import type { Completion, Located } from "../protocol";
import type { Server } from "../server/server";
import type { Conversation } from "./conversation";
import type { FromPage, Requests, ToPage } from "./messages";

type Handlers = {
  [Name in keyof Requests]: (argument: Parameters<Requests[Name]>[0]) => Promise<ReturnType<Requests[Name]>>;
};

export async function reply(
  server: Server,
  conversation: Conversation,
  { request, name, argument }: FromPage & { type: "request" },
): Promise<ToPage> {
  try {
    return { type: "reply", request, result: await handlers(server, conversation)[name](argument as never) };
  } catch (error) {
    return { type: "reply", request, error: noticeOf(error) };
  }
}

function handlers(server: Server, conversation: Conversation): Handlers {
  return {
    complete: async (word) =>
      (await server.request<{ items: Completion[] }>("ibid/complete", { word })).items,
    locate: async (cited) => (await server.request<Located>("ibid/locate", cited)).state,
    trace: async (turn) => {
      await server.revive();
      const id = conversation.find(turn)?.answer?.traceId;
      return (await server.request<{ markdown: string }>("ibid/trace", { id })).markdown;
    },
  };
}
