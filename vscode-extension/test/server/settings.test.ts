import { expect, test, vi } from "vitest";
import { serverSettings } from "../../src/server/settings";

const values = vi.hoisted(() => new Map<string, object>());
vi.mock("vscode", () => ({
  workspace: { getConfiguration: () => ({ inspect: (key: string) => values.get(key) }) },
}));

test.each([
  [false, true, { traces: false }],
  [undefined, true, {}],
  [true, false, { traces: false }],
])(
  "with traces %s for the user, a workspace's %s cannot turn them on",
  (globalValue, workspaceValue, sent) => {
    values.set("traces", { globalValue, workspaceValue });
    expect(serverSettings()).toEqual(sent);
  },
);
