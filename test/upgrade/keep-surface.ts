// Keeps this version's public surface, which every later one must contain: `npm run keep:surface`.
import { writeFileSync } from "node:fs";
import { fileToKeep } from "./releases.ts";
import { todaysSurface } from "./todays-surface.ts";

const path = fileToKeep("surface.json");
const lines = Object.entries(await todaysSurface()).map((entry) => entry.map((part) => JSON.stringify(part)).join(":"));
writeFileSync(path, `{\n${lines.join(",\n")}\n}\n`);
console.log(`${path}: ${lines.length} places`);
