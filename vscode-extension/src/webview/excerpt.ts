import { dedent } from "./highlight";

/** A longer line is a paragraph, whose sentences count as its lines. */
const LONG_LINE = 200;

/** The few lines of a passage that share most words with a question or a claim; among equals, the first. */
export function excerpt(passage: string, about: string, most = 3): string {
  const words = [...new Set(about.toLowerCase().match(/[\p{L}\p{N}]{4,}/gu))];
  const lines = passage
    .split("\n")
    .filter((line) => line.trim())
    .flatMap((line) => (line.length > LONG_LINE ? line.split(/(?<=[.!?]) +|(?<=。)/) : line));
  const windows = lines
    .slice(0, Math.max(1, lines.length - most + 1))
    .map((_, start) => lines.slice(start, start + most).join("\n"));
  const scores = windows.map((text) => words.filter((word) => text.toLowerCase().includes(word)).length);
  return dedent(windows[scores.indexOf(Math.max(...scores))] ?? "");
}
