/** Which buttons cure which failure. A code only chooses among these, so a server names no command. */

export interface Cure {
  title: string;
  command: string;
  arguments?: unknown[];
}

export const SHOW_LOG: Cure = { title: "Show Log", command: "ibid.showLog" };
export const RESTART: Cure = { title: "Restart", command: "ibid.restart" };
export const INSTALL: Cure = { title: "Install Server", command: "ibid.install" };
export const REINDEX: Cure = { title: "Rebuild Index", command: "ibid.reindex" };
export const SET_UP: Cure = { title: "Set Up a Model", command: "ibid.setUp" };
const PICK_MODEL: Cure = { title: "Choose Model", command: "ibid.pickModel" };
const DISK: Cure = { title: "Show Disk Usage", command: "ibid.showDisk" };
export const ADD_SOURCE: Cure = { title: "Add Source", command: "ibid.addSource" };
const OPEN_FOLDER: Cure = { title: "Open Folder", command: "vscode.openFolder" };

export function settings(query?: string): Cure {
  return { title: "Open Settings", command: "ibid.openSettings", arguments: [query] };
}

const FOR_SERVER_CODES = {
  "no-folder": [OPEN_FOLDER, settings()],
  "broad-root": [OPEN_FOLDER, settings("ibid.allowBroadRoot")],
  "too-many-files": [settings("ibid.maxFiles")],
  "disk-full": [DISK],
  "index-incomplete": [REINDEX],
  "not-indexed": [{ title: "Show Skipped Files", command: "ibid.showSkipped" }],
  "history-off": [settings("ibid.maxCommits")],
  "unknown-source": [ADD_SOURCE],
  "bad-setting": [settings()],
  "bad-workspace-file": [
    { title: "Open .ibid.toml", command: "workbench.action.quickOpen", arguments: [".ibid.toml"] },
  ],
  "message-too-long": [],
  "not-set-up": [SET_UP],
  "bad-host": [settings("ibid.ollamaHost")],
  "bad-token": [{ title: "Enter Token", command: "ibid.setToken", arguments: ["ollama"] }],
  "bad-certificate": [settings()],
  "bad-openai-url": [settings("ibid.openaiUrl")],
  "bad-openai-key": [{ title: "Enter Key", command: "ibid.setToken" }],
  "model-missing": [SET_UP, PICK_MODEL],
  "not-a-chat-model": [SET_UP, PICK_MODEL],
  "not-an-embedder": [settings()],
  "english-only": [settings("ibid.embedder")],
  "model-failed": [PICK_MODEL],
  unexplained: [{ title: "Diagnose", command: "ibid.diagnose" }],
};

/** For what goes wrong while no server runs. */
const FOR_OWN_CODES = {
  "bad-server-path": [settings("ibid.serverPath"), RESTART],
  "not-installed": [INSTALL],
  stopped: [RESTART, { ...INSTALL, title: "Reinstall Server" }],
};

export type Code = keyof typeof FOR_SERVER_CODES | keyof typeof FOR_OWN_CODES;

const CURES = new Map<string | undefined, Cure[]>(Object.entries({ ...FOR_SERVER_CODES, ...FOR_OWN_CODES }));

/** A newer server's code, like none, has no button. */
export function curesFor(code: Code | undefined): Cure[] {
  return CURES.get(code) ?? [];
}
