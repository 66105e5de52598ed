import type { Lines } from "../protocol";

export type LineRange = Pick<Lines, "startLine" | "endLine">;

/** A selection that ends at the start of a line does not include that line. */
export function selectedLines(start: { line: number }, end: { line: number; character: number }): LineRange {
  const endsAtMargin = end.character === 0 && end.line > start.line;
  return { startLine: start.line + 1, endLine: endsAtMargin ? end.line : end.line + 1 };
}

/** The line of `whole` on which `part` begins; of several, the nearest to `line`. */
export function nearestLine(whole: string, part: string, line: number): number | undefined {
  const [lines, wanted] = [whole.split(/\r?\n/), part.trimEnd().split(/\r?\n/)];
  const [first = "", text] = [wanted[0], wanted.join("\n")];
  const holds = (at: number) =>
    lines
      .slice(at, at + wanted.length)
      .join("\n")
      .includes(text);
  const starts = lines.flatMap((one, at) => (one.includes(first) && holds(at) ? [at + 1] : []));
  return starts.sort((a, b) => Math.abs(a - line) - Math.abs(b - line))[0];
}
