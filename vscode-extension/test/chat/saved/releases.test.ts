import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { conversationMarkdown } from "../../../src/chat/markdown";
import type { Turn } from "../../../src/chat/messages";
import { Conversations } from "../../../src/chat/saved/conversations";
import { type Saved, Store } from "../../../src/chat/saved/store";

vi.mock("vscode", () => ({
  Uri: { joinPath: (...parts: string[]) => ({ fsPath: join(...parts) }) },
  workspace: { workspaceFolders: [{ uri: "file:///shop" }] },
}));

const RELEASES = join(__dirname, "../../../../tests/release");
const folderOf = (release: string) => join(RELEASES, release, "conversations");

test.each(readdirSync(RELEASES).filter((name) => existsSync(folderOf(name))))(
  "a conversation that release %s saved opens whole, and can be exported",
  async (release) => {
    const file = readFileSync(join(folderOf(release), "shop.json"), "utf8");
    const { turns } = JSON.parse(file) as { turns: Turn[] };
    const listed = await new Store(folderOf(release)).list();
    expect(listed).toMatchObject([{ id: "shop", turns }]);
    const exported = conversationMarkdown((listed[0] as Saved).turns);
    for (const { question } of turns) expect(exported.replaceAll("\\", "")).toContain(question.text);
    expect(exported).toContain("terms.pdf");
  },
);

test("a workspace's conversations are looked for where the releases keep them", () => {
  const context = { globalStorageUri: "storage" } as never;
  const { store } = new Conversations(context, {} as never, {} as never, () => undefined);
  expect(store.file("shop")).toBe(join("storage", "conversations", "245f0def74539309", "shop.json"));
});
