import { commands, env, workspace } from "vscode";
import { SERVER_SETTINGS } from "./variables";

/** They keep the user's questions on disk, so a workspace can only turn them off. */
const KEEPING = ["answerCache", "traces"];

export function serverPath(): string {
  const value = workspace.getConfiguration("ibid").get<unknown>("serverPath");
  return typeof value === "string" ? value.trim() : "";
}

export function hoverStyle(): string | undefined {
  return workspace.getConfiguration("ibid").get("hover");
}

/** Only those that someone has set: a default would override the user's config file. The server checks them. */
export function serverSettings(): Record<string, unknown> {
  const configuration = workspace.getConfiguration("ibid");
  const valueOf = (key: string): unknown => {
    const { globalValue, workspaceValue } = configuration.inspect(key) ?? {};
    return KEEPING.includes(key) && workspaceValue === true ? globalValue : (workspaceValue ?? globalValue);
  };
  const values = SERVER_SETTINGS.map((key) => [key, valueOf(key)] as const);
  return Object.fromEntries(values.filter(([, value]) => value !== undefined));
}

/** In a remote window, the user's own page lacks the settings that belong to a machine. */
export async function openSettings(query = "@ext:ibid.ibid"): Promise<void> {
  const page = env.remoteName ? "openRemoteSettings" : "openSettings";
  await commands.executeCommand(`workbench.action.${page}`, { query });
}
