import { type Disposable, type LogOutputChannel, Uri, workspace } from "vscode";
import { activeSelection } from "./chat/selection";
import type { ChatView } from "./chat/view";
import { listReferences } from "./editor/references";
import { Search } from "./editor/search";
import { curable } from "./notify";
import type { Lines } from "./protocol";
import { diagnose } from "./server/doctor";
import { openSettings } from "./server/settings";
import { askForToken } from "./server/token";
import { type Parts, showDisk } from "./setup/disk";
import { setUpModel } from "./setup/model";
import { installServer, openWalkthrough } from "./setup/welcome";
import { addSource, listSources, removeSource } from "./sources";
import { reindex, showMenu } from "./status/menu";
import { showSkipped } from "./status/skipped";

export function registerCommands(parts: Parts, log: LogOutputChannel): Disposable[] {
  const { context, program, installer, server, chat } = parts;
  const search = new Search(server, chat);
  return [
    curable("ibid.ask", () => chat.compose()),
    curable("ibid.askAboutSelection", () => chat.compose(activeSelection())),
    curable("ibid.explain", (target: Lines & { symbol: string }) => explain(chat, target)),
    curable("ibid.showOverview", () => chat.ask({ text: "Give me an overview of this project." })),
    curable("ibid.reviewChanges", () => chat.ask({ text: "What do my changes affect?" })),
    curable("ibid.newChat", () => chat.clear()),
    curable("ibid.showConversations", () => chat.showConversations()),
    curable("ibid.exportConversation", () => chat.exportConversation()),
    curable("ibid.pickModel", () => chat.pickModel()),
    curable("ibid.search", (query?: unknown) => search.show(textOf(query))),
    curable("ibid.listReferences", () => listReferences(server)),
    curable("ibid.showMenu", () => showMenu(server)),
    curable("ibid.showSkipped", () => showSkipped(server)),
    curable("ibid.pause", () => server.pause(true)),
    curable("ibid.resume", () => server.pause(false)),
    curable("ibid.reindex", () => reindex(server)),
    curable("ibid.listSources", () => listSources(server)),
    curable("ibid.addSource", () => addSource(server)),
    curable("ibid.removeSource", (name?: unknown) => removeSource(server, textOf(name))),
    curable("ibid.getStarted", () => openWalkthrough(server, `${context.extension.id}#start`)),
    curable("ibid.install", () => installServer(server, installer)),
    curable("ibid.setUp", (model?: unknown) => setUpModel(server, textOf(model))),
    curable("ibid.setToken", (kind?: unknown) => askForToken(context.secrets, kind)),
    curable("ibid.showDisk", () => showDisk(parts)),
    curable("ibid.openSettings", (query?: unknown) => openSettings(textOf(query))),
    curable("ibid.restart", () => server.restart()),
    curable("ibid.diagnose", () => diagnose(program, server, log)),
    curable("ibid.showLog", () => log.show()),
  ];
}

/** A menu passes arguments of its own. */
function textOf(argument: unknown): string | undefined {
  return typeof argument === "string" ? argument : undefined;
}

function explain(
  chat: ChatView,
  { symbol, uri, startLine, endLine }: Lines & { symbol: string },
): Promise<void> {
  const attachment = { uri, startLine, endLine, path: workspace.asRelativePath(Uri.parse(uri)) };
  return chat.ask({ text: `Explain \`${symbol}\`.`, attachment, explains: true });
}
