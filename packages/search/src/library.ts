import type { Hit, Metadata, ParsedDocument, RetrieveRequest } from "@deepread/core";
import type { DocumentRecord, ReadyDocument, TreeText } from "@deepread/store";

/** What a question or a command may see of a corpus. */
export interface Scope {
  corpus: string;
  /** Ids or names; the whole corpus without it. */
  docs?: string[];
  where?: Metadata;
  /** When a question resumes: the build of each document that it has already opened, by `doc_id`. */
  pins?: Record<string, string>;
  /** Search as the paper's methods do: a section gains nothing by being named, and no hit is joined or completed. */
  plain?: boolean;
}

export interface SearchRequest extends RetrieveRequest {
  /** Parts of a paragraph are joined into one hit only up to this size. */
  joinTokens?: number;
}

export interface DocumentPage {
  documents: ReadyDocument[];
  total: number;
}

/**
 * The documents in a scope. Nothing outside it can be reached through here.
 * A document stays at the revision at which it was first seen.
 */
export interface Library {
  readonly corpus: string;
  /** As in its scope. */
  readonly plain: boolean;
  /** By id or name, with or without its extension. Throws `not_found` outside the scope, and `not_ready` before it is searchable. */
  document(reference: string): Promise<ReadyDocument>;
  /** The tree is cached and shared, so callers must not change it. */
  tree(document: ReadyDocument): Promise<ParsedDocument>;
  /** For scanning many documents: it does not fill the cache. */
  text(document: ReadyDocument): Promise<TreeText>;
  /** The builds of those documents that the index knows to lack one of the grams. */
  buildsLacking(documents: ReadyDocument[], grams: number[]): Promise<string[]>;
  /** In the order of their ids, or with `query` the best first, by name, title, metadata and opening text. */
  listDocuments(options: { query?: string; where?: Metadata; offset?: number; limit: number }): Promise<DocumentPage>;
  /** Every searchable document, for exhaustive reading. */
  scanDocuments(where?: Metadata): AsyncIterable<ReadyDocument>;
  /** Documents in the scope that are still being ingested, or failed. */
  unready(limit: number): Promise<{ documents: DocumentRecord[]; total: number }>;
  /**
   * Best first. With a window, each hit's neighbours are listed around it as hits too, and no paragraph comes
   * twice.
   */
  retrieve(request: SearchRequest, signal?: AbortSignal): Promise<{ hits: Hit[]; total: number }>;
  pins(): Record<string, string>;
}

export interface OpenDocument {
  document: ReadyDocument;
  tree: ParsedDocument;
}

export async function openDocument(library: Library, reference: string): Promise<OpenDocument> {
  const document = await library.document(reference);
  return { document, tree: await library.tree(document) };
}
