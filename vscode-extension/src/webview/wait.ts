/** What is being done for a running turn, and for how long. */

import type { Turn } from "../chat/messages";

export function activity({ text, sources }: Turn): string {
  if (text) return "Writing";
  return sources.length === 0 ? "Searching" : "Reading the sources";
}

export function clock({ text, wait, startedAt }: Turn, now: number): string {
  const left = wait && !text ? (wait.until - now) / 1000 : 0;
  if (left > 90) return `about ${Math.round(left / 60)} min`;
  if (left > 0) return `about ${left > 10 ? Math.round(left / 5) * 5 : Math.ceil(left)} s`;
  const seconds = Math.floor((now - startedAt) / 1000);
  return seconds >= 2 ? `${seconds} s` : "";
}

/** It stops short of the end, which only the first word reaches. */
export function progress({ text, wait }: Turn, now: number): number | undefined {
  return wait && !text ? Math.min(0.97, (now - wait.from) / (wait.until - wait.from)) : undefined;
}
