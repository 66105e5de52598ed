/** What the status bar's menu holds in each state. */

import type { Status } from "../protocol";
import type { ServerState } from "../server/state";
import { count } from "../words";
import { PAUSED } from "./describe";

export interface Entry {
  label: string;
  description?: string;
  detail?: string;
  command: string;
}

const entry = (icon: string, label: string, command: string, description?: string): Entry => ({
  label: `$(${icon}) ${label}`,
  command: `ibid.${command}`,
  description,
});

const LOG = entry("output", "Show log", "showLog");
const SERVER = [
  entry("gear", "Settings", "openSettings"),
  entry("database", "Disk usage", "showDisk"),
  entry("debug-restart", "Restart server", "restart"),
  entry("pulse", "Diagnose", "diagnose"),
  LOG,
];

/** In named groups. */
export function entries(state: ServerState): Record<string, Entry[]> {
  if (state.kind === "installing") return { server: [LOG] };
  if (state.kind === "notInstalled")
    return { server: [entry("cloud-download", "Install server", "install"), ...SERVER] };
  const model = entry("hubot", "Set up a model", "setUp");
  if (state.kind !== "running") return { server: [model, ...SERVER] };
  const use = [entry("comment-discussion", "Ask a question", "ask"), entry("search", "Search", "search")];
  return { "": use, index: indexEntries(state.status), server: [model, ...SERVER] };
}

function indexEntries({ paused, skipped }: Status): Entry[] {
  return [
    ...(skipped.length
      ? [entry("eye-closed", "Skipped files", "showSkipped", count(skipped.length, "file"))]
      : []),
    paused
      ? { ...entry("play", "Resume indexing", "resume"), detail: PAUSED }
      : entry("debug-pause", "Pause indexing", "pause", "holds back the heavy work"),
    entry("sync", "Rebuild index", "reindex"),
    entry("library", "Sources", "listSources"),
  ];
}
