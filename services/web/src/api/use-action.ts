import { type DeepreadError, toDeepreadError } from "@deepread/core";
import { useRef, useState } from "preact/hooks";

export interface Action {
  isBusy: boolean;
  error: DeepreadError | undefined;
  run(work: () => Promise<unknown>): void;
}

/** Runs what a user asked for, one thing at a time: a double click must not start two batches. */
export function useAction(): Action {
  const [state, setState] = useState<{ isBusy: boolean; error?: DeepreadError }>({ isBusy: false });
  const isRunning = useRef(false);

  async function run(work: () => Promise<unknown>): Promise<void> {
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ isBusy: true });
    try {
      await work();
      setState({ isBusy: false });
    } catch (error) {
      setState({ isBusy: false, error: toDeepreadError(error) });
    } finally {
      isRunning.current = false;
    }
  }
  return { isBusy: state.isBusy, error: state.error, run };
}
