import { claimsOf } from "../chat/claims";
import type { Openable, Question, Turn } from "../chat/messages";
import { count } from "../words";
import { showAnswer } from "./answer";
import { chip } from "./citations";
import { drawDiagram } from "./diagram";
import { element, patch, withCodeSpans } from "./dom";
import { Fold } from "./fold";
import { footer } from "./footer";
import { check, staleness } from "./freshness";
import { mainPassages, sourceList } from "./sources";
import { Trace } from "./trace";

/** One question and its answer. Each part redraws alone, so streaming does not take the focus from a source. */
export class TurnView {
  readonly root = element("article", { class: "turn", tabindex: "-1" });
  private readonly question = element("div", { class: "question" });
  private readonly steps = new Fold("steps");
  private readonly sources = new Fold("sources");
  private readonly answer = element("div", { class: "answer prose" });
  private readonly diagram = element("div");
  private readonly footer = element("div", { class: "footer" });
  private readonly trace: Trace;
  private shownStaleness = "";
  private frame = 0;

  constructor(
    public turn: Turn,
    private readonly recall: (question: Question) => void,
  ) {
    this.trace = new Trace(turn.id);
    this.root.append(
      this.question,
      this.steps.root,
      this.sources.root,
      this.answer,
      this.diagram,
      this.footer,
      this.trace.root,
    );
    this.update(turn);
  }

  update(turn: Turn): void {
    this.turn = turn;
    this.root.dataset.state = turn.state;
    this.root.dataset.kind = turn.answer?.kind ?? "";
    patch(this.question, element("div", {}, ...questionParts(turn.question)));
    this.drawFolds();
    this.drawAnswer();
    this.drawFooter();
    if (turn.diagram) patch(this.diagram, element("div", {}, drawDiagram(turn.diagram, subjectOf(turn)?.id)));
    this.shownStaleness = linksOf(turn).map(staleness).join();
  }

  append(delta: string): void {
    const first = !this.turn.text;
    this.turn.text += delta;
    if (first) this.update(this.turn);
    else this.frame ||= requestAnimationFrame(() => this.drawAnswer());
  }

  /** Keeps the clock of a wait going. */
  tick(): void {
    if (this.turn.state === "running") this.drawFooter();
  }

  /** Marks the links whose lines have changed. */
  async checkCitations(): Promise<void> {
    if (this.turn.state === "running") return;
    const links = linksOf(this.turn);
    await check(links);
    if (links.map(staleness).join() !== this.shownStaleness) this.update(this.turn);
  }

  private drawAnswer(): void {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    showAnswer(this.answer, this.turn);
  }

  /** They are something to read until there is an answer. */
  private drawFolds(): void {
    const { question, steps, answer, text } = this.turn;
    const sources = mainPassages(this.turn.sources);
    const abstained = answer?.kind === "abstained";
    const isWaiting = !text && !answer;
    if (question.mode === "deep" && steps.length > 0)
      this.steps.show(`Deep: ${count(steps.length, "step")}`, isWaiting, (body) =>
        patch(body, element("div", {}, stepList(steps))),
      );
    if (sources.length > 0)
      this.sources.show(
        abstained ? "Nearest passages" : count(sources.length, "source"),
        isWaiting || abstained,
        (body) => patch(body, element("div", {}, sourceList(sources, question.text))),
      );
  }

  private drawFooter(): void {
    const traceButton = () => this.trace.button();
    const recall = () => this.recall(this.turn.question);
    patch(this.footer, element("div", {}, ...footer(this.turn, traceButton, recall)));
  }
}

function linksOf(turn: Turn): Openable[] {
  return [claimsOf(turn).citations, turn.question.attachment ?? [], turn.diagram?.nodes ?? []].flat();
}

function subjectOf({ question, diagram }: Turn) {
  return question.connections && diagram?.nodes[0];
}

function questionParts({ text, attachment, filters = [] }: Question): HTMLElement[] {
  return [
    element("h2", { dir: "auto" }, ...withCodeSpans(text)),
    ...(attachment ? [chip(attachment)] : []),
    ...filters.map((filter) =>
      element("code", { class: "kept", title: "Kept from the question before" }, filter),
    ),
  ];
}

function stepList(steps: string[]): HTMLElement {
  return element("ol", {}, ...steps.map((step) => element("li", {}, ...withCodeSpans(step))));
}
