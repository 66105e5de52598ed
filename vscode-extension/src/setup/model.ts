/** Sets up Ollama and a model: choose, agree to the sizes, download. */

import { commands, ConfigurationTarget, window, workspace } from "vscode";
import { type Code, type Cure, SET_UP } from "../cures";
import { noticeOf } from "../errors";
import { buttonsFor, offer, showFailure } from "../notify";
import { withProgress } from "../progress";
import type { Server } from "../server/server";
import { literal, size } from "../words";
import { describeChoice, describeProgress, describeSteps, memory, type Plan } from "./plan";

const ASK: Cure = { title: "Ask a Question", command: "ibid.ask" };

export async function setUpModel(server: Server, wanted?: string): Promise<void> {
  let plan = await planFor(server, wanted);
  const model = wanted ?? (plan && (await chooseModel(plan)));
  if (model && model !== plan?.model) plan = await planFor(server, model);
  if (!model || !plan || !(plan.ready || (await consented(plan)))) return;
  try {
    const result = await download(server, model);
    if (result) await finish(result);
  } catch (error) {
    const notice = noticeOf(error);
    void showFailure(notice, retries(plan, notice.code));
  }
}

function planFor(server: Server, model?: string): Promise<Plan | undefined> {
  return withProgress("Looking for a model", (_, signal) => server.setUp({ model }, () => undefined, signal));
}

async function chooseModel(plan: Plan): Promise<string | undefined> {
  const known = plan.choices.map((choice) => ({
    model: choice.name,
    ...describeChoice(choice, plan.memoryBytes),
  }));
  const usual = known.find(({ model }) => model === plan.model) ?? {
    model: plan.model,
    description: "in use",
  };
  const items = [usual, ...known.filter((item) => item !== usual)].map((item) => ({
    ...item,
    label: literal(item.model),
  }));
  const placeHolder = `The model that writes answers. This machine has ${memory(plan.memoryBytes)} of memory.`;
  return (await window.showQuickPick(items, { title: "Set Up a Model", placeHolder, ignoreFocusOut: true }))
    ?.model;
}

async function consented(plan: Plan): Promise<boolean> {
  const detail = `${describeSteps(plan)}\n\nSearch and hover work meanwhile. If you cancel, it goes on later where it stopped.`;
  const button = plan.downloadBytes ? `Download ${size(plan.downloadBytes)}` : "Set Up";
  return Boolean(
    await window.showInformationMessage(`Set up ${plan.model}?`, { modal: true, detail }, button),
  );
}

function download(server: Server, model: string): Promise<Plan | undefined> {
  return withProgress("ibid", (report, signal) =>
    server.setUp(
      { model, run: true },
      (progress) =>
        report(describeProgress(progress), progress.total ? progress.done / progress.total : undefined),
      signal,
    ),
  );
}

async function finish({ model, needsSetting, notices }: Plan): Promise<void> {
  if (needsSetting)
    await workspace.getConfiguration("ibid").update("model", model, ConfigurationTarget.Global);
  await commands.executeCommand("setContext", "ibid.hasModel", true);
  void offer([`${model} is ready.`, ...notices].join(" "), ASK);
}

function retries({ model, choices }: Plan, code?: Code): Cure[] {
  const standIn = choices.at(-1)?.name;
  const others =
    !standIn || standIn === model ? [] : [{ ...SET_UP, title: "Use Hugging Face", arguments: [standIn] }];
  const specific = buttonsFor(code).filter(({ command }) => command !== SET_UP.command);
  return [{ ...SET_UP, title: "Retry", arguments: [model] }, ...others, ...specific];
}
