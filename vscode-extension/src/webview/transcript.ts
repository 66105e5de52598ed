import type { Question, Turn } from "../chat/messages";
import { announce } from "./announcer";
import { element } from "./dom";
import { doubtAll } from "./freshness";
import { iconButton } from "./icons";
import { followPreview } from "./preview";
import { spoken } from "./speech";
import { TurnView } from "./turn";

export class Transcript {
  private readonly list = element("div", { class: "turns" });
  private readonly toEnd = iconButton("down", "Scroll to the end", () => this.follow());
  readonly root = element("main", { "aria-label": "Conversation" }, this.list);
  private views: TurnView[] = [];
  private readonly inSight = new Set<TurnView>();
  private readonly sight = new IntersectionObserver((entries) => this.onSight(entries));
  /** Whether new text scrolls into view. Scrolling up to read turns it off. */
  private following = true;
  private scrolledTo = 0;

  constructor(
    welcome: HTMLElement,
    private readonly recall: (question: Question) => void,
  ) {
    this.toEnd.hidden = true;
    this.root.append(welcome, element("div", { class: "to-end" }, this.toEnd));
    this.root.addEventListener("scroll", () => this.onScroll());
    // What the user opens stays where it is, even if that pushes the end out of sight.
    this.list.addEventListener("click", ({ target }) => {
      if ((target as Element).closest("summary, [aria-expanded]") && this.lastTurn?.state !== "running")
        this.following = false;
    });
    const resizing = new ResizeObserver(() => this.following && this.follow());
    for (const part of [this.root, this.list]) resizing.observe(part);
    setInterval(() => this.views.at(-1)?.tick(), 1000);
  }

  get lastTurn(): Turn | undefined {
    return this.views.at(-1)?.turn;
  }

  replace(turns: Turn[]): void {
    this.sight.disconnect();
    this.inSight.clear();
    this.views = [];
    this.list.replaceChildren();
    for (const turn of turns) this.add(turn);
    this.follow();
  }

  /** Only the last turn changes. One that has ended and comes again is a new attempt. */
  update(turn: Turn): void {
    const last = this.lastTurn?.id === turn.id ? this.views.at(-1) : undefined;
    if (last?.turn.state === "running") last.update(turn);
    else {
      if (last) this.views.pop()?.root.remove();
      this.add(turn);
      this.following = true;
    }
    if (turn.state !== "running") announce(spoken(turn));
    if (turn.answer?.guide === "overview" && this.following) this.showStartOfLast();
  }

  append(id: number, delta: string): void {
    if (this.lastTurn?.id === id) this.views.at(-1)?.append(delta);
  }

  checkCitations(): void {
    doubtAll();
    for (const view of this.inSight) void view.checkCitations();
  }

  /** Moves the focus to the turn before or after the one that has it. Returns whether there is one. */
  step(direction: 1 | -1): boolean {
    const at = this.views.findIndex(({ root }) => root.contains(document.activeElement));
    const turn = this.views[(at < 0 ? this.views.length : at) + direction]?.root;
    turn?.focus({ preventScroll: true });
    turn?.scrollIntoView({ block: "start" });
    return turn !== undefined;
  }

  private add(turn: Turn): void {
    const view = new TurnView(turn, this.recall);
    this.views.push(view);
    this.list.append(view.root);
    this.sight.observe(view.root);
  }

  private follow(): void {
    this.following = this.toEnd.hidden = true;
    this.root.scrollTop = this.views.length ? this.root.scrollHeight : 0;
    this.scrolledTo = this.root.scrollTop;
  }

  /** An overview comes whole, and is read from its top. */
  private showStartOfLast(): void {
    this.following = false;
    this.views.at(-1)?.root.scrollIntoView({ block: "start" });
    this.onScroll();
  }

  private onScroll(): void {
    const { scrollTop, scrollHeight, clientHeight } = this.root;
    if (scrollHeight - scrollTop - clientHeight < 8) this.following = true;
    else if (scrollTop < this.scrolledTo) this.following = false;
    this.scrolledTo = scrollTop;
    this.toEnd.hidden = this.following || this.views.length === 0;
    followPreview();
  }

  private onSight(entries: IntersectionObserverEntry[]): void {
    for (const { target, isIntersecting } of entries) {
      const view = this.views.find(({ root }) => root === target);
      if (view && isIntersecting) {
        this.inSight.add(view);
        void view.checkCitations();
      } else if (view) this.inSight.delete(view);
    }
  }
}
