/**
 * What goes with a question: lines that were attached, or else the editor's selection, or else its file;
 * and the filters of the question before.
 */

import type { Active, Attachment, Question, Turn } from "../chat/messages";
import { fullPlace, placeLabel } from "../chat/place";
import { element } from "./dom";
import { icon, iconButton } from "./icons";
import { stillKept } from "./word";

export class Context {
  readonly root = element("div", { class: "context" });
  private attached?: Attachment;
  private active?: Active;
  /** What the user removed or has asked about. It comes back when the editor shows something else. */
  private spentSelection?: string;
  private removedFile?: string;
  private filters: string[] = [];
  private filteredTurn?: string;

  constructor(private readonly changed: (byUser: boolean) => void) {}

  get attachment(): Attachment | undefined {
    const selection = this.active?.selection;
    return this.attached ?? (JSON.stringify(selection) === this.spentSelection ? undefined : selection);
  }

  attach(attachment: Attachment): void {
    this.attached = attachment;
    this.draw(false);
  }

  follow(active: Active | undefined): void {
    if (active && active.uri !== this.removedFile) this.removedFile = undefined;
    if (active && !active.selection) this.spentSelection = undefined;
    this.active = active;
    this.draw(false);
  }

  /** A filter that the user has removed stays away while the same turn goes on. */
  keepFilters(turn: Turn | undefined): void {
    const filters = turn?.filters ?? turn?.question.filters ?? [];
    if (this.filteredTurn === (this.filteredTurn = JSON.stringify([turn?.id, turn?.startedAt, filters])))
      return;
    this.filters = filters;
    this.draw(false);
  }

  /** A follow-up is about the answer, so a selection goes with one question only. */
  take(text: string): Pick<Question, "attachment" | "activeUri" | "filters"> {
    const { attachment } = this;
    const activeUri = attachment ? undefined : this.file?.uri;
    const filters = stillKept(this.filters, text);
    this.dropSelection();
    return { attachment, activeUri, filters: filters.length ? filters : undefined };
  }

  private get file(): Active | undefined {
    return this.active?.uri.startsWith("file:") && this.active.uri !== this.removedFile
      ? this.active
      : undefined;
  }

  private dropSelection(byUser = false): void {
    this.attached = undefined;
    this.spentSelection = JSON.stringify(this.active?.selection);
    this.draw(byUser);
  }

  private dropFile(): void {
    this.removedFile = this.active?.uri;
    this.draw(true);
  }

  private dropFilter(filter: string): void {
    this.filters = this.filters.filter((kept) => kept !== filter);
    this.draw(true);
  }

  private draw(byUser: boolean): void {
    const filters = this.filters.map((filter) =>
      pill("filter", filter, `The search keeps to ${filter}`, () => this.dropFilter(filter)),
    );
    this.root.replaceChildren(...this.subject(), ...filters);
    this.changed(byUser);
  }

  private subject(): HTMLElement[] {
    const { attachment, file } = this;
    if (attachment) {
      const [label, title] = [placeLabel(attachment), `The question is about ${fullPlace(attachment)}`];
      return [pill("selection", label, title, () => this.dropSelection(true))];
    }
    if (!file) return [];
    const [label, title] = [file.path.split("/").at(-1) ?? "", `The search leans towards ${file.path}`];
    return [pill("file", label, title, () => this.dropFile())];
  }
}

function pill(
  kind: "selection" | "file" | "filter",
  label: string,
  title: string,
  remove: () => void,
): HTMLElement {
  const name = element("bdi", { class: "name" }, label);
  const close = iconButton("close", `Remove the ${kind}${kind === "filter" ? ` ${label}` : ""}`, remove);
  return element("span", { class: `pill ${kind}`, title }, icon(kind), name, close);
}
