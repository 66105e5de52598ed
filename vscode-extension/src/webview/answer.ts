import { claimsOf } from "../chat/claims";
import type { Turn } from "../chat/messages";
import type { Claim } from "../protocol";
import { copyButton } from "./copy";
import { element, patch } from "./dom";
import { renderClaims } from "./markdown";
import { followPreview } from "./preview";
import { language } from "./span";
import { showVerdict } from "./verdict";

export function showAnswer(target: HTMLElement, turn: Turn): void {
  const { claims, citations } = claimsOf(turn);
  const drawn = element("div");
  drawn.innerHTML = renderClaims(claims.map(withoutPlace), turn.sources[0] ? language(turn.sources[0]) : "");
  for (const slot of drawn.querySelectorAll<HTMLElement>("[data-claim]")) {
    const claim = claims[Number(slot.dataset.claim)];
    if (claim) showVerdict(slot, claim, citations);
  }
  if (turn.state !== "running") drawn.querySelectorAll("pre").forEach(addCopyButton);
  patch(target, drawn);
  followPreview();
}

/** A quoted passage begins with its place, which its chip says too. Its symbol stays. */
function withoutPlace(claim: Claim): Claim {
  if (!claim.reason?.startsWith("Quoted from")) return claim;
  return { ...claim, text: claim.text.replace(/^`[^\n]+?`(?: in (`[^\n]+`))?\n(?=```)/, "$1\n") };
}

function addCopyButton(block: HTMLElement): void {
  block.append(copyButton("Copy code", { type: "copy", text: block.textContent.trimEnd() }));
}
