/** The requests that the rest of the extension makes of the server. */

import { randomUUID } from "node:crypto";
import { CancellationTokenSource, EventEmitter } from "vscode";
import { Failure, messageOf } from "../errors";
import type { Answer, AnswerProgress, AskParams, Note, NoteParams } from "../protocol";
import type { Plan, SetupParams, SetupProgress } from "../setup/plan";
import { Life, STOPPED } from "./life";
import { hoverStyle, serverSettings } from "./settings";

export class Server extends Life {
  private readonly listeners = new Map<string, (progress: never) => void>();
  private readonly modelArrived = new EventEmitter<void>();
  readonly onDidSetUp = this.modelArrived.event;

  constructor(...parts: ConstructorParameters<typeof Life>) {
    super(...parts);
    this.onDidCreateClient((client) => {
      for (const method of ["ibid/answerProgress", "ibid/setupProgress"])
        client.onNotification(method, (progress: { token: string }) =>
          this.listeners.get(progress.token)?.(progress as never),
        );
    });
  }

  async ask(
    params: AskParams,
    onProgress: (progress: AnswerProgress) => void,
    signal: AbortSignal,
  ): Promise<Answer> {
    await this.revive();
    return this.followed("ibid/ask", params, onProgress, signal);
  }

  async setUp(
    params: SetupParams,
    onProgress: (progress: SetupProgress) => void,
    signal: AbortSignal,
  ): Promise<Plan> {
    await this.reviveWithoutFolder();
    const plan = await this.followed<Plan>("ibid/setup", params, onProgress, signal);
    if (params.run && plan.ready) this.modelArrived.fire();
    return plan;
  }

  async note(params: NoteParams): Promise<Note> {
    await this.revive();
    return this.request("ibid/note", params);
  }

  sendSettings(): void {
    const ibid = { ...serverSettings(), briefHover: hoverStyle() === "brief" };
    this.notify("workspace/didChangeConfiguration", { settings: { ibid } });
  }

  /** This starts no server, so a request made in the background cannot make a crashing one loop. */
  async request<Result>(method: string, params: object, signal?: AbortSignal): Promise<Result> {
    const client = await this.running(method !== "ibid/setup");
    signal?.throwIfAborted();
    const cancellation = new CancellationTokenSource();
    signal?.addEventListener("abort", () => cancellation.cancel());
    try {
      return await client.sendRequest<Result>(method, params, cancellation.token);
    } catch (error) {
      throw (await import("./client")).isDisconnection(error) ? new Failure(STOPPED) : error;
    } finally {
      cancellation.dispose();
    }
  }

  private async followed<Result>(
    method: string,
    params: object,
    onProgress: (progress: never) => void,
    signal: AbortSignal,
  ): Promise<Result> {
    const token = randomUUID();
    this.listeners.set(token, onProgress);
    try {
      return await this.request(method, { ...params, token }, signal);
    } finally {
      this.listeners.delete(token);
    }
  }

  private notify(method: string, params: object): void {
    this.settled
      .then(() => (this.client?.isRunning() ? this.client.sendNotification(method, params) : undefined))
      .catch((error: unknown) => this.log.warn(`${method}: ${messageOf(error)}`));
  }
}
