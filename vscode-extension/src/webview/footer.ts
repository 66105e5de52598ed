/** What stands under an answer: the wait, or its notices and what can be done with it. */

import type { Turn } from "../chat/messages";
import { noticeIn } from "../errors";
import type { Claim } from "../protocol";
import { copyButton } from "./copy";
import { button, element } from "./dom";
import { post } from "./host";
import { iconButton } from "./icons";
import { notice } from "./notice";
import { activity, clock, progress } from "./wait";

export function footer(turn: Turn, traceButton: () => HTMLElement, recall: () => void): HTMLElement[] {
  if (turn.state === "running") return waiting(turn);
  if (turn.state === "failed") return [failure(turn, recall)];
  const actions = [...tools(turn), ...(turn.answer?.traceId ? [traceButton()] : [])];
  const closing = element("div", { class: "closing" }, element("span", { class: "actions" }, ...actions));
  closing.append(...cachedMark(turn), element("span", { class: "tally" }, tally(turn.checked.claims)));
  return [...remarks(turn), ...tourButton(turn), closing];
}

function tourButton({ id, answer }: Turn): HTMLElement[] {
  if (answer?.guide !== "tour") return [];
  const start = button({ class: "cure" }, () => post({ type: "startTour", id }), "Start Tour");
  return [element("div", { class: "cures" }, start)];
}

function waiting(turn: Turn): HTMLElement[] {
  const done = progress(turn, Date.now());
  const line = element(
    "p",
    { class: "wait" },
    element("span", { class: "spinner" }),
    element("span", {}, activity(turn)),
    element("span", { class: "clock" }, clock(turn, Date.now())),
  );
  if (done === undefined) return [line];
  return [line, element("progress", { value: done.toFixed(2), "aria-label": "Expected wait" })];
}

function failure(turn: Turn, recall: () => void): HTMLElement {
  const { id, question, error = "", errorCode, refused } = turn;
  const retry = button({ class: "cure" }, () => post({ type: "retry", id }), "Retry");
  // A diagram's question was not typed, so there is nothing to edit.
  const edit = question.connections ? [] : [button({ class: "cure" }, recall, "Edit Question")];
  return notice("error", { text: error, code: errorCode }, ...(refused ? edit : [retry]));
}

function remarks({ state, text, answer }: Turn): HTMLElement[] {
  if (state === "done") return answer?.notices.map((words) => notice("info", noticeIn(answer, words))) ?? [];
  return [
    element("p", { class: "hint" }, text ? "Stopped. Text without a mark was not checked." : "Stopped."),
  ];
}

function tools({ id, text, answer, diagram }: Turn): HTMLElement[] {
  return [
    ...(text || answer || diagram ? [copyButton("Copy", { type: "copyAnswer", id })] : []),
    iconButton("retry", "Retry", () => post({ type: "retry", id })),
    ...(answer ? [iconButton("note", "Save as note", () => post({ type: "saveNote", id }))] : []),
  ];
}

function cachedMark({ answer }: Turn): HTMLElement[] {
  const title = "The question, its evidence and the model are unchanged. Retry has the model write afresh.";
  return answer?.cached ? [element("span", { class: "cached", title }, "cached")] : [];
}

/** The streamed claims are the model's own; the answer's also count the quotes that lead it. */
function tally(claims: Claim[]): string {
  return ["supported", "unverified", "contradicted"]
    .flatMap((verdict) => {
      const count = claims.filter((claim) => claim.verdict === verdict).length;
      return count ? [`${count}\u00a0${verdict}`] : [];
    })
    .join(" · ");
}
