import type { ToPage } from "../chat/messages";
import { announcer } from "./announcer";
import { Composer } from "./composer";
import { post, settle } from "./host";
import { hidePreview, preview } from "./preview";
import { Transcript } from "./transcript";
import { Welcome } from "./welcome";

const composer = new Composer();
const welcome = new Welcome((question) => composer.askStarter(question));
const transcript = new Transcript(welcome.root, (question) => composer.recall(question));

function receive(message: ToPage): void {
  switch (message.type) {
    case "conversation":
      transcript.replace(message.turns);
      document.body.classList.add("loaded");
      composer.follow(transcript.lastTurn);
      break;
    case "turn":
      transcript.update(message.turn);
      keepFocus();
      composer.follow(transcript.lastTurn);
      break;
    case "delta":
      transcript.append(message.id, message.delta);
      break;
    case "compose":
      if (message.attachment) composer.context.attach(message.attachment);
      composer.focus();
      break;
    case "active":
      composer.context.follow(message.active);
      break;
    case "readiness":
      welcome.showReadiness(message.readiness);
      composer.showReadiness(message.readiness);
      break;
    case "starters":
      welcome.showStarters(message.questions);
      break;
    case "filesChanged":
      transcript.checkCitations();
      break;
    case "reply":
      settle(message);
      break;
  }
}

/** The editor focuses the page and not a control in it, and a redraw may remove the control that had the focus. */
function keepFocus(): void {
  if (document.hasFocus() && document.activeElement === document.body && !document.body.matches(":hover"))
    composer.focus();
}

function onKey(event: KeyboardEvent): void {
  if (event.isComposing) return;
  if (event.key === "Escape") escape();
  if (!(event.ctrlKey || event.metaKey) || event.shiftKey || !["ArrowUp", "ArrowDown"].includes(event.key))
    return;
  event.preventDefault();
  event.stopPropagation();
  if (event.key === "ArrowUp") transcript.step(-1);
  else if (!transcript.step(1)) composer.focus();
}

function escape(): void {
  if (!preview.hidden) hidePreview();
  else if (composer.busy) post({ type: "stop" });
  else composer.focus();
}

window.addEventListener("message", (event: MessageEvent<ToPage>) => receive(event.data));
window.addEventListener("focus", keepFocus);
document.addEventListener("keydown", onKey);
document.body.append(transcript.root, composer.root, preview, announcer);
post({ type: "ready" });
