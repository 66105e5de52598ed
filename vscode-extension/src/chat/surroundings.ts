/** Keeps the page told of what is around the conversation: the editor, the files, the server and the model. */

import { Disposable, window, workspace } from "vscode";
import type { Message } from "../protocol";
import type { Server } from "../server/server";
import type { ToPage } from "./messages";
import type { ModelChoice } from "./models";
import { activeContext } from "./selection";

const SELECTING_MS = 80;
const EDITING_MS = 1000;

/** It lives only while the page is visible. */
export class Surroundings {
  private readonly selecting = debounced(() => this.sendActive(), SELECTING_MS);
  private readonly editing = debounced(() => this.post({ type: "filesChanged" }), EDITING_MS);
  private readonly subscriptions: Disposable;
  private phase = "";
  private chunks = 0;

  constructor(
    private readonly server: Server,
    private readonly models: ModelChoice,
    private readonly post: (message: ToPage) => void,
  ) {
    const files = workspace.createFileSystemWatcher("**", true);
    this.subscriptions = Disposable.from(
      this.selecting,
      this.editing,
      files,
      files.onDidChange(this.editing.call),
      files.onDidDelete(this.editing.call),
      workspace.onDidChangeTextDocument(
        ({ document }) => document.uri.scheme === "file" && this.editing.call(),
      ),
      window.onDidChangeActiveTextEditor(this.selecting.call),
      window.onDidChangeTextEditorSelection(this.selecting.call),
      workspace.onDidChangeConfiguration(
        (change) => change.affectsConfiguration("ibid") && this.checkModel(),
      ),
      server.onDidChangeState(() => this.followServer()),
      server.onDidChangeState(() => this.followIndex()),
      server.onDidSetUp(() => this.checkModel()),
    );
    this.sendActive();
    this.followServer();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  sendActive(): void {
    this.post({ type: "active", active: activeContext() });
  }

  /** Also loads the model, so that the first question does not wait for that. */
  async checkModel(): Promise<void> {
    const { state } = this.server;
    const readiness = ["starting", "installing"].includes(state.kind) ? {} : await this.models.readiness();
    if (this.server.state.kind !== state.kind) return;
    this.post({ type: "readiness", readiness });
    await this.warm([]);
  }

  /** The model reads the conversation now, and the next question waits only for its own part. */
  async warm(history: Message[]): Promise<void> {
    if (this.server.state.kind !== "running") return;
    await this.quietly("ibid/warm", { model: this.models.picked, history });
  }

  private followServer(): void {
    const { state } = this.server;
    const isIndexed = state.kind === "running" && state.status.state !== "indexing";
    const phase = isIndexed ? "indexed" : state.kind;
    if (phase === this.phase) return;
    const wasRunning = ["running", "indexed"].includes(this.phase);
    this.phase = phase;
    if (!wasRunning || state.kind !== "running") void this.checkModel();
    if (isIndexed) void this.sendStarters();
    if (isIndexed) this.editing.call();
  }

  /** Lines that seemed gone may turn up in a file that has just been indexed. */
  private followIndex(): void {
    const { state } = this.server;
    if (state.kind !== "running" || state.status.chunks === this.chunks) return;
    this.chunks = state.status.chunks;
    this.editing.call();
  }

  private async sendStarters(): Promise<void> {
    const found = await this.quietly<{ questions: string[] }>("ibid/starters", {});
    if (found) this.post({ type: "starters", questions: found.questions });
  }

  /** The chat works without these, and a question reports whatever is wrong. */
  private quietly<Result>(method: string, params: object): Promise<Result | undefined> {
    return this.server.request<Result>(method, params).catch(() => undefined);
  }
}

function debounced(task: () => void, milliseconds: number) {
  let timer: NodeJS.Timeout | undefined;
  return {
    call: () => {
      clearTimeout(timer);
      timer = setTimeout(task, milliseconds);
    },
    dispose: () => clearTimeout(timer),
  };
}
