/** A model server's token or key. Each address has its own, so that a change of address sends it nowhere else. */

import { type SecretStorage, window, workspace } from "vscode";

const OLLAMA = {
  store: "ollamaToken",
  secret: "IBID_OLLAMA_TOKEN",
  address: "OLLAMA_HOST",
  setting: "ollamaHost",
};
const OPENAI = {
  store: "openaiKey",
  secret: "IBID_OPENAI_KEY",
  address: "IBID_OPENAI_URL",
  setting: "openaiUrl",
};
type Kind = typeof OLLAMA;

/** As the variables that the server reads. */
export async function storedSecrets(secrets: SecretStorage): Promise<Record<string, string>> {
  const variables: Record<string, string> = {};
  for (const kind of [OLLAMA, OPENAI]) {
    // A desktop without a keyring refuses, and most users have no token.
    const stored = await secrets.get(key(kind)).then(undefined, () => undefined);
    if (stored) variables[kind.secret] = stored;
  }
  return variables;
}

/** For the server that answers, unless Ollama is `wanted`, which may embed beside another. */
export async function askForToken(secrets: SecretStorage, wanted?: unknown): Promise<void> {
  const kind = wanted !== "ollama" && host(OPENAI) ? OPENAI : OLLAMA;
  const entered = await window.showInputBox({
    title: `Token or key for ${host(kind) || "your team's Ollama"}`,
    prompt: "It is kept in the editor's secret storage. Leave it empty to forget the stored one.",
    password: true,
    ignoreFocusOut: true,
    validateInput: (text) => (/^[!-~]*$/.test(text.trim()) ? undefined : "A token is one word of ASCII."),
  });
  if (entered !== undefined)
    await (entered.trim() ? secrets.store(key(kind), entered.trim()) : secrets.delete(key(kind)));
}

export async function forgetToken(secrets: SecretStorage): Promise<void> {
  for (const kind of [OLLAMA, OPENAI]) await secrets.delete(key(kind));
}

function key(kind: Kind): string {
  return `${kind.store}.v1:${host(kind)}`;
}

function host({ address, setting }: Kind): string {
  const named = [process.env[address], workspace.getConfiguration("ibid").get<unknown>(setting)];
  return named.find((value): value is string => typeof value === "string" && !!value) ?? "";
}
