import type { Openable } from "../chat/messages";
import { fullPlace, origin, placeLabel } from "../chat/place";
import { button } from "./dom";
import { STALE, staleness } from "./freshness";
import { post } from "./host";
import { icon } from "./icons";
import { attachPreview } from "./preview";
import { spanLabel } from "./span";

export function chip(span: Openable): HTMLElement {
  const node = opener("chip", span, ...spanLabel(span));
  const stale = staleness(span);
  // The name holds the visible words as they stand, so that they work as a voice command.
  const place = span.source ? `${origin(span)} ${placeLabel(span)}` : fullPlace(span);
  node.ariaLabel = `Open ${place}${stale ? `, ${STALE[stale]}` : ""}`;
  return node;
}

/** A link that shows its quote on hover. */
export function opener(kind: string, span: Openable, ...label: Node[]): HTMLElement {
  const stale = staleness(span);
  const node = link(kind, span, ...(stale ? [icon(stale)] : []), ...label);
  if (span.quote) attachPreview(node, span, span.quote);
  return node;
}

/** A button that selects the span's lines; with a modifier, in an editor to the side. */
export function link(kind: string, span: Openable, ...label: Node[]): HTMLElement {
  const stale = staleness(span);
  // A redraw keeps a node whose attributes match, and two workspace folders may have one path.
  const attributes = {
    class: stale ? `${kind} ${stale}` : kind,
    "data-uri": span.uri,
    "data-line": String(span.startLine),
    "data-anchor": span.anchor ?? "",
    "data-place": fullPlace(span),
  };
  const open = (event: MouseEvent | KeyboardEvent) => post({ type: "open", span, beside: isModified(event) });
  const node = button(attributes, open, ...label);
  node.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !isModified(event)) return;
    event.preventDefault();
    event.stopPropagation();
    open(event);
  });
  return node;
}

function isModified({ ctrlKey, metaKey, altKey }: MouseEvent | KeyboardEvent): boolean {
  return ctrlKey || metaKey || altKey;
}
