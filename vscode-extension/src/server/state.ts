import type { Notice, Status } from "../protocol";

export type ServerState =
  | { kind: "notInstalled" }
  | { kind: "installing" }
  | { kind: "noFolder" }
  | { kind: "starting" }
  | { kind: "stopped" }
  | { kind: "running"; status: Status }
  | { kind: "failed"; notice: Notice };
