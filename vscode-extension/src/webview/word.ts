/** The word at the caret, as a mention or a filter that may be completed. */

export interface Word {
  text: string;
  start: number;
  end: number;
}

export function wordAt(text: string, caret: number): Word {
  const before = /(?<=^|[\s(])(?:(?:@|-?\w+:)"[^"\n]*|[^\s(]*)$/.exec(text.slice(0, caret))?.[0] ?? "";
  const after = /^[^\s?!,)]*/.exec(text.slice(caret))?.[0] ?? "";
  return { text: before, start: caret - before.length, end: caret + after.length };
}

/** A mention or a filter for certain, and not just a word that one could begin with. */
export function isMarked({ text }: Word): boolean {
  return /^(@|-?[a-z]+:)/.test(text);
}

export function mayBeCompleted(word: Word): boolean {
  return isMarked(word) || /^-?[a-z]{3,}$/.test(word.text);
}

/** Enter completes only these. After an ordinary word, a folder or a filter with any value, it asks. */
export function isUnfinished({ text }: Word): boolean {
  return /^@.*(?<!\/)$|^-?[a-z]+:(.*,|"[^"]*)?$/.test(text);
}

/** The kept filters, less those that a question replaces: by another value of the key, or by the opposite. */
export function stillKept(filters: string[], question: string): string[] {
  const words = question.split(/\s+/).map((word) => word.replace(/[?.,;!]+$/, ""));
  return filters.filter((filter) => {
    const key = filter.slice(0, filter.indexOf(":") + 1);
    const opposite = filter.startsWith("-") ? filter.slice(1) : `-${filter}`;
    return !words.some((word) => word === opposite || (word.startsWith(key) && word !== key));
  });
}
