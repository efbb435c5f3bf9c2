import type { DocumentTree } from "@deepread/core";
import { client } from "./server.ts";
import { type Loaded, useLoaded } from "./use-loaded.ts";

/** A filing's tree takes a few megabytes, and an answer seldom cites more documents than this. */
const TREES_KEPT = 8;

const trees = new Map<string, Promise<DocumentTree>>();

async function loadTree(corpus: string, docId: string, named: string | undefined): Promise<DocumentTree> {
  const revision = named ?? (await client.document(corpus, docId)).revision ?? undefined;
  const key = JSON.stringify([corpus, docId, revision]);
  const tree = trees.get(key) ?? client.tree(corpus, docId, { revision });
  trees.delete(key);
  trees.set(key, tree);
  for (const oldest of [...trees.keys()].slice(0, -TREES_KEPT)) trees.delete(oldest);
  tree.catch(() => trees.delete(key));
  return tree;
}

/** The live revision, unless one is named. */
export const useTree = (corpus: string, docId: string, revision?: string): Loaded<DocumentTree> =>
  useLoaded(`${corpus}/${docId}/${revision}`, () => loadTree(corpus, docId, revision));
