/** Builds the layers that are missing. It knows nothing of VS Code. */

import { existsSync } from "node:fs";
import { chmod, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import * as path from "node:path";
import { messageOf } from "../errors";
import { isFinished, type Layout, MARK, programIn, PYTHON_VERSION, pythonIn } from "./layout";
import { ageMs, touch, whileLocked } from "./lock";
import { run } from "./run";

export interface Job {
  signal: AbortSignal;
  env: Record<string, string | undefined>;
  /** The machine's own Pythons, for when micromamba cannot fetch one. */
  pythons: string[];
  log: (line: string) => void;
  /** `fraction` is of the whole job. */
  report: (message: string, fraction: number) => void;
}

interface Extras {
  watch?: (line: string) => void;
  env?: Record<string, string>;
}

const UNUSED_MS = 7 * 24 * 3600_000;
const PIP = ["--no-user", "--no-input", "--no-cache-dir", "--no-deps", "--disable-pip-version-check"];
/** The packages have no wheels for other versions, a free-threaded build, or Windows on Arm. */
const IS_SUITABLE = `import ensurepip, sys, sysconfig
sys.exit(not (3, 11) <= sys.version_info < (3, 15) or bool(sysconfig.get_config_var('Py_GIL_DISABLED')) or sysconfig.get_platform() in ('win-arm64', 'win32'))`;
const PACKAGES_FOLDER = "import sysconfig; print(ascii(sysconfig.get_path('purelib')))";
/** `addsitedir`, unlike a bare path, also reads the packages' own .pth files, which pywin32 needs. */
const LINK = `import pathlib, sys, sysconfig
pathlib.Path(sysconfig.get_path('purelib'), 'packages.pth').write_text(f'import site; site.addsitedir({sys.argv[1]})\\n')`;

export class Build {
  private readonly scratch: string;

  constructor(
    private readonly layout: Layout,
    private readonly job: Job,
  ) {
    this.scratch = path.join(layout.folder, "scratch");
  }

  /** `afresh` distrusts the layers that are there. Otherwise an interrupted build goes on where it stopped. */
  async run(afresh = false): Promise<void> {
    const { folder, python, packages, server } = this.layout;
    await mkdir(folder, { recursive: true, mode: 0o700 });
    this.job.report("Waiting for another window", 0);
    await whileLocked(path.join(folder, "lock"), this.job.signal, async () => {
      if (afresh) for (const layer of [packages, python]) await rm(path.join(layer, MARK), { force: true });
      if (!isFinished(packages)) await remove(server);
      await mkdir(this.scratch, { recursive: true });
      try {
        await this.layer(packages, () => this.installPackages());
        await this.layer(server, () => this.installServer());
      } finally {
        await remove(this.scratch);
      }
    });
  }

  private async layer(folder: string, build: () => Promise<void>): Promise<void> {
    if (isFinished(folder)) return;
    await remove(folder);
    try {
      await build();
    } catch (error) {
      await remove(folder);
      throw error;
    }
    await writeFile(path.join(folder, MARK), "");
  }

  private async findPython(): Promise<string> {
    try {
      await this.layer(this.layout.python, () => this.installPython());
      return pythonIn(this.layout.python);
    } catch (error) {
      this.job.log(messageOf(error));
      for (const python of this.job.pythons) if (await this.isSuitable(python)) return python;
      throw error;
    }
  }

  private isSuitable(python: string): Promise<boolean> {
    return this.python(python, "-c", IS_SUITABLE).then(
      () => true,
      () => false,
    );
  }

  private async installPython(): Promise<void> {
    const { micromamba, python } = this.layout;
    if (!existsSync(micromamba))
      throw new Error(
        "This .vsix cannot fetch Python. Install Python 3.11 to 3.14, or the .vsix for this platform.",
      );
    this.job.report("Downloading Python", 0.02);
    await chmod(micromamba, 0o755).catch(() => undefined);
    const channel = ["--override-channels", "--channel", "conda-forge"];
    const places = ["--prefix", python, "--root-prefix", this.scratch];
    const args = ["create", "--yes", ...channel, ...places, `python=${PYTHON_VERSION}`];
    await this.command(micromamba, args, { env: awayFromHome(this.scratch) });
  }

  private async installPackages(): Promise<void> {
    const { packages, requirements } = this.layout;
    await this.python(await this.findPython(), "-m", "venv", packages);
    const total = (await readFile(requirements, "utf8")).match(/^\w/gm)?.length ?? 1;
    let seen = 0;
    const pinned = ["--require-hashes", "--only-binary=:all:", "--no-compile", "--requirement", requirements];
    const watch = (line: string) => {
      const name = /^(?:Collecting|Ignoring) ([\w.-]+)/.exec(line)?.[1];
      if (name) this.job.report(`Downloading ${name} (${++seen} of ${total})`, 0.2 + (0.6 * seen) / total);
      else if (line.startsWith("Installing collected")) this.job.report("Unpacking", 0.8);
    };
    await this.command(programIn(packages, "python"), ["-I", "-m", "pip", "install", ...PIP, ...pinned], {
      watch,
    });
  }

  private async installServer(): Promise<void> {
    const { packages, server, wheel } = this.layout;
    const [withPip, own] = [programIn(packages, "python"), programIn(server, "python")];
    this.job.report("Installing ibid", 0.92);
    await this.python(withPip, "-m", "venv", "--without-pip", server);
    await this.python(withPip, "-m", "pip", "--python", own, "install", ...PIP, "--no-index", wheel);
    await this.python(own, "-c", LINK, await this.python(withPip, "-c", PACKAGES_FOLDER));
    await this.command(programIn(server, "ibid"), ["--version"]);
  }

  private python(program: string, ...args: string[]): Promise<string> {
    return this.command(program, ["-I", ...args]);
  }

  private command(program: string, args: string[], { watch, env: more }: Extras = {}): Promise<string> {
    const { signal, log } = this.job;
    log([program, ...args].join(" "));
    // These keep everything that the installers write inside the folder.
    const within = ["CONDA_PKGS_DIRS", "XDG_CACHE_HOME", "TMPDIR"].map(
      (name) => [name, this.scratch] as const,
    );
    const env = {
      ...this.job.env,
      ...Object.fromEntries(within),
      ...more,
      NO_COLOR: "1",
    };
    const onLine = (line: string) => {
      log(line);
      watch?.(line);
    };
    return run(program, args, { cwd: this.layout.folder, env, signal, onLine });
  }
}

/** micromamba lists each environment in the home folder. It gets another home, and the user's configuration. */
function awayFromHome(scratch: string): Record<string, string> {
  const files = ["CONDARC", "MAMBARC", "NETRC"]
    .map((name) => [name, process.env[name] ?? path.join(homedir(), `.${name.toLowerCase()}`)] as const)
    .filter(([, file]) => existsSync(file));
  return { ...Object.fromEntries(files), HOME: scratch, USERPROFILE: scratch };
}

/** A window that has not reloaded since an upgrade still runs the earlier layers, so they stay for a while. */
export async function removeUnusedLayers(layout: Layout): Promise<void> {
  if (!layout.program()) return;
  for (const layer of [layout.python, layout.packages, layout.server]) await touch(path.join(layer, MARK));
  for (const layer of layout.layers())
    if ((await ageMs(path.join(layer, MARK))) > UNUSED_MS) await remove(layer);
}

export function remove(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 5 });
}
