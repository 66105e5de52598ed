/** Whether cited lines are still as the answer had them. */

import type { Openable } from "../chat/messages";
import type { Located } from "../protocol";
import { request } from "./host";

export const STALE = { changed: "changed since this answer", gone: "gone since this answer" };

const states = new Map<string, Located["state"]>();
const checked = new Set<string>();

export function staleness({ uri, anchor }: { uri: string; anchor?: string }): keyof typeof STALE | undefined {
  const state = states.get(`${uri} ${anchor ?? ""}`);
  return state === "changed" || state === "gone" ? state : undefined;
}

export function doubtAll(): void {
  checked.clear();
}

/** One at a time, since looking for lines that are gone searches the workspace. */
export async function check(links: Openable[]): Promise<void> {
  for (const { uri, anchor = "" } of links) {
    const key = `${uri} ${anchor}`;
    if (!anchor || checked.has(key)) continue;
    checked.add(key);
    const state = await request("locate", { uri, anchor }).catch(() => undefined);
    if (state) states.set(key, state);
  }
}
