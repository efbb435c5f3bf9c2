import { readFileSync } from "node:fs";
import { assertKnownVersion, DeepreadError, messageOf } from "@deepread/core";
import { Client, errors, type estypes } from "@elastic/elasticsearch";
import { z } from "zod";

export interface ElasticsearchOptions {
  /** May hold a user and a password. */
  url: string;
  /** Begins the name of every index, so that deployments can share a cluster. */
  prefix: string;
  apiKey?: string;
  caFile?: string;
  /** Of the indices of passages and vectors, when they are created. */
  shards?: number;
}

const REQUEST_TIMEOUT_MS = 30_000;

/** Retries belong to the stage that made the request. */
export function connectElasticsearch({ url, apiKey, caFile }: ElasticsearchOptions): Client {
  return new Client({
    node: url,
    maxRetries: 0,
    requestTimeout: REQUEST_TIMEOUT_MS,
    ...(apiKey && { auth: { apiKey } }),
    ...(caFile && { tls: { ca: readFileSync(caFile) } }),
  });
}

/** Runs a request, and gives its failure a type that says whether trying again can help. */
export async function askElasticsearch<T>(request: () => Promise<T>): Promise<T> {
  try {
    return await request();
  } catch (cause) {
    if (cause instanceof errors.ResponseError) throw elasticsearchFailure(cause.statusCode ?? 500, cause.message);
    if (!(cause instanceof errors.ElasticsearchClientError)) throw cause;
    throw new DeepreadError("unavailable", `Elasticsearch does not answer: ${messageOf(cause) || cause.name}`, {
      cause,
    });
  }
}

export function elasticsearchFailure(status: number, reason: string): DeepreadError {
  const [summary] = reason.split("\n");
  if (status === 401 || status === 403) {
    return new DeepreadError("invalid_settings", `Elasticsearch refuses our credentials: ${summary}`);
  }
  const passing = status === 408 || status === 429 || status >= 500;
  return new DeepreadError(passing ? "unavailable" : "internal", `Elasticsearch answered ${status}: ${summary}`);
}

const metaSchema = z.looseObject({ format_version: z.int() });

/** Creates an index with a strict mapping unless it exists, and refuses one that a later release made. */
export async function ensureIndex(
  client: Client,
  index: string,
  version: number,
  { mappings, settings }: Pick<estypes.IndicesCreateRequest, "mappings" | "settings">,
): Promise<void> {
  await askElasticsearch(async () => {
    const existing = await client.indices.getMapping({ index, ignore_unavailable: true });
    const found = Object.values(existing)[0];
    if (found) {
      const meta = metaSchema.safeParse(found.mappings._meta).data;
      if (!meta) {
        const advice = "Set DEEPREAD_PREFIX to another name, or remove that index.";
        throw new DeepreadError("invalid_settings", `The Elasticsearch index ${index} is not deepread's. ${advice}`);
      }
      assertKnownVersion(`index ${index}`, meta.format_version, version);
    } else {
      try {
        await client.indices.create({
          index,
          settings: { auto_expand_replicas: "0-1", ...settings },
          mappings: { ...mappings, dynamic: "strict", _meta: { ...mappings?._meta, format_version: version } },
        });
        return;
      } catch (error) {
        if (!messageOf(error).includes("resource_already_exists_exception")) throw error;
      }
    }
    await waitForShards(client, index);
  });
}

/** Another process may be making the index, or the cluster starting. A new index is yellow before it can be read. */
async function waitForShards(client: Client, index: string): Promise<void> {
  const { indices = {} } = await client.cluster.health({ index, level: "indices" });
  const [health] = Object.values(indices);
  const shards = health?.number_of_shards ?? 1;
  if (health?.active_primary_shards === shards) return;
  await client.cluster.health({ index, wait_for_status: "yellow", wait_for_active_shards: shards, timeout: "20s" });
}
