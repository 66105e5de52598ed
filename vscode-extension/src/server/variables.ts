/** The settings that the server reads, which it names in snake case. */
export const SERVER_SETTINGS = [
  "model",
  "embedder",
  "ollamaHost",
  "ollamaCaFile",
  "openaiUrl",
  "allowRemoteModel",
  "contextTokens",
  "modelContext",
  "exclude",
  "indexSecrets",
  "allowBroadRoot",
  "maxFiles",
  "maxDepth",
  "maxFileBytes",
  "maxDocumentBytes",
  "maxCommits",
  "answerCache",
  "traces",
];

type Settings = Record<string, unknown>;
type Variables = Record<string, string | undefined>;

/** The editor's settings as the variables that a server without LSP reads. Those already in `env` stay stronger. */
export function asVariables(settings: Settings, env: Variables): Record<string, string> {
  const variables = Object.entries(settings).map(([key, value]) => [nameOf(key), textOf(value)] as const);
  return Object.fromEntries(variables.filter(([name, value]) => value && !env[name]));
}

/** The settings that have no effect, because a variable says otherwise. */
export function overridden(settings: Settings, env: Variables): { key: string; variable: string }[] {
  return Object.entries(settings).flatMap(([key, value]) => {
    const stronger = env[nameOf(key)]?.trim();
    return stronger && textOf(value) && stronger !== textOf(value) ? [{ key, variable: nameOf(key) }] : [];
  });
}

function textOf(value: unknown): string {
  return [value].flat().join(",");
}

function nameOf(key: string): string {
  return key === "ollamaHost" ? "OLLAMA_HOST" : `IBID_${key.replace(/[A-Z]/g, "_$&").toUpperCase()}`;
}
