/** The page's line to the extension. */

import type { FromPage, Requests, ToPage } from "../chat/messages";
import { Failure } from "../errors";

/** What outlasts the page. */
export interface Draft {
  text: string;
  deep: boolean;
}

const api = acquireVsCodeApi<Draft>();
const pending = new Map<number, Waiter>();
let requests = 0;

interface Waiter {
  resolve: (result: never) => void;
  reject: (error: Error) => void;
}

export function post(message: FromPage): void {
  api.postMessage(message);
}

export function request<Name extends keyof Requests>(
  name: Name,
  argument: Parameters<Requests[Name]>[0],
): Promise<ReturnType<Requests[Name]>> {
  return new Promise((resolve, reject) => {
    pending.set(++requests, { resolve, reject });
    post({ type: "request", request: requests, name, argument });
  });
}

export function settle({ request, result, error }: ToPage & { type: "reply" }): void {
  if (error === undefined) pending.get(request)?.resolve(result as never);
  else pending.get(request)?.reject(new Failure(error));
  pending.delete(request);
}

export function keptDraft(): Draft {
  return api.getState() ?? { text: "", deep: false };
}

export function keepDraft(draft: Draft): void {
  api.setState(draft);
}
