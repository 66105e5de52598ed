/** Steps through a tour in the editor. Each stop's sentence stands above its lines, wherever they are now. */

import {
  CodeLens,
  commands,
  Disposable,
  EventEmitter,
  languages,
  Range,
  type TextDocument,
  Uri,
  workspace,
} from "vscode";
import { curable, notify } from "../notify";
import type { Answer, Citation, Span } from "../protocol";
import type { Server } from "../server/server";
import { locate } from "./locate";
import { showSpan } from "./show";

interface Stop {
  sentence: string;
  lines: Citation;
}

export class Tour {
  private stops: Stop[] = [];
  private index = 0;
  /** Nothing if the stop's lines are gone. */
  private shown?: Span & { changed: boolean };
  private readonly changed = new EventEmitter<void>();
  private readonly registrations: Disposable;
  private lenses?: Disposable;

  constructor(private readonly server: Server) {
    this.registrations = Disposable.from(
      this.changed,
      curable("ibid.nextStop", () => this.go(this.index + 1)),
      curable("ibid.previousStop", () => this.go(this.index - 1)),
      curable("ibid.endTour", () => this.use([])),
      workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (!this.shown || !this.isShownIn(document)) return;
        for (const { range, text } of contentChanges)
          if (range.end.line < this.shown.startLine - 1)
            this.shown.startLine += text.split("\n").length - 1 - (range.end.line - range.start.line);
      }),
    );
  }

  dispose(): void {
    this.lenses?.dispose();
    this.registrations.dispose();
  }

  async start({ claims, citations }: Answer): Promise<void> {
    await this.use(
      claims.flatMap((claim) => {
        const lines = citations.find(({ id }) => id === claim.citations[0]);
        const sentence = claim.text.replace(/^\*\*.*?\*\* |\n[^]*|`/g, "");
        return lines ? [{ sentence, lines }] : [];
      }),
    );
    // As a command, it has its failure shown.
    await commands.executeCommand("ibid.nextStop");
  }

  private async use(stops: Stop[]): Promise<void> {
    [this.stops, this.index, this.shown] = [stops, -1, undefined];
    this.lenses?.dispose();
    const provider = {
      onDidChangeCodeLenses: this.changed.event,
      provideCodeLenses: (document: TextDocument) => this.lensesOf(document),
    };
    this.lenses = stops.length > 0 ? languages.registerCodeLensProvider("*", provider) : undefined;
    await commands.executeCommand("setContext", "ibid.touring", stops.length > 0);
  }

  /** A stop whose lines are gone is passed over. */
  private async go(index: number): Promise<void> {
    const [stops, step] = [this.stops, index - this.index];
    const stop = stops[index];
    if (!stop) return;
    this.index = index;
    const now = await locate(this.server, stop.lines);
    if (this.stops !== stops || this.index !== index) return;
    if (now && now.state !== "gone" && (await showSpan(now))) {
      this.shown = { ...now, changed: now.state === "changed" };
      this.changed.fire();
      return;
    }
    void notify("Warning", `The lines of stop ${index + 1} are gone. Retry the question for a new tour.`);
    this.shown = undefined;
    this.changed.fire();
    await this.go(index + step);
  }

  private isShownIn({ uri }: TextDocument): boolean {
    return !!this.shown && uri.toString() === Uri.parse(this.shown.textUri ?? this.shown.uri).toString();
  }

  private lensesOf(document: TextDocument): CodeLens[] {
    const { shown, stops, index } = this;
    if (!shown || !this.isShownIn(document)) return [];
    const line = new Range(shown.startLine - 1, 0, shown.startLine - 1, 0);
    const place = `Stop ${index + 1} of ${stops.length}${shown.changed ? ", changed since the answer" : ""}`;
    // `$(name)` in a title would be drawn as an icon.
    const sentence = stops[index]?.sentence.replaceAll("$(", "\\$(") ?? "";
    return [
      ...(index > 0 ? [{ title: "Previous", command: "ibid.previousStop" }] : []),
      ...(index + 1 < stops.length ? [{ title: "Next", command: "ibid.nextStop" }] : []),
      { title: "End Tour", command: "ibid.endTour" },
      { title: `${place}: ${sentence}`, command: "" },
    ].map((command) => new CodeLens(line, command));
  }
}
