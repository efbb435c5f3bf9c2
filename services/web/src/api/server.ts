import { DeepreadClient } from "@deepread/client";
import { type Call, Http } from "@deepread/client/http";
import type { DocumentInfo } from "@deepread/core";
import {
  type ConsoleSession,
  consoleSessionSchema,
  type FilesView,
  filesViewSchema,
  type GridView,
  gridViewSchema,
  type QuestionFileView,
  type QuestionView,
  questionFileViewSchema,
  questionViewSchema,
  type ViewQuery,
} from "@deepread/core/console-views";

/** Without the name and password that the address may hold: the browser sends those by itself. */
export const SERVER_URL = new URL(".", location.origin + location.pathname).href;

export const client = new DeepreadClient({ url: SERVER_URL });
const http = new Http({ url: SERVER_URL });

/** The most that a list gives at once. */
export const MOST_PER_REQUEST = 1000;

/** For what the browser fetches by itself: images, downloads and events. */
export const routeUrl = (path: (string | number)[], query: Record<string, string> = {}): string =>
  `${SERVER_URL}v1/${path.map(encodeURIComponent).join("/")}?${new URLSearchParams(query)}`;

const ofJob = (id: string, view: string, query?: Partial<ViewQuery>): Call => ({
  root: "console",
  path: ["jobs", id, view],
  query,
});

export const loadSession = (): Promise<ConsoleSession> =>
  http.json(consoleSessionSchema, { root: "console", path: ["session"] });

export const loadFiles = (id: string, query: Partial<ViewQuery>): Promise<FilesView> =>
  http.json(filesViewSchema, ofJob(id, "files", query));

export const loadGrid = (id: string, query: Partial<ViewQuery>): Promise<GridView> =>
  http.json(gridViewSchema, ofJob(id, "grid", query));

export const loadQuestion = (id: string): Promise<QuestionView> => http.json(questionViewSchema, ofJob(id, "question"));

export function readQuestionFile(file: File): Promise<QuestionFileView> {
  const body = new FormData();
  body.append("file", file);
  return http.json(questionFileViewSchema, { method: "POST", root: "console", path: ["question-file"], body });
}

export async function loadDocuments(corpus: string): Promise<DocumentInfo[]> {
  const documents: DocumentInfo[] = [];
  let cursor: string | undefined;
  do {
    const page = await client.documents(corpus, { cursor, limit: MOST_PER_REQUEST });
    documents.push(...page.documents);
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
  return documents;
}
