import { isFinal, noticeOf } from "../errors";
import type { Answer, AnswerProgress, AskParams, Checked, ConnectionsParams, Diagram } from "../protocol";
import { toParams } from "./history";
import type { Attachment, Question, ToPage, Turn } from "./messages";

export interface Answerer {
  ask(
    params: AskParams,
    onProgress: (progress: AnswerProgress) => void,
    signal: AbortSignal,
  ): Promise<Answer>;
  connections(params: ConnectionsParams): Promise<Diagram>;
  /** The same lines where they are now, with an anchor. */
  follow(attachment: Attachment): Promise<Attachment>;
}

export class Conversation {
  private request?: AbortController;

  /** `keep` is called when a turn begins and when it ends. */
  constructor(
    private readonly answerer: Answerer,
    private readonly show: (change: ToPage) => void,
    private readonly keep: (turns: Turn[]) => void,
    readonly turns: Turn[] = [],
  ) {}

  ask(question: Question): Promise<void> {
    this.stop();
    return this.answer(question, [...this.turns]);
  }

  /** The history is the one that the question had. An attempt that left nothing gives up its place. */
  async retry(id: number): Promise<void> {
    const turn = this.find(id);
    if (!turn) return;
    this.stop();
    const earlier = this.turns.slice(0, this.turns.indexOf(turn));
    if (turn === this.turns.at(-1) && !(turn.text || turn.answer || turn.diagram)) this.turns.pop();
    await this.answer(turn.question, earlier, true);
  }

  find(id: number): Turn | undefined {
    return this.turns.find((turn) => turn.id === id);
  }

  stop(): void {
    const turn = this.turns.at(-1);
    if (turn?.state !== "running") return;
    this.update(turn, { state: "stopped" });
    this.request?.abort();
  }

  private async answer(question: Question, earlier: Turn[], fresh?: true): Promise<void> {
    const turn = this.begin(question);
    const { signal } = (this.request = new AbortController());
    try {
      if (question.attachment) await this.follow(turn, question.attachment);
      signal.throwIfAborted();
      const outcome = question.connections
        ? this.draw(turn.question, question.connections)
        : this.write(turn, { ...toParams(turn.question, earlier), fresh }, signal);
      this.update(turn, { ...(await outcome), state: "done" });
    } catch (error) {
      const { text, code } = noticeOf(error);
      this.update(turn, { state: "failed", error: text, errorCode: code, refused: isFinal(error) });
    }
  }

  private async follow(turn: Turn, attachment: Attachment): Promise<void> {
    this.update(turn, { question: { ...turn.question, attachment: await this.answerer.follow(attachment) } });
  }

  private async write(turn: Turn, params: AskParams, signal: AbortSignal): Promise<Partial<Turn>> {
    const { diagram, ...answer } = await this.answerer.ask(
      params,
      (next) => this.advance(turn, next),
      signal,
    );
    return { answer: withoutCacheNotice(answer), sources: answer.sources, diagram };
  }

  /** Only the server knows which symbol is at a position. It comes first among the nodes. */
  private async draw(question: Question, params: ConnectionsParams): Promise<Partial<Turn>> {
    const { attachment } = question;
    const now = attachment && { uri: attachment.uri, line: attachment.startLine };
    const diagram = await this.answerer.connections({ ...params, ...now });
    const [subject] = diagram.nodes;
    const text = subject ? `Show the connections of \`${subject.name}\`.` : question.text;
    return { diagram, question: { ...question, text } };
  }

  private begin(question: Question): Turn {
    const turn: Turn = {
      id: (this.turns.at(-1)?.id ?? 0) + 1,
      question,
      state: "running",
      startedAt: Date.now(),
      sources: [],
      steps: [],
      text: "",
      checked: { claims: [], citations: [] },
    };
    this.turns.push(turn);
    this.show({ type: "turn", turn });
    this.keep(this.turns);
    return turn;
  }

  private advance(turn: Turn, { sources, filters, delta, step, checked, waitSeconds }: AnswerProgress): void {
    if (sources) this.update(turn, { sources, filters });
    if (step) this.update(turn, { steps: [...turn.steps, step] });
    if (waitSeconds)
      this.update(turn, { wait: { from: Date.now(), until: Date.now() + waitSeconds * 1000 } });
    if (checked) this.update(turn, { checked: joined(turn.checked, checked) });
    if (delta && turn.state === "running") {
      turn.text += delta;
      this.show({ type: "delta", id: turn.id, delta });
    }
  }

  /** A turn that has ended stays as it ended, whatever was still on its way. */
  private update(turn: Turn, change: Partial<Turn>): void {
    if (turn.state !== "running") return;
    this.show({ type: "turn", turn: Object.assign(turn, change) });
    if (change.state) this.keep(this.turns);
  }
}

function joined(earlier: Checked, next: Checked): Checked {
  const citations = new Map([...earlier.citations, ...next.citations].map((cited) => [cited.id, cited]));
  return { claims: [...earlier.claims, ...next.claims], citations: [...citations.values()] };
}

/** The chat has a mark for this, and a note has no use for it. */
function withoutCacheNotice(answer: Answer): Answer {
  return { ...answer, notices: answer.notices.filter((notice) => !notice.startsWith("From the cache")) };
}
