import { expect, test } from "vitest";
import { type Answerer, Conversation } from "../../src/chat/conversation";
import type { Turn } from "../../src/chat/messages";
import type { Answer, AskParams, Citation, Claim } from "../../src/protocol";

const LINES = { path: "pay.py", uri: "file:///shop/pay.py", startLine: 1, endLine: 2 };
const SOURCE: Citation = { ...LINES, id: 1, quote: "", anchor: "", symbol: "refund" };

function answer(text: string): Answer {
  return { kind: "generated", text, claims: [], citations: [], sources: [], notices: [], traceId: "" };
}

function conversation(ask: Answerer["ask"], keep: (turns: Turn[]) => void = () => undefined): Conversation {
  const connections = () => Promise.resolve({ nodes: [{ ...LINES, id: 1, name: "refund" }], edges: [] });
  const follow: Answerer["follow"] = (lines) =>
    Promise.resolve({ ...lines, startLine: lines.startLine + (lines.anchor ? 20 : 0), anchor: "a" });
  return new Conversation({ ask, connections, follow }, () => undefined, keep);
}

test("the final answer is shown, and a follow-up carries only what the model wrote", async () => {
  const sent: AskParams[] = [];
  const chat = conversation((params, progress) => {
    sent.push(params);
    progress({ delta: "Words." });
    return Promise.resolve(answer("Quotes. Words."));
  });
  for (const text of ["Why?", "And?"]) await chat.ask({ text });
  expect(chat.turns[0]).toMatchObject({ state: "done", answer: { text: "Quotes. Words." } });
  expect(sent[1]?.history[1]).toEqual({ role: "assistant", content: "Words." });
});

test("verdicts and steps add up, and a second list of sources replaces the first", () => {
  const claim = (text: string): Claim => ({ text, citations: [1], verdict: "supported" });
  const chat = conversation((_, progress) => {
    progress({ sources: [SOURCE] });
    for (const step of ["Reading a", "Reading b"]) progress({ step });
    progress({ sources: [SOURCE, { ...SOURCE, id: 2 }] });
    for (const text of ["One. ", "Two."])
      progress({ checked: { claims: [claim(text)], citations: [SOURCE] } });
    return new Promise(() => undefined);
  });
  void chat.ask({ text: "Why?", mode: "deep" });
  expect(chat.turns[0]).toMatchObject({
    steps: ["Reading a", "Reading b"],
    sources: [{ id: 1 }, { id: 2 }],
    checked: { claims: [claim("One. "), claim("Two.")], citations: [SOURCE] },
  });
});

test("asking again repeats the request with its own history, past the cache", async () => {
  const sent: AskParams[] = [];
  const chat = conversation((params) => {
    sent.push(params);
    return Promise.resolve(answer("Yes."));
  });
  await chat.ask({ text: "Why?", mode: "deep" });
  await chat.ask({ text: "And?" });
  await chat.retry(1);
  expect(sent[2]).toEqual({ question: "Why?", history: [], mode: "deep", fresh: true });
});

test("a cached answer keeps every notice but the one that says so", async () => {
  const notices = ["From the cache: nothing changed.", "Vectors are not ready."];
  const chat = conversation(() => Promise.resolve({ ...answer("Yes."), cached: true, notices }));
  await chat.ask({ text: "Why?" });
  expect(chat.turns[0]?.answer?.notices).toEqual(["Vectors are not ready."]);
});

test.each([
  ["What is this?", SOURCE, "What is this? (`refund`)"],
  ["What is this?", { ...SOURCE, symbol: undefined }, "What is this? (pay.py)"],
  ["What is this?", { ...SOURCE, startLine: 8, endLine: 9 }, "What is this? (pay.py)"],
  ["Explain `refund`.", SOURCE, "Explain `refund`."],
])("a follow-up to %j keeps the subject of its selection (%#)", async (text, source, content) => {
  const sent: AskParams[] = [];
  const chat = conversation((params) => {
    sent.push(params);
    return Promise.resolve({ ...answer("Yes."), sources: [source] });
  });
  await chat.ask({ text, attachment: LINES });
  await chat.ask({ text: "Who calls it?" });
  expect(sent[1]?.history[0]).toEqual({ role: "user", content });
});

