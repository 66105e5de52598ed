import type { Code } from "./cures";
import type { Notice } from "./protocol";

/** JSON-RPC's code for a request that is wrong in itself. */
const INVALID_PARAMS = -32602;

/** Holds its notice where an error from the server does. */
export class Failure extends Error {
  constructor(readonly data: Notice) {
    super(data.text);
  }
}

export class Refusal extends Error {
  readonly code = INVALID_PARAMS;
}

/** Whether there is no point in trying again: the request is at fault, and no button cures that. */
export function isFinal(error: unknown): boolean {
  return (Object(error) as { code?: unknown }).code === INVALID_PARAMS && !noticeOf(error).code;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function noticeOf(error: unknown): Notice {
  const { code, data } = Object(error) as { code?: unknown; data?: { code?: Code } | null };
  return { text: messageOf(error), code: code === "ENOSPC" ? "disk-full" : data?.code };
}

/** One of a result's texts, with the code that its `problems` give it. */
export function noticeIn({ problems }: { problems?: Notice[] }, text: string): Notice {
  return problems?.find((problem) => problem.text === text) ?? { text };
}
