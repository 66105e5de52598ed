/** The few cited lines that stand under a sentence, for the reader to judge it by. */

import type { Citation, Claim } from "../protocol";
import { link } from "./citations";
import { element } from "./dom";
import { excerpt } from "./excerpt";
import { highlight } from "./highlight";
import { language } from "./span";

const MOST_PLACES = 3;
const MOST_CHARACTERS = 600;

/** Three lines of one place, two each of two, or one each of three. */
export function evidence(claim: Claim, cited: Citation[]): HTMLElement {
  const shown = cited.slice(0, MOST_PLACES);
  const lines = shown.map((one) => linesOf(one, claim, MOST_PLACES + 1 - shown.length));
  return element("span", { class: "evidence" }, ...lines);
}

/** The keyboard reaches the same place by the sentence's chip. */
function linesOf(citation: Citation, { text }: Claim, most: number): HTMLElement {
  const lines = excerpt(citation.quote, text, most).slice(0, MOST_CHARACTERS);
  const code = element("code");
  code.innerHTML = highlight(lines, language(citation));
  if (!citation.quote.trimEnd().endsWith(lines.trimEnd().split("\n").at(-1) ?? "")) code.append(" …");
  return Object.assign(link("quote", citation, code), { tabIndex: -1 });
}
