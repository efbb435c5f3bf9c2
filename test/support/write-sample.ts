import { mkdirSync, writeFileSync } from "node:fs";
import { sampleReport } from "./sample-report.ts";

mkdirSync("sample", { recursive: true });
writeFileSync("sample/annual-report.pdf", await sampleReport());
