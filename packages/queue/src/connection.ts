import { readFileSync } from "node:fs";
import { DeepreadError, messageOf, type Settings } from "@deepread/core";
import { Redis, type RedisOptions } from "ioredis";

const CONNECT_TIMEOUT_MS = 3000;
const COMMAND_TIMEOUT_MS = 10_000;
const RECONNECT_MS = 500;

export function connectRedis({ REDIS_URL = "", REDIS_CA_FILE }: Settings, options: RedisOptions): Redis {
  let ca: Buffer | undefined;
  try {
    ca = REDIS_CA_FILE ? readFileSync(REDIS_CA_FILE) : undefined;
  } catch (cause) {
    throw new DeepreadError("invalid_settings", `REDIS_CA_FILE cannot be read: ${messageOf(cause)}`, { cause });
  }
  const tls = ca && REDIS_URL.startsWith("rediss:") ? { tls: { ca } } : {};
  const redis = new Redis(REDIS_URL, {
    connectTimeout: CONNECT_TIMEOUT_MS,
    retryStrategy: () => RECONNECT_MS,
    disconnectTimeout: 0,
    ...tls,
    ...options,
  });
  // Failures reach whoever sent a command. Without a listener, each try to reconnect would be printed.
  return redis.on("error", () => {});
}

/** The connection for everything but taking jobs. Its commands fail at once while Redis is down, and are never sent late. */
export interface Link {
  redis: Redis;
  ask<T>(request: () => Promise<T>): Promise<T>;
}

export function openLink(settings: Settings): Link {
  const redis = connectRedis(settings, {
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    commandTimeout: COMMAND_TIMEOUT_MS,
  });
  let lastFault = "no connection";
  const { promise: firstOutcome, resolve } = Promise.withResolvers<void>();
  setTimeout(resolve, CONNECT_TIMEOUT_MS).unref();
  redis.once("ready", resolve).on("error", (error: NodeJS.ErrnoException) => {
    lastFault = error.message || error.code || lastFault;
    resolve();
  });

  return {
    redis,
    async ask(request) {
      await firstOutcome;
      if (redis.status !== "ready") throw new DeepreadError("unavailable", `Redis cannot be used: ${lastFault}`);
      try {
        return await request();
      } catch (cause) {
        throw new DeepreadError("unavailable", `Redis cannot be used: ${messageOf(cause)}`, { cause });
      }
    },
  };
}
