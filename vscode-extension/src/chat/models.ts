/** The model that answers: the one picked in the chat while its server has it, or else that of the settings. */

import {
  commands,
  Disposable,
  type Memento,
  type QuickPickItem,
  QuickPickItemKind,
  window,
  workspace,
} from "vscode";
import { noticeIn, noticeOf } from "../errors";
import type { Models } from "../protocol";
import type { Server } from "../server/server";
import { describeSpeed } from "../setup/plan";
import { literal, size } from "../words";
import type { Readiness } from "./messages";

type Item = QuickPickItem & { name?: string };

const PICKED = "model";
const SET_UP: QuickPickItem = { label: "$(cloud-download) Set Up a Model…", alwaysShow: true };

export class ModelChoice {
  constructor(
    private readonly server: Server,
    private readonly memory: Memento,
  ) {}

  get picked(): string | undefined {
    return this.memory.get(PICKED);
  }

  async readiness(): Promise<Readiness> {
    const { models, current, error, problems } = await this.list();
    if (!error && !models.some(({ name }) => name === this.picked)) await this.forget();
    const hasPicked = models.some(({ name }) => name === this.picked);
    if (hasPicked) return { model: this.picked };
    return error ? { problem: noticeIn({ problems }, error) } : { model: current };
  }

  async pick(): Promise<void> {
    const listing = this.server.revive().then(() => this.list());
    const items: Promise<Item[]> = listing.then((found) => this.items(found));
    const choice = await window.showQuickPick(items, { placeHolder: "Choose the model that writes answers" });
    if (choice === SET_UP) await commands.executeCommand("ibid.setUp");
    else if (choice)
      await this.memory.update(PICKED, choice.name === (await listing).current ? undefined : choice.name);
  }

  /** A later choice, made in the settings or in set-up, wins over the picker's. */
  yieldToSettings(): Disposable {
    return Disposable.from(
      this.server.onDidSetUp(() => this.forget()),
      workspace.onDidChangeConfiguration(
        (change) => change.affectsConfiguration("ibid.model") && this.forget(),
      ),
    );
  }

  async forget(): Promise<void> {
    if (this.picked) await this.memory.update(PICKED, undefined);
  }

  private list(): Promise<Models> {
    return this.server.request<Models>("ibid/models", {}).catch((error: unknown) => {
      const problem = noticeOf(error);
      return { models: [], error: problem.text, problems: [problem] };
    });
  }

  private items({ models, current }: Models): Item[] {
    const rows = models.map(({ name, bytes, ...measured }) => ({
      name,
      label: `$(${name === (this.picked ?? current) ? "check" : "blank"}) ${literal(name)}`,
      description: [bytes ? size(bytes) : "", name === current ? "default" : ""].filter(Boolean).join(" · "),
      detail: `$(blank) ${describeSpeed(measured)}`,
    }));
    return [...rows, { label: "", kind: QuickPickItemKind.Separator }, SET_UP];
  }
}
