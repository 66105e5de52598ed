/** What the server sends and takes. Lines count from 1 and include both ends. */

import type { Code } from "./cures";

/** A line for the user. Its code chooses the buttons that go with it. */
export interface Notice {
  text: string;
  code?: Code;
}

export interface Lines {
  uri: string;
  startLine: number;
  endLine: number;
}

export interface Span extends Lines {
  path: string;
  /** The page of a PDF, or the cell of a notebook, that holds the first line. */
  page?: number;
  /** The extra or remote source whose folder `path` is relative to. */
  source?: string;
  /** The commit that this is the message of, or that a remote source was published at. */
  commit?: string;
  /** Where the lines count in a text that no file holds: an `ibid:` URI. */
  textUri?: string;
  /** Only a commit has these. */
  author?: string;
  date?: string;
}

export interface Hit extends Span {
  text: string;
  score: number;
  symbol?: string;
}

export interface Found {
  hits: Hit[];
  complete: boolean;
  /** What did not match, or matches and is not shown. */
  misses?: string[];
  tally?: Tally;
}

/** The lines that hold a query which is one name or one quoted text. */
export interface Tally {
  name: string;
  total: number;
}

/** A line that holds a name or a text. */
export interface Reference extends Span {
  text: string;
  role: string;
  /** Of the first match, in characters from 1. */
  column: number;
}

export interface References {
  references: Reference[];
  total: number;
  notices: string[];
}

export interface Citation extends Span {
  id: number;
  quote: string;
  anchor: string;
  symbol?: string;
}

/** Where a citation's lines are now. */
export type Located =
  (Span & { state: "current" | "moved" | "changed"; reason?: string }) | { state: "gone"; reason?: string };

export type Verdict = "supported" | "unverified" | "contradicted" | "none";

export type Grounds = "program" | "quotation" | "judge";

export interface Claim {
  text: string;
  citations: number[];
  verdict: Verdict;
  /** What a supported or contradicted verdict rests on. */
  grounds?: Grounds;
  reason?: string;
}

export interface Checked {
  claims: Claim[];
  citations: Citation[];
}

export interface Answer extends Checked {
  /** In an answer that an older ibid saved, the quoted passages before the model's claims. */
  leadingClaims?: number;
  kind: "generated" | "quoted" | "abstained";
  /** The texts of the claims concatenate to this. */
  text: string;
  /** What the model was given; for an abstention, the nearest passages. */
  sources: Citation[];
  notices: string[];
  /** The notices that have a code. Conversations that an older ibid saved have none. */
  problems?: Notice[];
  traceId: string;
  cached?: boolean;
  diagram?: Diagram;
  /** In a tour, each claim is a stop, and its first citation has the lines to show. */
  guide?: "overview" | "tour";
}

export interface DiagramNode extends Span {
  id: number;
  name: string;
  /** Conversations that an older ibid saved have none. */
  anchor?: string;
}

export interface Edge {
  source: number;
  target: number;
  kind: "call" | "base" | "mention" | "use";
}

export interface Diagram {
  nodes: DiagramNode[];
  edges: Edge[];
}

/** The column counts UTF-16 units from 0. */
export type ConnectionsParams = { uri: string; line: number; column: number } | { symbol: string };

export interface Completion {
  /** Replaces the unfinished word. */
  text: string;
  kind: "file" | "folder" | "symbol" | "filter";
  detail?: string;
}

export interface InstalledModel {
  name: string;
  bytes: number;
  /** Tokens a second, once the model has answered on this machine. */
  readingSpeed?: number | null;
  writingSpeed?: number | null;
  thinks?: boolean;
}

export interface Models {
  models: InstalledModel[];
  current?: string;
  error?: string;
  problems?: Notice[];
}

export interface NoteParams {
  question: string;
  answer: Answer;
  /** The note's own place, which its links are relative to. */
  uri?: string;
}

export interface Note {
  text: string;
  fileName: string;
}

export interface Status {
  state: "indexing" | "embedding" | "ready" | "error";
  files: number;
  chunks: number;
  embedded: number;
  skipped: { path: string; reason: string }[];
  indexPath: string;
  notices: string[];
  error?: string;
  /** Of `error` and the notices, those that have a code. */
  problems?: Notice[];
  paused?: boolean;
  /** A team's Ollama, which receives questions and passages. */
  remoteHost?: string;
}

export interface Selection extends Lines {
  text?: string;
}

export interface Message {
  role: "user" | "assistant";
  content: string;
}

export interface AskParams {
  question: string;
  history: Message[];
  selection?: Selection;
  explains?: boolean;
  /** Answers from the selection's blame, commits and notes. */
  why?: true;
  mode?: "deep";
  /** Beside those in the question's text. */
  filters?: string[];
  model?: string;
  /** By this, its traces are deleted. */
  conversation?: string;
  /** The active file, as weak context. */
  activeUri?: string;
  /** Passes over the answer cache. */
  fresh?: boolean;
}

export interface AnswerProgress {
  sources?: Citation[];
  /** All that narrowed the search for the sources. */
  filters?: string[];
  delta?: string;
  step?: string;
  /** The next claims of the streamed text, in order. */
  checked?: Checked;
  /** The expected time to the first word. */
  waitSeconds?: number;
}
