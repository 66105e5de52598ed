import { byline, kindOf } from "../chat/place";
import type { Citation } from "../protocol";
import { opener } from "./citations";
import { element } from "./dom";
import { excerpt } from "./excerpt";
import { highlight } from "./highlight";
import { language, spanLabel } from "./span";

/** The passages of one function or section come in a row. The longest stands for them. */
export function mainPassages(sources: Citation[]): Citation[] {
  const kept: Citation[] = [];
  for (const source of sources) {
    const last = kept.at(-1);
    if (!source.symbol || last?.uri !== source.uri || last.symbol !== source.symbol) kept.push(source);
    else if (source.quote.length > last.quote.length) kept[kept.length - 1] = source;
  }
  return kept;
}

export function sourceList(sources: Citation[], question: string): HTMLElement {
  return element("ul", {}, ...sources.map((source) => element("li", {}, sourceCard(source, question))));
}

function sourceCard(source: Citation, question: string): HTMLElement {
  const heading = element(
    "span",
    { class: "place" },
    ...spanLabel(source),
    element("bdi", { class: "folder" }, folder(source)),
  );
  const code = element("code", { class: "excerpt" });
  code.innerHTML = highlight(excerpt(source.quote, question), language(source));
  return opener("source", source, heading, code);
}

function folder(source: Citation): string {
  return kindOf(source) === "commit" ? byline(source) : source.path.split("/").slice(0, -1).join("/");
}
