/** The server's life: installing, starting, stopping and crashing. */

import { EventEmitter, type LogOutputChannel, type Memento, workspace } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { Failure, messageOf, noticeOf } from "../errors";
import type { Installer } from "../install/installer";
import type { Notice, Status } from "../protocol";
import type { Launch, Program } from "./program";
import { serverPath } from "./settings";
import type { ServerState } from "./state";

export const STOPPED: Notice = {
  text: "The ibid server stopped. `ibid: Show Log` says why.",
  code: "stopped",
};
const NO_FOLDER: Notice = {
  text: "No folder is open. Open the one that you want to ask about.",
  code: "no-folder",
};
export const NOT_INSTALLED: Notice = { text: "The ibid server is not installed.", code: "not-installed" };
const PAUSED = "paused";

export class Life {
  state: ServerState = { kind: "starting" };
  protected client?: LanguageClient;
  protected settled = Promise.resolve();
  /** An empty window starts a server only to set up a model. */
  private needsFolder = true;
  private readonly changed = new EventEmitter<ServerState>();
  readonly onDidChangeState = this.changed.event;
  private readonly created = new EventEmitter<LanguageClient>();
  protected readonly onDidCreateClient = this.created.event;

  constructor(
    private readonly program: Program,
    private readonly installer: Installer,
    protected readonly log: LogOutputChannel,
    private readonly memory: Memento,
  ) {}

  /** The workspace's pause outlasts the server and the window. */
  get paused(): boolean {
    return this.memory.get(PAUSED, false);
  }

  async pause(paused: boolean): Promise<void> {
    await this.memory.update(PAUSED, paused);
    await this.revive();
    await (await this.running()).sendRequest("ibid/pause", { paused });
  }

  /** The running server's own. */
  get version(): string | undefined {
    return this.client?.initializeResult?.serverInfo?.version;
  }

  restart(): Promise<void> {
    return this.queue(() => this.start(!serverPath() && this.installer.layout.needsUpgrade()));
  }

  /** The user has agreed to it. */
  install(): Promise<void> {
    return this.queue(() => this.start(true));
  }

  /** Runs `work` with no server, and starts none afterwards. */
  whileStopped(work: () => Promise<void>): Promise<void> {
    return this.queue(async () => {
      this.enter({ kind: "stopped" });
      await work();
    });
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch((error: unknown) => this.log.warn(messageOf(error)));
  }

  /** What the user does is a reason to try again: they may have installed the server since. */
  async revive(): Promise<void> {
    await this.settled;
    if (["failed", "stopped", "notInstalled"].includes(this.state.kind)) await this.restart();
  }

  async reviveWithoutFolder(): Promise<void> {
    this.needsFolder = false;
    await this.revive();
    if (this.state.kind === "noFolder" && !this.client) await this.restart();
  }

  protected async running(needsFolder = true): Promise<LanguageClient> {
    await this.settled;
    if (this.state.kind === "failed") throw new Failure(this.state.notice);
    if (this.state.kind === "notInstalled") throw new Failure(NOT_INSTALLED);
    if (this.state.kind === "noFolder" && needsFolder) throw new Failure(NO_FOLDER);
    if (!this.client) throw new Failure(STOPPED);
    return this.client;
  }

  /** Changes queue up, so that two never leave two processes. */
  private queue(change: () => Promise<void>): Promise<void> {
    const done = this.settled.then(() => this.stop()).then(change);
    this.settled = done.catch(() => undefined);
    return done;
  }

  private async start(building: boolean): Promise<void> {
    if (building && !(await this.build())) return;
    try {
      const launch = await this.program.find();
      this.enter({ kind: !launch ? "notInstalled" : hasFolder() ? "starting" : "noFolder" });
      if (!launch || (this.needsFolder && !hasFolder())) return;
      await this.connect(launch);
    } catch (error) {
      const explained = !this.client || (await import("./client")).isRefusal(error);
      this.enter({ kind: "failed", notice: explained ? noticeOf(error) : STOPPED });
    }
  }

  private async build(): Promise<boolean> {
    this.enter({ kind: "installing" });
    try {
      await this.installer.build();
      return true;
    } catch (error) {
      const { text, code = NOT_INSTALLED.code } = noticeOf(error);
      this.enter({ kind: "failed", notice: { text: `The ibid server is not installed: ${text}`, code } });
      return false;
    }
  }

  private async connect(launch: Launch): Promise<void> {
    const { createClient, onCrash } = await import("./client");
    const client = (this.client = createClient(launch, this.paused, this.log));
    this.created.fire(client);
    client.onNotification("ibid/statusChanged", (status: Status) => {
      if (client === this.client && hasFolder()) this.enter({ kind: "running", status });
    });
    onCrash(client, () => {
      if (client === this.client) this.enter({ kind: "failed", notice: STOPPED });
    });
    await client.start();
  }

  private enter(state: ServerState): void {
    const repeated = state.kind === "notInstalled" && this.state.kind === "notInstalled";
    this.state = state;
    if (!repeated) this.changed.fire(state);
  }
}

function hasFolder(): boolean {
  return Boolean(workspace.workspaceFolders?.length);
}
