import type { Task } from "@deepread/store";
import type { Ports } from "../ports.ts";
import { answerStage } from "./answer.ts";
import { documentStage } from "./document-stage.ts";
import { gatherStage } from "./gather.ts";
import { indexDocument } from "./index-document.ts";
import { assemble, parse, readByOcr } from "./read-file.ts";
import { reopenStage } from "./reopen.ts";
import type { Stage } from "./stage.ts";

/**
 * [gather] -> parse -> index        answer
 *               |        ^
 *              ocr* -> assemble     A retried file begins at reopen.
 */
export function openStages(ports: Ports): Record<Task["stage"], Stage> {
  return {
    gather: gatherStage(ports),
    reopen: reopenStage(ports),
    parse: documentStage(ports, "parsing", parse),
    // The document goes on without these pages, and lists them as unread.
    ocr: { ...documentStage(ports, "ocr", readByOcr), giveUp: async (_, error) => ({ patch: { error } }) },
    assemble: documentStage(ports, "parsing", assemble),
    index: documentStage(ports, "indexing", indexDocument),
    answer: answerStage(ports),
  };
}