test("a follow-up carries the answered turns and not the failed ones", async () => {
  const sent: AskParams[] = [];
  const chat = conversation((params) => {
    sent.push(params);
    return params.question === "Bad?" ? Promise.reject(new Error("No.")) : Promise.resolve(answer("Yes."));
  });
  for (const text of ["Good?", "Bad?", "And?"]) await chat.ask({ text });
  expect(chat.turns[1]).toMatchObject({ state: "failed", error: "No." });
  expect(sent[2]?.history).toEqual([
    { role: "user", content: "Good?" },
    { role: "assistant", content: "Yes." },
  ]);
});

test("stopping cancels the request, keeps the text so far and ignores what comes late", async () => {
  const chat = conversation(async (_, progress, signal) => {
    progress({ delta: "early" });
    await new Promise((resolve) => signal.addEventListener("abort", resolve));
    progress({ delta: " late" });
    return answer("early late");
  });
  const asked = chat.ask({ text: "Why?" });
  chat.stop();
  await asked;
  expect(chat.turns).toMatchObject([{ state: "stopped", text: "early" }]);
});

test("a new question stops the answer under way", () => {
  const chat = conversation(() => new Promise(() => undefined));
  void chat.ask({ text: "First?" });
  void chat.ask({ text: "Second?" });
  expect(chat.turns.map(({ state }) => state)).toEqual(["stopped", "running"]);
});

test("a retried answer replaces the first in the history, and a failed attempt leaves no turn", async () => {
  const sent: AskParams[] = [];
  const chat = conversation((params) =>
    sent.push(params) === 1
      ? Promise.reject(new Error("No."))
      : Promise.resolve(answer(`Try ${sent.length}.`)),
  );
  await chat.ask({ text: "Why?" });
  for (const id of [1, 1, 2]) await chat.retry(id);
  await chat.ask({ text: "And?" });
  expect(chat.turns).toHaveLength(4);
  expect(sent.map(({ history }) => history.map(({ content }) => content))).toEqual([
    [],
    [],
    [],
    [],
    ["Why?", "Try 4."],
  ]);
});

test("a turn is kept when it begins and when it ends", async () => {
  const kept: unknown[] = [];
  const chat = conversation(
    (_, progress) => {
      progress({ sources: [SOURCE], delta: "Yes." });
      return Promise.resolve(answer("Yes."));
    },
    (turns) => kept.push(turns[0]?.state),
  );
  await chat.ask({ text: "Why?" });
  expect(kept).toEqual(["running", "done"]);
});

test("connections are drawn without the model, under the symbol's name", async () => {
  const chat = conversation(() => Promise.reject(new Error("The model was asked.")));
  await chat.ask({ text: "Show connections.", connections: { uri: LINES.uri, line: 1, column: 4 } });
  expect(chat.turns).toMatchObject([
    { state: "done", question: { text: "Show the connections of `refund`." } },
  ]);
});

test("a retry asks about the lines where they are now, and is still the same question", async () => {
  const sent: AskParams[] = [];
  const chat = conversation((params) => Promise.resolve(answer(`Try ${sent.push(params)}.`)));
  await chat.ask({ text: "Why?", attachment: { ...LINES, text: "pass" } });
  for (const id of [1, 2]) await chat.retry(id);
  expect(sent.map(({ selection, history }) => [selection?.startLine, history])).toEqual([
    [1, []],
    [21, []],
    [41, []],
  ]);
});

test("a question that is stopped while its lines are looked for is never sent", async () => {
  const sent: AskParams[] = [];
  const chat = conversation((params) => Promise.resolve(answer(`Try ${sent.push(params)}.`)));
  const asked = chat.ask({ text: "Why?", attachment: LINES });
  chat.stop();
  await asked;
  expect([sent, chat.turns[0]?.state]).toEqual([[], "stopped"]);
});
