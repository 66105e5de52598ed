import { curesFor } from "../cures";
import type { Notice } from "../protocol";
import { inEditorWords } from "../words";
import { button, element, withCodeSpans } from "./dom";
import { post } from "./host";
import { icon } from "./icons";

/** The text, with the buttons that cure what it reports. */
export function notice(level: "info" | "error", { text, code }: Notice, ...more: HTMLElement[]): HTMLElement {
  const cures = curesFor(code).map(({ title }) =>
    button({ class: "cure" }, () => post({ type: "cure", code, title }), title),
  );
  return element(
    "div",
    { class: `notice ${level}` },
    icon(level),
    element("p", {}, ...withCodeSpans(inEditorWords(text))),
    element("div", { class: "cures" }, ...cures, ...more),
  );
}
