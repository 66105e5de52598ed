/** How a passage reads in a list. */

import { kindOf, origin, placeLabel, shortName } from "../chat/place";
import type { Hit, Reference, Span } from "../protocol";
import { literal } from "../words";

const MOST_CHARACTERS = 200;
const MOST_BEFORE = 60;

export function rowOf(hit: Hit, query: string): { label: string; description: string; detail: string } {
  return {
    label: `$(${iconOf(hit)}) ${literal(hit.symbol ?? shortName(hit))}`,
    description: literal(whereIs(hit)),
    detail: literal(bestLine(hit.text, query).slice(0, MOST_CHARACTERS)),
  };
}

/** Of a long line, the part around the match. */
export function lineRowOf(line: Reference): { label: string; description: string } {
  const start = line.column > MOST_BEFORE ? line.column - MOST_BEFORE / 2 : 0;
  const shown = Array.from(line.text).slice(start, start + MOST_CHARACTERS);
  return {
    label: literal((start ? "…" : "") + shown.join("")),
    description: literal(whereIs(line)),
  };
}

/** A long function is many passages, and one row for it is enough. */
export function bestOfEachSymbol(hits: Hit[]): Hit[] {
  const first = ({ uri, symbol }: Hit) => hits.find((hit) => hit.uri === uri && hit.symbol === symbol);
  return hits.filter((hit) => !hit.symbol || hit === first(hit));
}

function whereIs(span: Span): string {
  const folder = kindOf(span) === "commit" ? "" : span.path.slice(0, Math.max(span.path.lastIndexOf("/"), 0));
  return [placeLabel(span), folder, origin(span)].filter(Boolean).join(" · ");
}

function iconOf(hit: Hit): string {
  if (kindOf(hit) === "commit") return "git-commit";
  if (kindOf(hit) === "document" || /\.(md|mdx|markdown|rst|adoc|txt|org|html?)$/i.test(hit.path))
    return "book";
  return hit.symbol ? "symbol-method" : "file-code";
}

/** The first of the lines that hold most of the query's words. */
function bestLine(text: string, query: string): string {
  const words = [...new Set(query.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu))];
  const score = (line: string) => words.filter((word) => line.toLowerCase().includes(word)).length;
  const lines = text.split(/\r\n?|\n/).filter((line) => /[\p{L}\p{N}]/u.test(line));
  return lines.reduce((best, line) => (score(line) > score(best) ? line : best), lines[0] ?? "").trim();
}

/** The filter or mention being typed, which the server can complete. */
export function unfinishedWord(query: string): string | undefined {
  return /(?:^|\s)(@\S*|-?[a-z]+:\S*)$/.exec(query)?.[1];
}
