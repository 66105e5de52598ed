/** What the server is told of a question and the turns before it. */

import type { AskParams, Message } from "../protocol";
import type { Question, Turn } from "./messages";
import { withSubject } from "./subject";

const REMEMBERED_TURNS = 10;

export function toParams(question: Question, earlier: Turn[]): AskParams {
  const { text, attachment, activeUri, explains, why, mode, filters } = question;
  const selection = attachment && {
    uri: attachment.uri,
    startLine: attachment.startLine,
    endLine: attachment.endLine,
    text: attachment.text,
  };
  const history = historyOf(earlier, question);
  return { question: text, history, selection, activeUri, explains, why, mode, filters };
}

/** Without a question, it is for one that is still being typed. */
export function historyOf(earlier: Turn[], question: Question = { text: "" }): Message[] {
  return latestAttempts(question, earlier).slice(-REMEMBERED_TURNS).flatMap(toMessages);
}

/** A question asked twice in a row counts once, so the model never reads the answer that it is to replace. */
function latestAttempts(question: Question, earlier: Turn[]): Turn[] {
  const answered = earlier.filter(words);
  return answered.filter((turn, index) => !isSame(turn.question, answered[index + 1]?.question ?? question));
}

/** The lines that it is about may have moved between the two. */
function isSame(one: Question, other: Question): boolean {
  const gist = ({ text, attachment }: Question) => JSON.stringify([text, attachment?.text ?? attachment]);
  return gist(one) === gist(other);
}

/** The model gets back its own words, without the quotes that may lead them in the answer. */
function words(turn: Turn): string {
  return turn.text || (turn.answer?.text ?? "");
}

function toMessages(turn: Turn): Message[] {
  return [
    { role: "user", content: withSubject(turn) },
    { role: "assistant", content: words(turn) },
  ];
}
