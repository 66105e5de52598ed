/** What passes between the extension, which owns the conversation, and the page that shows it. */

import type { Code } from "../cures";
import type {
  Answer,
  Checked,
  Citation,
  Completion,
  ConnectionsParams,
  Diagram,
  Located,
  Notice,
  Selection,
  Span,
} from "../protocol";

/** Lines of a file get their anchor when they are asked about. */
export type Attachment = Selection & Span & { anchor?: string };

/** A citation, an attachment or a diagram's node. */
export type Openable = Attachment & { quote?: string };

export interface Question {
  text: string;
  attachment?: Attachment;
  activeUri?: string;
  explains?: boolean;
  why?: true;
  mode?: "deep";
  /** Kept from the question before. */
  filters?: string[];
  /** Asks for a diagram in place of an answer. With an attachment, the position is on its line. */
  connections?: ConnectionsParams;
}

export interface Turn {
  id: number;
  question: Question;
  state: "running" | "done" | "stopped" | "failed";
  startedAt: number;
  /** When the model began to read, and when its first word is due. */
  wait?: { from: number; until: number };
  sources: Citation[];
  /** The question's own and the kept ones, as the server read them. */
  filters?: string[];
  steps: string[];
  /** What the model has written. */
  text: string;
  /** The claims at the start of `text` that have their verdicts. */
  checked: Checked;
  /** Shown in place of `text`. */
  answer?: Answer;
  diagram?: Diagram;
  error?: string;
  errorCode?: Code;
  /** The fault is in the question, so the same one would fail again. */
  refused?: boolean;
}

/** What the user is looking at in the editor. */
export interface Active {
  uri: string;
  path: string;
  selection?: Attachment;
}

/** What there is to ask with. */
export interface Readiness {
  model?: string;
  /** Why there is no server or no model. */
  problem?: Notice;
}

/** What the page may ask of the extension, and the reply. */
export interface Requests {
  complete(word: string): Completion[];
  trace(turn: number): string;
  locate(cited: Pick<Citation, "anchor" | "uri">): Located["state"];
}

export type ToPage =
  | { type: "conversation"; turns: Turn[] }
  | { type: "turn"; turn: Turn }
  | { type: "delta"; id: number; delta: string }
  | { type: "compose"; attachment?: Attachment }
  | { type: "active"; active?: Active }
  | { type: "readiness"; readiness: Readiness }
  | { type: "starters"; questions: string[] }
  | { type: "filesChanged" }
  | { type: "reply"; request: number; result?: unknown; error?: Notice };

export type FromPage =
  | { type: "ready" | "typing" | "stop" | "pickModel" }
  | { type: "ask"; question: Question }
  | { type: "retry" | "saveNote" | "startTour" | "copyAnswer"; id: number }
  | { type: "copy"; text: string }
  | { type: "open"; span: Openable; beside: boolean }
  | { type: "cure"; code?: Code; title: string }
  | { type: "request"; request: number; name: keyof Requests; argument: unknown };
