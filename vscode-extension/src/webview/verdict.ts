/** What follows a claim: its citations, its verdict with the reason, and the lines to judge it by. */

import type { Citation, Claim, Grounds } from "../protocol";
import { chip } from "./citations";
import { element, withCodeSpans } from "./dom";
import { attachReason } from "./preview";

const MARKS = {
  supported: { sign: "✓", name: "Supported" },
  unverified: { sign: "?", name: "Unverified" },
};

const SUPPORTED_BY: Partial<Record<Grounds, string>> = {
  program: "Supported by the code itself",
  quotation: "Supported by lines that say the same",
  judge: "Supported by a model that read the cited lines",
};

export function showVerdict(slot: HTMLElement, claim: Claim, cited: Citation[], lines: HTMLElement[]): void {
  const { verdict } = claim;
  const chips = cited.map(chip);
  slot.dataset.verdict = verdict;
  if (verdict === "contradicted") {
    underlineUpTo(slot);
    slot.append(objection(claim, [...chips, ...lines]));
  } else {
    const marks = verdict === "none" ? [] : [mark(verdict, claim)];
    // The mark stays on one line with the last chip.
    slot.append(...chips.slice(0, -1), element("span", { class: "together" }, ...chips.slice(-1), ...marks));
    slot.append(...lines);
  }
}

function mark(verdict: keyof typeof MARKS, { grounds, reason }: Claim): HTMLElement {
  const { sign } = MARKS[verdict];
  const name = (verdict === "supported" && grounds && SUPPORTED_BY[grounds]) || MARKS[verdict].name;
  const label = reason ? `${name}: ${reason}` : name;
  const node = element("button", { type: "button", class: `verdict ${verdict}`, "aria-label": label }, sign);
  attachReason(node, label);
  return node;
}

function objection({ grounds, reason = "" }: Claim, places: HTMLElement[]): HTMLElement {
  const heading = element(
    "strong",
    {},
    `✕ Contradicted${grounds === "judge" ? ", in a model's reading" : ""}.`,
  );
  return element(
    "span",
    { class: "objection", role: "note" },
    heading,
    ...withCodeSpans(` ${reason} `),
    ...places,
  );
}

/** A sentence starts after the slot before its own, or else with its block. */
function underlineUpTo(slot: HTMLElement): void {
  const block = slot.closest("p, li, td, th, h3");
  if (!block) return;
  const slots = [...block.querySelectorAll("[data-claim]")];
  const previous = slots[slots.indexOf(slot) - 1];
  const sentence = new Range();
  sentence.selectNodeContents(block);
  if (previous) sentence.setStartAfter(previous);
  sentence.setEndBefore(slot);
  if (!sentence.toString().trim()) return;
  const underlined = element("span", { class: "wrong" }, sentence.extractContents());
  // The space between two sentences belongs to neither.
  if (underlined.firstChild instanceof Text)
    underlined.firstChild.data = underlined.firstChild.data.trimStart();
  sentence.insertNode(underlined);
  underlined.before(" ");
}
