import type { Question, Readiness, Turn } from "../chat/messages";
import { Context } from "./context";
import { button, element, patch } from "./dom";
import { staleness } from "./freshness";
import { keepDraft, keptDraft, post } from "./host";
import { icon, iconButton } from "./icons";
import { Suggestions } from "./suggestions";

const ABOUT_SELECTION = "Explain these lines.";

export class Composer {
  readonly context = new Context((byUser) => {
    this.draw();
    if (byUser) this.focus();
  });
  private readonly input = element("textarea", { rows: "1", dir: "auto", "aria-label": "Question" });
  private readonly suggestions = new Suggestions(this.input);
  private readonly action = button({ class: "action" }, () => this.act());
  private readonly model = button({ class: "model", hidden: "" }, () => post({ type: "pickModel" }));
  private readonly deep = button(
    { class: "deep", title: "Read more, and follow calls, before answering. Slower." },
    () => {
      this.deep.ariaPressed = String(!this.isDeep);
      this.keep();
    },
    "Deep",
  );
  readonly root = element(
    "footer",
    { class: "composer" },
    this.suggestions.root,
    this.context.root,
    this.input,
  );
  private lastTurn?: Turn;
  private isTyping = false;

  constructor() {
    const mention = iconButton("mention", "Mention a file, folder or symbol", () => this.mention());
    this.root.append(element("div", { class: "toolbar" }, mention, this.deep, this.model, this.action));
    const { text, deep } = keptDraft();
    this.input.value = text;
    this.deep.ariaPressed = String(deep);
    this.input.addEventListener("input", () => this.keep());
    this.input.addEventListener("keydown", (event) => this.onKey(event));
    this.draw();
  }

  get busy(): boolean {
    return this.lastTurn?.state === "running";
  }

  follow(lastTurn: Turn | undefined): void {
    this.lastTurn = lastTurn;
    this.context.keepFilters(lastTurn);
    this.tellOfTyping();
    this.draw();
  }

  focus(): void {
    this.input.focus();
  }

  showReadiness({ model, problem }: Readiness): void {
    this.model.hidden = !model && !problem;
    this.model.title = this.model.ariaLabel = `Choose model: ${model ?? "No model"}`;
    this.model.replaceChildren(
      element("bdi", { class: "name" }, model?.replace(/^.*\/|:latest$/g, "") ?? "No model"),
      icon("chevron"),
    );
  }

  /** A question that ibid suggested is about the workspace, whatever the editor shows. */
  askStarter(text: string): void {
    post({ type: "ask", question: { text, mode: this.mode } });
    this.focus();
  }

  /** Puts an earlier question back in the box. */
  recall({ text, attachment }: Question): void {
    if (attachment && staleness(attachment) !== "gone" && !this.context.attachment)
      this.context.attach(attachment);
    this.write(text);
    this.focus();
  }

  private get isDeep(): boolean {
    return this.deep.ariaPressed === "true";
  }

  private get mode(): "deep" | undefined {
    return this.isDeep ? "deep" : undefined;
  }

  private onKey(event: KeyboardEvent): void {
    if (event.isComposing || event.shiftKey) return;
    if (!this.suggestions.takes(event) && !this.takes(event)) return;
    event.preventDefault();
    event.stopPropagation();
  }

  private takes({ key, ctrlKey, metaKey }: KeyboardEvent): boolean {
    if (key === "Enter" && !this.busy) this.submit();
    if (key !== "ArrowUp" || ctrlKey || metaKey || this.input.value || !this.lastTurn) return key === "Enter";
    this.recall(this.lastTurn.question);
    return true;
  }

  private mention(): void {
    const { value, selectionEnd } = this.input;
    this.focus();
    this.input.setRangeText(
      /\S/.test(value[selectionEnd - 1] ?? "") ? " @" : "@",
      selectionEnd,
      selectionEnd,
      "end",
    );
    this.input.dispatchEvent(new Event("input"));
  }

  private act(): void {
    if (this.busy) post({ type: "stop" });
    else this.submit();
    this.focus();
  }

  private submit(): void {
    const text = this.question();
    if (!text) return;
    post({ type: "ask", question: { text, ...this.context.take(text), mode: this.mode } });
    this.write("");
  }

  private write(text: string): void {
    this.input.value = text;
    this.suggestions.close();
    this.keep();
  }

  private keep(): void {
    keepDraft({ text: this.input.value, deep: this.isDeep });
    this.tellOfTyping();
    this.draw();
  }

  /** Once a question, and only when the answer before it has ended. */
  private tellOfTyping(): void {
    const isTyping = this.input.value !== "" && !this.busy;
    if (isTyping && !this.isTyping) post({ type: "typing" });
    this.isTyping = isTyping;
  }

  private question(): string {
    return this.input.value.trim() || (this.context.attachment ? ABOUT_SELECTION : "");
  }

  private draw(): void {
    const invitation = this.lastTurn ? "Ask a follow-up" : "Ask a question";
    this.input.placeholder = this.context.attachment ? ABOUT_SELECTION : invitation;
    patch(this.action, element("div", {}, icon(this.busy ? "stop" : "send")));
    this.action.ariaLabel = this.busy ? "Stop" : "Ask";
    this.action.title = this.busy ? "Stop (Escape)" : "Ask (Enter)";
    this.action.classList.toggle("stop", this.busy);
    this.action.disabled = !this.busy && !this.question();
  }
}
