import { z } from "zod";

export const webhookUrlSchema = z
  .url({ protocol: /^https?$/ })
  .optional()
  .describe("Told when the job ends or pauses");
