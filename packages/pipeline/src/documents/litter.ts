import { buildFolder, type DocumentRecord, documentKey } from "@deepread/store";
import type { Ports } from "../ports.ts";

type LitterPorts = Pick<Ports, "catalogue" | "blobs" | "search">;

/** Removes what a document's old builds left. The record names them until that is done, so a crash loses no track. */
export async function clearLitter({ catalogue, blobs, search }: LitterPorts, document: DocumentRecord): Promise<void> {
  const { corpus, doc_id, litter, retired } = document;
  if (litter.length === 0) return;
  for (const build of litter) {
    await search.removeBuild(corpus, build);
    if (!retired.some((kept) => kept.build === build)) await blobs.deleteFolder(buildFolder(build));
  }
  await catalogue.documents.records.update(
    documentKey(corpus, doc_id),
    (current) => current && { ...current, litter: current.litter.filter((build) => !litter.includes(build)) },
  );
}

/** For a build that will never be live, and that a late stage may have written to. */
export async function discardBuild(ports: LitterPorts, corpus: string, docId: string, build: string): Promise<void> {
  const document = await ports.catalogue.documents.records.update(
    documentKey(corpus, docId),
    (current) => current && { ...current, litter: [...new Set([...current.litter, build])] },
  );
  if (document) await clearLitter(ports, document);
}
