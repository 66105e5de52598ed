/** What `ibid/setup` takes and sends, and how to say it. */

import type { InstalledModel } from "../protocol";
import { size } from "../words";

export interface SetupParams {
  model?: string;
  /** Without it, the server only plans. */
  run?: true;
}

export interface Choice {
  name: string;
  downloadBytes: number;
  memoryBytes: number;
  description: string;
  recommended: boolean;
  installed: boolean;
}

export interface Plan {
  ready: boolean;
  model: string;
  steps: { title: string; downloadBytes?: number; note?: string }[];
  downloadBytes: number;
  memoryBytes: number;
  /** The last comes from Hugging Face, for networks that do not reach Ollama's registry. None for another server. */
  choices: Choice[];
  notices: string[];
  /** Whether questions would use another model unless a setting names this one. */
  needsSetting: boolean;
}

export interface SetupProgress {
  label: string;
  done: number;
  total?: number;
  inBytes: boolean;
}

export function describeSteps({ steps }: Plan): string {
  const line = ({ title, downloadBytes, note }: Plan["steps"][number]) =>
    `${title}${downloadBytes ? ` (${size(downloadBytes)})` : ""}. ${note ?? ""}`.trim();
  return steps.map(line).join("\n");
}

export function describeProgress({ label, done, total, inBytes }: SetupProgress): string {
  if (!total) return label;
  return inBytes ? `${label}, ${size(done)} of ${size(total)}` : `${label}, ${done} of ${total}`;
}

export function describeChoice(
  choice: Choice,
  machineBytes: number,
): { description: string; detail: string } {
  const fit = choice.recommended
    ? "recommended"
    : choice.memoryBytes > machineBytes
      ? "too large for this machine"
      : "";
  const cost = choice.installed ? "installed" : `${size(choice.downloadBytes)} download`;
  return {
    description: [cost, `needs ${memory(choice.memoryBytes)} of memory`, fit].filter(Boolean).join(" · "),
    detail: choice.description,
  };
}

export function describeSpeed({ readingSpeed, writingSpeed, thinks }: Partial<InstalledModel>): string {
  const rate = (verb: string, speed?: number | null) => (speed ? [`${verb} ${Math.ceil(speed)}`] : []);
  const rates = [...rate("reads", readingSpeed), ...rate("writes", writingSpeed)].join(" and ");
  const speed = rates ? `Here it ${rates} tokens a second` : "Its speed shows after its first answer";
  return thinks ? `${speed}. It thinks first, so answers start late` : speed;
}

/** In the units that memory is sold in. */
export function memory(bytes: number): string {
  return `${Math.round(bytes / 2 ** 30)} GB`;
}
