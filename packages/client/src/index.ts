export type {
  Answer,
  BatchRequest,
  BatchRow,
  Caps,
  Citation,
  ColumnSummary,
  CorpusInfo,
  DocumentInfo,
  DocumentTree,
  ErrorCode,
  ExportOptions,
  Hit,
  IngestOptions,
  IngestRow,
  IngestSource,
  Job,
  JobEvent,
  JobOf,
  JobStatus,
  QuestionRequest,
  RetrieveRequest,
  SubmitOptions,
} from "@deepread/core";
export { DeepreadError } from "@deepread/core";
export { DeepreadClient } from "./client.ts";
export type { ClientOptions } from "./http.ts";
