import { expect, test } from "vitest";
import { asVariables, overridden } from "../../src/server/variables";

test("an agent's server gets the editor's settings, under the environment's", () => {
  const settings = {
    ollamaHost: "gpu:1",
    maxCommits: 0,
    traces: false,
    exclude: ["a/", "b/"],
    embedder: "",
    model: "m",
  };
  expect(asVariables(settings, { IBID_MODEL: "stronger" })).toEqual({
    OLLAMA_HOST: "gpu:1",
    IBID_MAX_COMMITS: "0",
    IBID_TRACES: "false",
    IBID_EXCLUDE: "a/,b/",
  });
});

test("a setting is overridden only by a variable that says otherwise", () => {
  const env = { OLLAMA_HOST: "gpu:2", IBID_MODEL: "m", IBID_EMBEDDER: "none", IBID_TRACES: " " };
  expect(overridden({ ollamaHost: "gpu:1", model: "m", embedder: "", traces: false }, env)).toEqual([
    { key: "ollamaHost", variable: "OLLAMA_HOST" },
  ]);
});
