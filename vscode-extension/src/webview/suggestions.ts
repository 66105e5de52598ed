/** Completes mentions and filters in the question box. */

import type { Completion } from "../protocol";
import { count } from "../words";
import { announce } from "./announcer";
import { element } from "./dom";
import { request } from "./host";
import { icon } from "./icons";
import { isMarked, isUnfinished, mayBeCompleted, type Word, wordAt } from "./word";

export class Suggestions {
  readonly root = element("ul", {
    id: "suggestions",
    role: "listbox",
    "aria-label": "Suggestions",
    tabindex: "-1",
    hidden: "",
  });
  private items: Completion[] = [];
  private chosen = -1;
  /** The word that was last asked about. A reply for any other is late. */
  private asked?: Word;

  constructor(private readonly input: HTMLTextAreaElement) {
    input.setAttribute("aria-autocomplete", "list");
    input.setAttribute("aria-controls", this.root.id);
    input.addEventListener("input", () => void this.update());
    for (const event of ["blur", "click"]) input.addEventListener(event, () => this.close());
    // The question box keeps the focus through a click here.
    this.root.addEventListener("mousedown", (event) => event.preventDefault());
  }

  /** Returns whether the key was for the list. */
  takes({ key, ctrlKey, metaKey }: KeyboardEvent): boolean {
    if (key === " " && ctrlKey) void this.update(true);
    else if (this.root.hidden || ctrlKey || metaKey) return false;
    else if (key === "ArrowDown") this.choose((this.chosen + 1) % this.items.length);
    else if (key === "ArrowUp") this.choose((this.chosen < 1 ? this.items.length : this.chosen) - 1);
    else if (key === "Tab" || (key === "Enter" && this.chosen >= 0)) this.accept(Math.max(0, this.chosen));
    else if (key === "Escape") this.close();
    else {
      if (["ArrowLeft", "ArrowRight", "Home", "End"].includes(key)) this.close();
      return false;
    }
    return true;
  }

  close(): void {
    this.asked = undefined;
    this.show([], -1);
  }

  private async update(invited = false): Promise<void> {
    const word = (this.asked = wordAt(this.input.value, this.input.selectionStart));
    if (!invited && !mayBeCompleted(word)) {
      this.close();
      return;
    }
    // Enter must not take a suggestion that was made for fewer letters.
    this.choose(-1);
    const items = await request("complete", word.text).catch(() => []);
    if (this.asked !== word) return;
    if (items.length > 0 && this.root.hidden && isMarked(word)) announce(count(items.length, "suggestion"));
    const takesEnter = (invited || isUnfinished(word)) && !items.some(({ text }) => text === word.text);
    this.show(items, takesEnter ? 0 : -1);
  }

  private show(items: Completion[], chosen: number): void {
    this.items = items;
    this.root.replaceChildren(...items.map((item, index) => option(item, index, () => this.accept(index))));
    this.root.hidden = items.length === 0;
    this.choose(items.length ? chosen : -1);
  }

  private choose(index: number): void {
    this.chosen = index;
    [...this.root.children].forEach((row, at) => (row.ariaSelected = String(at === index)));
    const row = this.root.children[index];
    row?.scrollIntoView({ block: "nearest" });
    if (row) this.input.setAttribute("aria-activedescendant", row.id);
    else this.input.removeAttribute("aria-activedescendant");
  }

  /** A filter goes on to its values, and a folder to its files. */
  private accept(index: number): void {
    const text = this.items[index]?.text ?? "";
    const { start, end } = wordAt(this.input.value, this.input.selectionStart);
    const space = /[:/]$/.test(text) ? "" : " ";
    const hasSpace = space && this.input.value[end] === " ";
    this.input.setRangeText(text + space, start, hasSpace ? end + 1 : end, "end");
    this.close();
    this.input.dispatchEvent(new Event("input"));
  }
}

function option({ text, kind, detail = "" }: Completion, index: number, accept: () => void): HTMLElement {
  const [, folder = "", name = ""] =
    (kind === "file" ? /^@"?(?:(.*)\/)?(.*?)"?$/.exec(text) : /^@?()(.*)$/.exec(text)) ?? [];
  const row = element(
    "li",
    { id: `suggestion-${index}`, role: "option" },
    icon(kind),
    element("bdi", { class: "name" }, name),
    element("bdi", { class: "folder" }, folder || detail),
  );
  row.addEventListener("click", accept);
  return row;
}
