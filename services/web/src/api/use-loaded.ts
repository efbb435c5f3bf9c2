import { type DeepreadError, toDeepreadError } from "@deepread/core";
import { useEffect, useState } from "preact/hooks";

const LEAST_PAUSE_MS = 600;
/** A view rests this many times as long as its request took, so that watching does not slow the work. */
const REST_FACTOR = 5;
const PAUSE_AFTER_FAULT_MS = 2000;

export interface Loaded<Value> {
  value: Value | undefined;
  error: DeepreadError | undefined;
  reload(): void;
}

interface Options<Value> {
  /** Loads again for as long as this holds. */
  isChanging?(value: Value): boolean;
  /** When it changes, the value is loaded again, and the old one stays in view meanwhile. */
  refresh?: string;
}

/** Loads what `key` names. After a passing fault it keeps the last value, and tries again by itself. */
export function useLoaded<Value>(
  key: string,
  load: () => Promise<Value>,
  { isChanging, refresh }: Options<Value> = {},
): Loaded<Value> {
  const [state, setState] = useState<{ key: string; value?: Value; error?: DeepreadError }>({ key });
  const [reloads, setReloads] = useState(0);

  useEffect(() => {
    let isWanted = true;
    let timer: number | undefined;
    async function attempt(): Promise<void> {
      const began = performance.now();
      try {
        const value = await load();
        if (!isWanted) return;
        setState({ key, value });
        const pause = Math.max(LEAST_PAUSE_MS, REST_FACTOR * (performance.now() - began));
        if (isChanging?.(value)) timer = window.setTimeout(attempt, pause);
      } catch (thrown) {
        if (!isWanted) return;
        const error = toDeepreadError(thrown);
        setState((last) => ({ key, value: last.key === key ? last.value : undefined, error }));
        if (error.blame === "passing") timer = window.setTimeout(attempt, PAUSE_AFTER_FAULT_MS);
      }
    }
    void attempt();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [key, refresh, reloads]);

  const { value, error } = state.key === key ? state : { value: undefined, error: undefined };
  return { value, error, reload: () => setReloads((count) => count + 1) };
}
