import { expect, test } from "vitest";
import manifest from "../package.json";
import { SERVER_SETTINGS } from "../src/server/variables";

const settings = manifest.contributes.configuration.flatMap(({ properties }) =>
  Object.entries(properties as object as Record<string, { scope: string }>),
);

test("every setting is the extension's own or reaches the server", () => {
  const known = [...SERVER_SETTINGS, "serverPath", "hover"].map((key) => `ibid.${key}`);
  expect(settings.map(([key]) => key).sort()).toEqual(known.sort());
});

test("a workspace cannot name a host, a program or a file, or have secrets indexed", () => {
  const scopes = settings
    .filter(([key]) => /(Host|Path|File|RemoteModel|Secrets|Root)$/.test(key))
    .map(([, { scope }]) => scope);
  expect(new Set(scopes)).toEqual(new Set(["machine"]));
});
