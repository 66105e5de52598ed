import { commands, Disposable, env, type ExtensionContext, Uri, type WebviewView, window } from "vscode";
import { curesFor } from "../cures";
import { apply } from "../notify";
import type { Diagram } from "../protocol";
import type { Server } from "../server/server";
import type { Answerer } from "./conversation";
import { historyOf } from "./history";
import { follow } from "./locate";
import type { Attachment, FromPage, Question, ToPage } from "./messages";
import { ModelChoice } from "./models";
import { saveNote } from "./note";
import { openSpan } from "./open";
import { pageHtml } from "./page";
import { registerQuotes } from "./quote";
import { reply } from "./requests";
import { exportTurns } from "./saved/export";
import { Conversations } from "./saved/conversations";
import { pickConversation } from "./saved/list";
import { Surroundings } from "./surroundings";
import { Tour } from "./tour";

export class ChatView {
  static readonly id = "ibid.chat";
  private readonly models: ModelChoice;
  private readonly conversations: Conversations;
  private readonly tour: Tour;
  private readonly registrations: Disposable;
  /** Set once the page listens. */
  private view?: WebviewView;
  private surroundings?: Surroundings;
  private waiting?: ToPage;

  constructor(
    private readonly server: Server,
    context: ExtensionContext,
  ) {
    const assets = Uri.joinPath(context.extensionUri, "dist");
    this.models = new ModelChoice(server, context.globalState);
    this.conversations = new Conversations(context, server, answerer(server, this.models), (change) =>
      this.post(change),
    );
    this.tour = new Tour(server);
    this.registrations = Disposable.from(
      this.tour,
      registerQuotes(),
      this.models.yieldToSettings(),
      window.registerWebviewViewProvider(
        ChatView.id,
        { resolveWebviewView: (view) => this.resolve(view, assets) },
        { webviewOptions: { retainContextWhenHidden: true } },
      ),
    );
  }

  dispose(): void {
    this.registrations.dispose();
    this.use(undefined);
  }

  /** Shows the chat with the cursor in its question box. */
  async compose(attachment?: Attachment): Promise<void> {
    await commands.executeCommand(`${ChatView.id}.focus`);
    const message: ToPage = { type: "compose", attachment };
    if (this.view) this.post(message);
    else this.waiting = message;
  }

  async ask(question: Question): Promise<void> {
    void (await this.conversations.current()).ask(question);
    await this.compose();
  }

  /** Starts a new conversation. The last one stays saved. */
  async clear(): Promise<void> {
    await this.conversations.open();
    await this.compose();
  }

  async showConversations(): Promise<void> {
    if (await pickConversation(this.conversations)) await this.compose();
  }

  async exportConversation(): Promise<void> {
    await exportTurns((await this.conversations.current()).turns);
  }

  async pickModel(): Promise<void> {
    await this.models.pick();
    void this.surroundings?.checkModel();
  }

  /** Stops the answer under way, and resolves when everything is on disk. */
  saved(): Promise<void> {
    return this.conversations.close();
  }

  /** Once this resolves, the saved conversations can be deleted and none comes back. */
  async forget(): Promise<void> {
    await this.conversations.open();
    await this.conversations.close();
  }

  private resolve(view: WebviewView, assets: Uri): void {
    view.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [assets] };
    view.webview.html = pageHtml(view.webview, assets);
    view.webview.onDidReceiveMessage((message: FromPage) => this.receive(view, message));
    view.onDidChangeVisibility(() => this.view === view && this.use(view));
    view.onDidDispose(() => this.view === view && this.use(undefined));
  }

  private use(view: WebviewView | undefined): void {
    this.view = view;
    this.surroundings?.dispose();
    this.surroundings = view?.visible
      ? new Surroundings(this.server, this.models, (message) => this.post(message))
      : undefined;
  }

  private async receive(view: WebviewView, message: FromPage): Promise<unknown> {
    const conversation = await this.conversations.current();
    const turn = "id" in message ? conversation.find(message.id) : undefined;
    switch (message.type) {
      case "ready":
        this.restore(view, { type: "conversation", turns: conversation.turns });
        return;
      case "typing":
        return this.surroundings?.warm(historyOf(conversation.turns));
      case "ask":
        return conversation.ask(message.question);
      case "stop":
        conversation.stop();
        return;
      case "retry":
        return conversation.retry(message.id);
      case "open":
        return openSpan(this.server, message.span, { beside: message.beside });
      case "saveNote":
        return saveNote(this.server, turn);
      case "startTour":
        return turn?.answer && this.tour.start(turn.answer);
      case "copyAnswer":
        return turn && env.clipboard.writeText((await import("./markdown")).answerMarkdown(turn));
      case "copy":
        return env.clipboard.writeText(message.text);
      case "pickModel":
        return this.pickModel();
      case "cure":
        // The page names no command, so it can run only these.
        return apply(curesFor(message.code).find(({ title }) => title === message.title));
      case "request":
        this.post(await reply(this.server, conversation, message));
        return;
    }
  }

  private restore(view: WebviewView, conversation: ToPage): void {
    this.use(view);
    this.post(conversation);
    if (this.waiting) this.post(this.waiting);
    this.waiting = undefined;
  }

  private post(message: ToPage): void {
    void this.view?.webview.postMessage(message);
  }
}

function answerer(server: Server, models: ModelChoice): Answerer {
  return {
    ask: (params, ...rest) => server.ask({ ...params, model: models.picked }, ...rest),
    connections: (params) => server.revive().then(() => server.request<Diagram>("ibid/connections", params)),
    follow: (attachment) => follow(server, attachment),
  };
}
