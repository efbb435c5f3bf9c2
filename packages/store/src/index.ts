export * from "./blobs/blob-store.ts";
export * from "./blobs/build-blobs.ts";
export * from "./blobs/disk-blobs.ts";
export * from "./catalogue/document-record.ts";
export * from "./catalogue/documents.ts";
export * from "./records/record-store.ts";
export * from "./records/table.ts";
