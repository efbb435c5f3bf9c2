import { randomInt } from "node:crypto";
import { runScenario } from "./scenario.ts";

const seed = process.argv[2] ? Number(process.argv[2]) : randomInt(1_000_000);
const rounds = Number(process.argv[3] ?? 2);
console.log(`Seed ${seed}, ${rounds} rounds`);
const onFault = (name: string) => console.log(new Date().toISOString(), name);
console.log(
  "All promises held:",
  await runScenario({ seed, rounds, documents: 15, questions: 4, outageSeconds: 60, onFault }),
);
