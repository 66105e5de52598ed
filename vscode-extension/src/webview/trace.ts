/** How an answer was found. A trace quotes files, so it is drawn here and not in a Markdown preview. */

import { noticeOf } from "../errors";
import { element } from "./dom";
import { request } from "./host";
import { iconButton } from "./icons";
import { renderText } from "./markdown";
import { notice } from "./notice";

const TITLE = "How was this found?";

export class Trace {
  readonly root = element("div", {
    class: "trace prose",
    role: "group",
    "aria-label": TITLE,
    tabindex: "0",
    hidden: "",
  });

  constructor(private readonly turn: number) {}

  button(): HTMLElement {
    const node = iconButton("trace", TITLE, () => {
      this.root.hidden = !this.root.hidden;
      node.ariaExpanded = String(!this.root.hidden);
      if (!this.root.hidden) void this.load();
    });
    node.ariaExpanded = String(!this.root.hidden);
    return node;
  }

  private async load(): Promise<void> {
    try {
      // Its title repeats the question.
      this.root.innerHTML = renderText((await request("trace", this.turn)).replace(/^# .*\n/, ""));
    } catch (error) {
      this.root.replaceChildren(notice("error", noticeOf(error)));
    }
    this.root.scrollIntoView({ block: "nearest" });
  }
}
