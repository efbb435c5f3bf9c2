/** One finding of `deepread doctor`. */
export interface Check {
  name: string;
  status: "ok" | "warning" | "failed";
  detail: string;
  /** What to change. */
  advice?: string;
}
