import type { Edge } from "../protocol";

/** What an edge's source does to its target. */
export const RELATIONS: Record<Edge["kind"], string> = {
  call: "calls",
  base: "extends",
  mention: "mentions",
  use: "uses",
};
