/**
 * Turns as Markdown to copy or export. Every claim keeps its places, and any doubt about it.
 * It is imported on first use, which keeps its parser out of activation.
 */

import MarkdownIt from "markdown-it";
import type { Citation, Claim, Diagram } from "../protocol";
import { citedBy, claimsOf, withMark } from "./claims";
import type { Turn } from "./messages";
import { withPlacesNamed } from "./named";
import { fullPlace } from "./place";
import { RELATIONS } from "./relations";

export function conversationMarkdown(turns: Turn[]): string {
  return turns.map((turn) => `${heading(turn)}\n\n${answerMarkdown(turn)}\n`).join("\n");
}

export function answerMarkdown(turn: Turn): string {
  const [claims, { citations }] = [withPlacesNamed(turn), claimsOf(turn)];
  const text = claims.map((claim) => withPlaces(claim, citations)).join("");
  const parts = [withClosedFence(text.trim()), turn.diagram ? edgeList(turn.diagram) : "", ...remarks(turn)];
  return parts.filter(Boolean).map(inert).join("\n\n");
}

function heading({ question: { text, attachment, filters = [] } }: Turn): string {
  const bounds = [...(attachment ? [fullPlace(attachment)] : []), ...filters];
  const about = bounds.length ? ` (${bounds.map(code).join(", ")})` : "";
  return inert(`## ${text.replace(/\s+/g, " ")}${about}`);
}

function withPlaces(claim: Claim, citations: Citation[]): string {
  const places = citedBy(claim, citations).map((cited) => code(fullPlace(cited)));
  if (claim.verdict === "unverified")
    return withMark(claim.text, `(unverified${places.length ? `; compare ${places.join(", ")}` : ""})`);
  const objection = claim.verdict === "contradicted" ? `contradicted: ${claim.reason ?? ""} ` : "";
  return objection || places.length ? withMark(claim.text, `(${objection}${places.join(", ")})`) : claim.text;
}

/** An answer that was cut short would make code of all that follows it, and markup of the next code. */
function withClosedFence(text: string): string {
  const last = parse(`${text}\n\nEnd`).at(-1);
  return last?.type === "fence" ? `${text}\n${last.markup}` : text;
}

function edgeList({ nodes, edges }: Diagram): string {
  const names = new Map(nodes.map((node) => [node.id, `${code(node.name)} (${code(fullPlace(node))})`]));
  return edges
    .map(
      ({ source, target, kind }) =>
        `- ${names.get(source) ?? ""} ${RELATIONS[kind]} ${names.get(target) ?? ""}`,
    )
    .join("\n");
}

function remarks({ state, answer, error }: Turn): string[] {
  const ending = state === "done" ? [] : [error ?? "The answer was stopped before its end."];
  return [...(answer?.notices ?? []), ...ending].map((remark) => `> ${remark.replace(/\s+/g, " ")}`);
}

function code(text: string): string {
  return `\`${text.replace(/[`\r\n]/g, " ")}\``;
}

/** Where a preview would load or link something, the brackets that could do so are escaped. */
function inert(text: string): string {
  const escaped = (part: string) => part.replace(/\\[^]|[<[]/g, (found) => (found[1] ? found : `\\${found}`));
  const outsideCode = text.replace(/(`+)[^]*?\1|[^`]+/g, (part, fence) => (fence ? part : escaped(part)));
  return [text, outsideCode].find((candidate) => !isLive(candidate)) ?? escaped(text);
}

function parse(text: string) {
  return new MarkdownIt({ html: true }).parse(text, {});
}

function isLive(text: string): boolean {
  return parse(text)
    .flatMap((token) => token.children ?? token)
    .some(({ type }) => /^(html_|image|link_)/.test(type));
}
