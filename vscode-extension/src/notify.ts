/** Notifications. Their text may come from a file or a model, and a failure has a button that cures it. */

import { commands, type Disposable, window } from "vscode";
import { type Code, type Cure, curesFor, SHOW_LOG } from "./cures";
import { isFinal, noticeOf } from "./errors";
import type { Notice } from "./protocol";
import { plain } from "./words";

type Level = "Information" | "Warning" | "Error";
type Button = Cure | { title: string; run: () => Promise<void> };

/** Resolves to the title of the button that was pressed. */
export async function notify(
  level: Level,
  message: string,
  ...titles: string[]
): Promise<string | undefined> {
  return window[`show${level}Message`](plain(message), ...titles);
}

export function offer(message: string, ...cures: Cure[]): Promise<void> {
  return withButtons("Information", message, cures);
}

export function warn(message: string, ...cures: Cure[]): Promise<void> {
  return withButtons("Warning", message, cures);
}

export function showFailure({ text, code }: Notice, buttons: Button[] = buttonsFor(code)): Promise<void> {
  return withButtons("Error", text, buttons);
}

/** The code's own cures, or else `otherwise`, and then the log. */
export function buttonsFor(code: Code | undefined, otherwise: Cure[] = []): Cure[] {
  const known = curesFor(code);
  return [...(known.length ? known : otherwise), SHOW_LOG];
}

export async function apply(cure: Cure | undefined): Promise<void> {
  if (cure) await commands.executeCommand(cure.command, ...(cure.arguments ?? []));
}

/** A command whose failure is shown with its cures, or else with a way to try again. */
export function curable(command: string, action: (...args: never[]) => unknown): Disposable {
  return commands.registerCommand(command, async (...args: never[]) => {
    try {
      await action(...args);
    } catch (error) {
      const notice = noticeOf(error);
      const retry = { title: "Retry", command, arguments: args };
      void (isFinal(error) ? offer(notice.text) : showFailure(notice, buttonsFor(notice.code, [retry])));
    }
  });
}

/** Work that is no command. `failure` says what was not done. */
export async function retrying(failure: string, task: () => Promise<unknown>): Promise<void> {
  try {
    await task();
  } catch (error) {
    const { text, code } = noticeOf(error);
    const retry = { title: "Retry", run: () => retrying(failure, task) };
    await withButtons("Error", `${failure} ${text}`, [...curesFor(code), retry]);
  }
}

async function withButtons(level: Level, message: string, buttons: Button[]): Promise<void> {
  const pressed = await notify(level, message, ...buttons.map(({ title }) => title));
  const button = buttons.find(({ title }) => title === pressed);
  await (button && "run" in button ? button.run() : apply(button));
}
