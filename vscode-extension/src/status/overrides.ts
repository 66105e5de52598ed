/** A variable is stronger than the editor's setting, and the Settings page cannot show that. */

import { type Disposable, workspace } from "vscode";
import { type Cure, settings } from "../cures";
import { warn } from "../notify";
import { serverSettings } from "../server/settings";
import { overridden } from "../server/variables";

export function overrides(): { text: string; cure: Cure }[] {
  return overridden(serverSettings(), process.env).map(({ key, variable }) => ({
    text: `\`ibid.${key}\` is overridden by the variable ${variable}. Unset that and restart the editor, or clear the setting.`,
    cure: settings(`ibid.${key}`),
  }));
}

/** At the start, and when a change of the settings adds one. */
export function warnOfOverrides(): Disposable {
  let told: string[] = [];
  const tell = () => {
    const now = overrides();
    for (const { text, cure } of now) if (!told.includes(text)) void warn(text, cure);
    told = now.map(({ text }) => text);
  };
  tell();
  return workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("ibid") && tell());
}
