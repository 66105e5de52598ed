import { SERVER_SETTINGS } from "./server/variables";

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

export function size(bytes: number): string {
  if (bytes >= 999.5e6) return `${(bytes / 1e9).toFixed(1)} GB`;
  return bytes >= 999.5e3 ? `${Math.round(bytes / 1e6)} MB` : `${Math.ceil(bytes / 1e3)} kB`;
}

/** The server names its cures as a terminal's commands. These are the command palette's. */
const COMMANDS: [RegExp, string][] = [
  [/`ibid setup --model ([^`]+)`/g, "`ibid: Set Up a Model` for $1"],
  [/`ibid setup`/g, "`ibid: Set Up a Model`"],
  [/`ibid refs`/g, "`ibid: List References`"],
  [/`ibid doctor`/g, "`ibid: Diagnose`"],
  [/`ibid status`(?= lists| says why)/g, "`ibid: Show Skipped Files`"],
  [/`ibid status`/g, "`ibid: Show Status`"],
  [/`ibid source add`/g, "`ibid: Add Source`"],
  [/`ibid source remove [^`]+`/g, "`ibid: Remove Source`"],
];

/** A cure that names a setting. Elsewhere such a name may be a line of a file, or the user's own symbol. */
const SETTING = /(?<!not )\b(raise|set|correct) `([a-z]+(?:_[a-z]+)+)`/gi;

export function inEditorWords(message: string): string {
  const reworded = message.replace(SETTING, (whole, verb: string, name: string) => {
    const key = editorSetting(name);
    if (key) return `${verb} \`${key}\``;
    return verb.toLowerCase() === "raise" ? `${whole} in ibid's config.toml` : whole;
  });
  return COMMANDS.reduce((text, [terminal, editor]) => text.replace(terminal, editor), reworded);
}

/** The editor's setting that a message names as its cure. */
export function settingIn(message: string): string | undefined {
  return [...message.matchAll(SETTING)].map(([, , name = ""]) => editorSetting(name)).find(Boolean);
}

function editorSetting(name: string): string | undefined {
  const key = name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
  return SERVER_SETTINGS.includes(key) ? `ibid.${key}` : undefined;
}

/** A notification shows backticks as they are, and turns Markdown links into live ones. */
export function plain(message: string): string {
  return inEditorWords(message).replaceAll("`", '"').replaceAll("](", "] (");
}

/** A quick pick has one line for a text, and would draw a shell script's `$(date)` as an icon. */
export function literal(text: string): string {
  return text.replace(/\s+/g, " ").trim().replaceAll("$(", "$\u200b(");
}

/** A message on a quick pick's two lines: the cause, and then the cure. */
export function noticeRow(message: string): { label: string; detail: string } {
  const [first = "", ...rest] = literal(plain(message)).split(/(?<=\.) /);
  return { label: `$(warning) ${first}`, detail: rest.join(" ") };
}
