import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { Client } from "@elastic/elasticsearch";

/** By index. The names of indices and aliases lack their prefix. */
export type ElasticsearchExport = Record<
  string,
  { settings: object; mappings: object; aliases: Record<string, object>; documents: Record<string, object> }
>;

/** The cluster sets these itself, and refuses them from us. */
const CLUSTER_SETTINGS = ["uuid", "creation_date", "provided_name", "version", "routing"];

const MAX_DOCUMENTS = 10_000;

const renamed = <T>(named: Record<string, T>, rename: (name: string) => string) =>
  Object.fromEntries(Object.entries(named).map(([name, value]) => [rename(name), value]));

/** Terms and vectors are indexed but not kept in `_source`, so they are noted on their way in, by a proxy. */
export async function watchElasticsearch(target: string) {
  const written = new Map<string, object>();

  function note(bulk: string) {
    const lines = bulk.trim().split("\n").values();
    for (const line of lines) {
      const { index, create, delete: deletion } = JSON.parse(line);
      if (deletion) continue;
      const { _index, _id } = index ?? create;
      written.set(`${_index}/${_id}`, JSON.parse(lines.next().value!));
    }
  }

  const proxy = createServer(async (incoming, response) => {
    const { method, headers, url } = incoming;
    const body = await text(incoming);
    if (url!.includes("/_bulk")) note(body);
    request(new URL(url!, target), { method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode!, reply.headers)),
    ).end(body);
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");

  async function exportIndices(prefix: string): Promise<ElasticsearchExport> {
    const client = new Client({ node: target });
    const unprefixed = (name: string) => name.slice(prefix.length);
    const exported: ElasticsearchExport = {};
    await client.indices.refresh({ index: `${prefix}-*` });
    for (const [index, state] of Object.entries(await client.indices.get({ index: `${prefix}-*` }))) {
      const { hits } = (await client.search<object>({ index, size: MAX_DOCUMENTS })).hits;
      const settings = Object.entries(state.settings!.index!).filter(([name]) => !CLUSTER_SETTINGS.includes(name));
      exported[unprefixed(index)] = {
        settings: Object.fromEntries(settings),
        mappings: state.mappings!,
        aliases: renamed(state.aliases!, unprefixed),
        documents: Object.fromEntries(
          hits.map(({ _id, _source }) => [_id, { ...written.get(`${index}/${_id}`), ..._source }]),
        ),
      };
    }
    await client.close();
    return exported;
  }

  return {
    url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
    exportIndices,
    [Symbol.dispose]: () => proxy.close().closeAllConnections(),
  };
}

export async function importElasticsearch(url: string, prefix: string, exported: ElasticsearchExport): Promise<void> {
  const client = new Client({ node: url });
  const prefixed = (name: string) => prefix + name;
  const imports = Object.entries(renamed(exported, prefixed)).map(
    async ([index, { documents, aliases, ...layout }]) => {
      await client.indices.create({ index, ...layout, aliases: renamed(aliases, prefixed) });
      const operations = Object.entries(documents).flatMap(([_id, source]) => [{ index: { _id } }, source]);
      if (operations.length === 0) return;
      const { errors, items } = await client.bulk({ index, operations, refresh: true });
      if (errors) throw new Error(`${index} was not imported: ${JSON.stringify(items)}`);
    },
  );
  await Promise.all(imports).finally(() => client.close());
}
