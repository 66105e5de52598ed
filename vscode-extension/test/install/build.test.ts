import { existsSync, mkdirSync, mkdtempSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Build, removeUnusedLayers } from "../../src/install/build";
import { Layout, MARK } from "../../src/install/layout";
import { whileLocked } from "../../src/install/lock";
import { run } from "../../src/install/run";

const LONG_AGO = new Date(2020, 0);
const never = new AbortController().signal;

/** An extension with no micromamba, whose layers are `packages-new` and `ibid-new`. */
function world(finished: string[] = []) {
  const root = mkdtempSync(path.join(tmpdir(), "ibid "));
  onTestFinished(() => rmSync(root, { recursive: true }));
  writeFileSync(
    path.join(root, "manifest.json"),
    JSON.stringify({ wheel: "w", packages: "new", server: "new" }),
  );
  const layout = new Layout(root, path.join(root, "server"));
  for (const name of finished) {
    mkdirSync(path.join(layout.folder, name), { recursive: true });
    writeFileSync(path.join(layout.folder, name, MARK), "");
  }
  return { root, layout, names: () => layout.layers().map((layer) => path.basename(layer)) };
}

test("only an earlier environment is consent to an upgrade", () => {
  expect(world().layout.needsUpgrade()).toBe(false);
  expect(world(["python-3.12", "packages-new"]).layout.needsUpgrade()).toBe(false);
  expect(world(["packages-new", "ibid-old"]).layout.needsUpgrade()).toBe(true);
  expect(world(["packages-new", "ibid-old", "ibid-new"]).layout.needsUpgrade()).toBe(false);
});

test("a server without its packages is not used", () => {
  expect(world(["ibid-new"]).layout.program()).toBeUndefined();
});

test("an earlier layer goes once it has been unused for a while, and the current ones never do", async () => {
  const { layout, names } = world(["ibid-new", "ibid-old", "ibid-recent", "packages-new"]);
  for (const name of ["ibid-new", "ibid-old", "packages-new"])
    utimesSync(path.join(layout.folder, name, MARK), LONG_AGO, LONG_AGO);
  await removeUnusedLayers(layout);
  expect(names()).toEqual(["ibid-new", "ibid-recent", "packages-new"]);
});

test("with no way to a Python, a build names the cure and leaves nothing", async () => {
  const { layout, names } = world();
  const job = { signal: never, env: {}, pythons: [process.execPath], log: () => 0, report: () => 0 };
  await expect(new Build(layout, job).run()).rejects.toThrow("Install Python 3.11 to 3.14");
  expect(names()).toEqual([]);
});

test("two windows take turns, and a closed window's lock is taken over", async () => {
  const lock = path.join(world().root, "lock");
  mkdirSync(lock);
  utimesSync(lock, LONG_AGO, LONG_AGO);
  const events: string[] = [];
  let second = Promise.resolve();
  await whileLocked(lock, never, async () => {
    second = whileLocked(lock, never, () => Promise.resolve(void events.push("second")));
    await run(process.execPath, ["-e", ""], { cwd: tmpdir() });
    events.push("first");
  });
  await second;
  expect(events).toEqual(["first", "second"]);
  expect(existsSync(lock)).toBe(false);
});

test("a failed program's error is its cause, and not the advice after it", async () => {
  const script = 'console.error("ERROR: No space left\\nhint: see the manual"); process.exit(1)';
  await expect(run(process.execPath, ["-e", script], { cwd: tmpdir() })).rejects.toMatchObject({
    message: "ERROR: No space left",
    data: { code: "disk-full" },
  });
});

test("cancelling ends the program", async () => {
  const controller = new AbortController();
  let pid = 0;
  const onLine = (line: string) => {
    pid = Number(line);
    controller.abort();
  };
  const args = ["-e", "console.log(String(process.pid)); setInterval(() => 0, 1000)"];
  await expect(
    run(process.execPath, args, { cwd: tmpdir(), signal: controller.signal, onLine }),
  ).rejects.toThrow("abort");
  expect(() => process.kill(pid, 0)).toThrow("ESRCH");
});

test("a missing program is an error", async () => {
  await expect(run(path.join(world().root, "absent"), [], { cwd: tmpdir() })).rejects.toThrow("ENOENT");
});
