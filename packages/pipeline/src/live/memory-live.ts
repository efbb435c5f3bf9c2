import { EventEmitter } from "node:events";
import type { JobEvent } from "@deepread/core";
import { LRUCache } from "lru-cache";
import { EVENTS_KEPT, EVENTS_KEPT_SECONDS, type Live, TURN_SLACK_MS } from "./live.ts";

const JOBS_REMEMBERED = 1000;

export function openMemoryLive(): Live {
  const events = new LRUCache<string, { sequence: number; event: JobEvent }[]>({
    max: JOBS_REMEMBERED,
    ttl: EVENTS_KEPT_SECONDS * 1000,
  });
  const reasons = new LRUCache<string, string>({ max: JOBS_REMEMBERED });
  const counters: Record<string, number> = {};
  const endings = new EventEmitter().setMaxListeners(0);
  const startedAt = Date.now();
  let sequence = 0;
  let busyUntil = 0;
  let keptUntil = 0;

  return {
    async publish(jobId, event, data) {
      const kept = events.get(jobId) ?? [];
      kept.push({ sequence: ++sequence, event: { id: `${startedAt}-${sequence}`, event, data } });
      if (kept.length > EVENTS_KEPT) kept.shift();
      events.set(jobId, kept);
    },
    async eventsAfter(jobId, after) {
      // An id from before a restart has seen none of ours.
      const seen = after?.startsWith(`${startedAt}-`) ? Number(after.split("-")[1]) : 0;
      const kept = events.get(jobId) ?? [];
      return kept.slice(kept.findLastIndex((entry) => entry.sequence <= seen) + 1).map((entry) => entry.event);
    },
    announceEnd: (jobId) => void endings.emit(jobId),
    endings: () => endings,
    async setWaiting(jobId, reason, forMs) {
      reasons.set(jobId, reason, { ttl: Math.max(1, Math.ceil(forMs)) });
    },
    waiting: async (jobId) => reasons.get(jobId),
    async takeTurn(costMs, urgent) {
      const now = Date.now();
      const wait = Math.max(busyUntil, urgent ? 0 : keptUntil) - now;
      if (wait > 0) {
        if (urgent) keptUntil = busyUntil + TURN_SLACK_MS;
        return wait;
      }
      busyUntil = Math.max(busyUntil, now - TURN_SLACK_MS) + costMs;
      return 0;
    },
    async lengthenTurn(byMs) {
      busyUntil = Math.max(busyUntil, Date.now()) + byMs;
    },
    count(series, amount) {
      counters[series] = (counters[series] ?? 0) + amount;
    },
    counts: async () => ({ ...counters }),
    async close() {},
  };
}
