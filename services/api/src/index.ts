export { type RunningServer, startServer } from "./serve.ts";
