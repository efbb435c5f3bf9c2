// Preloaded into the processes that fill a store. Their leases and retention times have then run out before the store
// is first tested, so the tests meet the same on every later day; and no record names this machine.
import { syncBuiltinESMExports } from "node:module";
import os from "node:os";

const YEAR_MS = 365 * 86_400_000;
const { now } = Date;

Date.now = () => now() - YEAR_MS;
globalThis.Date = new Proxy(Date, {
  construct: (real, args, target) => Reflect.construct(real, args.length ? args : [Date.now()], target),
});

os.hostname = () => "an-earlier-host";
syncBuiltinESMExports();
