import type { ConsoleSession } from "@deepread/core/console-views";

export interface ViewProps {
  corpus: string;
  /** A new object at each navigation. */
  params: URLSearchParams;
  session: ConsoleSession;
}
