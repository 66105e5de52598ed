import { citedBy, claimsOf } from "../chat/claims";
import type { Turn } from "../chat/messages";
import { withPlacesCited } from "../chat/named";
import type { Claim } from "../protocol";
import { copyButton } from "./copy";
import { element, patch } from "./dom";
import { evidence } from "./evidence";
import { renderClaims } from "./markdown";
import { followPreview } from "./preview";
import { language } from "./span";
import { showVerdict } from "./verdict";

export function showAnswer(target: HTMLElement, turn: Turn): void {
  const [claims, { citations }] = [withPlacesCited(turn), claimsOf(turn)];
  const isGenerated = (turn.answer?.kind ?? "generated") === "generated";
  const drawn = element("div");
  drawn.innerHTML = renderClaims(claims, turn.sources[0] ? language(turn.sources[0]) : "");
  for (const slot of drawn.querySelectorAll<HTMLElement>("[data-claim]")) {
    const claim = claims[Number(slot.dataset.claim)];
    if (!claim) continue;
    const cited = citedBy(claim, citations);
    showVerdict(slot, claim, cited, isGenerated && needsLines(claim, slot) ? [evidence(claim, cited)] : []);
  }
  dropRepeats(drawn);
  if (turn.state !== "running") drawn.querySelectorAll("pre").forEach(addCopyButton);
  patch(target, drawn);
  followPreview();
}

/** A supported code block is its own evidence, and a table has no room. */
function needsLines({ verdict, text, citations }: Claim, slot: HTMLElement): boolean {
  const isQuote = verdict === "supported" && /(```|~~~)\s*$/.test(text);
  return verdict !== "none" && citations.length > 0 && !isQuote && !slot.closest("table");
}

/** Sentences in a row that rest on the same lines have them once, under the last. */
function dropRepeats(answer: HTMLElement): void {
  const slots = [...answer.querySelectorAll("[data-claim]")];
  const lines = slots.map((slot) => slot.querySelector(":scope > .evidence"));
  lines.forEach((shown, index) => shown?.isEqualNode(lines[index + 1] ?? null) && shown.remove());
}

function addCopyButton(block: HTMLElement): void {
  block.append(copyButton("Copy code", { type: "copy", text: block.textContent.trimEnd() }));
}
