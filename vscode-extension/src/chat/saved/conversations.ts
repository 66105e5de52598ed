/** The conversation on show, and its place among the saved ones. */

import { createHash } from "node:crypto";
import { type ExtensionContext, Uri, window, workspace } from "vscode";
import { noticeOf } from "../../errors";
import { buttonsFor, notify, retrying, showFailure } from "../../notify";
import type { Server } from "../../server/server";
import { type Answerer, Conversation } from "../conversation";
import type { ToPage } from "../messages";
import { type Saved, Store, type Unreadable, unsaved } from "./store";

const CURRENT = "conversation";
const EXPORT = { title: "Export It", command: "ibid.exportConversation" };

export class Conversations {
  readonly store: Store;
  private saved = unsaved();
  private conversation?: Conversation;
  private restoring?: Promise<void>;
  private failing = false;
  private readonly asking = new Map<string, Promise<unknown>>();

  constructor(
    private readonly context: ExtensionContext,
    private readonly server: Server,
    private readonly answerer: Answerer,
    private readonly show: (change: ToPage) => void,
  ) {
    this.store = new Store(Uri.joinPath(context.globalStorageUri, "conversations", workspaceKey()).fsPath);
  }

  get currentId(): string {
    return this.saved.id;
  }

  /** The first call reads the conversation that was on show when the window closed. */
  async current(): Promise<Conversation> {
    await (this.restoring ??= this.restore());
    return this.conversation ?? this.switchTo(unsaved());
  }

  async open(saved = unsaved()): Promise<void> {
    await this.current();
    this.switchTo(saved);
    await this.context.workspaceState.update(CURRENT, saved.id);
  }

  async delete(id: string): Promise<void> {
    if (id === this.currentId) await this.open();
    const saved = await this.store.read(id);
    await this.store.delete(id);
    const ids = saved && "turns" in saved ? saved.turns.flatMap((turn) => turn.answer?.traceId ?? []) : [];
    void retrying("The conversation's traces were not deleted.", () => this.deleteTraces(id, ids));
  }

  /** Ends the answer under way, so that its text so far is saved. */
  async close(): Promise<void> {
    this.conversation?.stop();
    await this.store.settled();
  }

  async report({ id, problem }: Unreadable): Promise<void> {
    const message = `A conversation cannot be opened, and is kept as it is. ${problem}`;
    if (await notify("Warning", message, "Show File"))
      await window.showTextDocument(Uri.file(this.store.file(id)));
  }

  /** They hold the questions and prompts. One from an older ibid is known only by its id. */
  private async deleteTraces(conversation: string, ids: string[]): Promise<void> {
    // An answer that was just stopped leaves its trace as it ends.
    await Promise.allSettled([this.asking.get(conversation)]);
    await this.server.revive();
    await this.server.request("ibid/deleteTraces", { conversation, ids });
  }

  private async restore(): Promise<void> {
    const id = this.context.workspaceState.get<string>(CURRENT);
    const found = id ? await this.store.read(id) : undefined;
    if (found && "problem" in found) void this.report(found);
    else if (found) this.switchTo(found);
  }

  private switchTo(saved: Saved): Conversation {
    this.conversation?.stop();
    this.saved = saved;
    const answerer: Answerer = {
      ...this.answerer,
      ask: (params, ...rest) => {
        const answer = this.answerer.ask({ ...params, conversation: saved.id }, ...rest);
        this.asking.set(saved.id, answer);
        return answer;
      },
    };
    this.conversation = new Conversation(answerer, this.show, () => void this.keep(saved), saved.turns);
    this.show({ type: "conversation", turns: saved.turns });
    return this.conversation;
  }

  private async keep(saved: Saved): Promise<void> {
    try {
      await this.store.write(saved);
      this.failing = false;
    } catch (error) {
      const { text, code } = noticeOf(error);
      const notice = { text: `The conversation was not saved: ${text}.` };
      if (!this.failing) void showFailure(notice, [EXPORT, ...buttonsFor(code)]);
      this.failing = true;
    }
    await this.context.workspaceState.update(CURRENT, this.currentId);
  }
}

/** VS Code's own folder for a workspace changes when a second window has it open. */
function workspaceKey(): string {
  const { workspaceFile, workspaceFolders } = workspace;
  const uri =
    workspaceFile && workspaceFile.scheme !== "untitled" ? workspaceFile : workspaceFolders?.[0]?.uri;
  return createHash("sha256")
    .update(uri?.toString() ?? "")
    .digest("hex")
    .slice(0, 16);
}
