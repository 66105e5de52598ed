import { noticeIn } from "../errors";
import type { Notice, Status } from "../protocol";
import type { ServerState } from "../server/state";
import { count, literal } from "../words";

export const PAUSED = "Embedding and long runs of documents and commits wait. Saved files are still indexed.";

export interface Description {
  text: string;
  details: string[];
  failed?: boolean;
}

export function describe(state: ServerState): Description {
  switch (state.kind) {
    case "notInstalled":
      return { text: "$(cloud-download) ibid: install", details: ["The server is not installed."] };
    case "installing":
      return { text: "$(loading~spin) ibid: installing", details: ["The server is being installed."] };
    case "stopped":
      return { text: "$(circle-slash) ibid: stopped", details: ["The next question or search starts it."] };
    case "noFolder":
      return { text: "$(circle-slash) ibid", details: ["Open a folder to ask about it."] };
    case "starting":
      return { text: "$(loading~spin) ibid: starting", details: ["The server is starting."] };
    case "failed":
      return { text: "$(error) ibid: not running", details: [state.notice.text], failed: true };
    case "running": {
      const { remoteHost, notices } = state.status;
      const { text, details, failed } = describeIndex(state.status);
      const remote = remoteHost ? [`Questions and passages go to ${remoteHost}.`] : [];
      return {
        text: remoteHost ? `${text} $(cloud) ${literal(remoteHost)}` : text,
        details: [...details, ...remote, ...notices],
        failed,
      };
    }
  }
}

function describeIndex(status: Status): Description {
  const size = sizeOf(status);
  if (status.paused && status.state !== "error")
    return { text: "$(debug-pause) ibid: paused", details: [`${size}.`, PAUSED] };
  switch (status.state) {
    case "indexing":
      return { text: "$(sync~spin) ibid: indexing", details: [`${size} so far.`] };
    case "embedding":
      return {
        text: `$(sync~spin) ibid: embedding ${Math.floor((100 * status.embedded) / Math.max(status.chunks, 1))}%`,
        details: [`${size}.`, "You can ask now. Search by meaning improves as this finishes."],
      };
    case "ready":
      return { text: `$(${status.notices.length ? "info" : "check"}) ibid: ready`, details: [`${size}.`] };
    case "error":
      return { text: "$(error) ibid: error", details: [status.error ?? "See the log."], failed: true };
  }
}

function sizeOf({ files, chunks, skipped }: Status): string {
  const leftOut = skipped.length ? `, ${skipped.length.toLocaleString("en")} skipped` : "";
  return `${count(files, "file")}, ${count(chunks, "passage")}${leftOut}`;
}

/** One line, for the top of the menu. */
export function progressOf(state: ServerState): string {
  const words = describe(state)
    .text.replace(/\$\(.*?\) /, "")
    .replace("$(cloud)", "· model at");
  if (state.kind !== "running") return words;
  return `${words} · ${sizeOf(state.status)}`;
}

export function problemsOf(state: ServerState): Notice[] {
  if (state.kind === "failed") return [state.notice];
  if (state.kind === "noFolder") return [{ text: "No folder is open.", code: "no-folder" }];
  if (state.kind !== "running") return [];
  return [state.status.error ?? [], state.status.notices].flat().map((text) => noticeIn(state.status, text));
}
