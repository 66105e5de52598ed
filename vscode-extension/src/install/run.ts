/** Runs a program to its end, with no shell. */

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { Failure } from "../errors";

export interface RunOptions {
  cwd: string;
  env?: Record<string, string | undefined>;
  signal?: AbortSignal;
  onLine?: (line: string) => void;
}

/** Returns the standard output. It settles only once the program has gone, so its files can be removed. */
export function run(program: string, args: string[], options: RunOptions): Promise<string> {
  const { cwd, env, signal, onLine } = options;
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const child = spawn(program, args, {
      cwd,
      signal,
      env: { ...process.env, ...env },
      stdio: ["ignore", "pipe", "pipe"],
      windowsHide: true,
    });
    const printed = { stdout: [] as string[], stderr: [] as string[] };
    let failure: Error | undefined;
    for (const stream of ["stdout", "stderr"] as const)
      createInterface(child[stream]).on("line", (line) => {
        printed[stream].push(line);
        onLine?.(line);
      });
    child.on("error", (error) => (failure = error));
    child.on("close", (code) => {
      if (code === 0 && !failure) resolve(printed.stdout.join("\n"));
      else reject(failure ?? failed(cause(printed.stderr) ?? `${program} ended with status ${String(code)}`));
    });
  });
}

/** Another program has only its words to tell of a full disk. */
function failed(text: string): Failure {
  return new Failure({ text, code: /no space|disk is full/i.test(text) ? "disk-full" : undefined });
}

/** pip and micromamba follow the line that names the cause with advice. */
function cause(lines: string[]): string | undefined {
  const said = lines.map((line) => line.trim()).filter(Boolean);
  return said.findLast((line) => /^(error|critical)\b/i.test(line)) ?? said.at(-1);
}
