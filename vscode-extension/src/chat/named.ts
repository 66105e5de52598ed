/** ibid's own answers name each place in their text and cite it too. A reader is shown one of the two. */

import type { Claim } from "../protocol";
import { claimsOf } from "./claims";
import type { Turn } from "./messages";

const QUOTE_HEADING = /^`[^\n]+?`(?: in (`[^\n]+`))?\n(?=```)/;
const ITEM = /^- (`+).+?\1( \(`.+?\))?: (.*)/;

/** For the chat, where a chip says the place. */
export function withPlacesCited(turn: Turn): Claim[] {
  return reworded(turn, (claim) => ({
    ...claim,
    text: withoutReason(claim).replace(ITEM, "- $3$2").replace(QUOTE_HEADING, "$1\n"),
  }));
}

/** An untrue line ends in what is true now. The chat gives that as the verdict's reason. */
function withoutReason({ text, verdict, reason }: Claim): string {
  return verdict === "contradicted" ? text.replace(` (${reason ?? ""})\n`, "\n") : text;
}

/** For plain Markdown. */
export function withPlacesNamed(turn: Turn): Claim[] {
  return reworded(turn, (claim) => ({ ...claim, citations: [] }));
}

/** The sentence above a list does not repeat the places of its items. */
function reworded(turn: Turn, reword: (claim: Claim) => Claim): Claim[] {
  const [{ claims }, { answer }] = [claimsOf(turn), turn];
  const own = claims.slice(0, answer?.kind === "quoted" ? undefined : (answer?.leadingClaims ?? 0));
  const naming = own.filter(({ text }) => ITEM.test(text) || QUOTE_HEADING.test(text));
  const named = new Set(naming.flatMap(({ citations }) => citations));
  return claims.map((claim) => {
    if (naming.includes(claim)) return reword(claim);
    return own.includes(claim)
      ? { ...claim, citations: claim.citations.filter((id) => !named.has(id)) }
      : claim;
  });
}
