import { type TraceStep, traceStepSchema } from "@deepread/core";
import { useEffect, useState } from "preact/hooks";
import { routeUrl } from "../api/server.ts";
import { withStep } from "./live-steps.ts";

/** The steps of a question while it runs. The browser reconnects by itself, and resumes after the last one. */
export function useLiveTrace(jobId: string, isRunning: boolean, onEnd: () => void): TraceStep[] {
  const [trace, setTrace] = useState<TraceStep[]>([]);
  useEffect(() => {
    if (!isRunning) return;
    setTrace([]);
    const events = new EventSource(routeUrl(["jobs", jobId, "events"]));
    events.addEventListener("step", ({ data }) => {
      const step = traceStepSchema.parse(JSON.parse(data));
      setTrace((before) => withStep(before, step));
    });
    events.addEventListener("end", () => {
      events.close();
      onEnd();
    });
    return () => events.close();
  }, [jobId, isRunning]);
  return trace;
}
