/** Resolves at the first SIGTERM or SIGINT. Later ones are ignored, since a launcher and a terminal may each send one. */
export function untilStopped(): Promise<NodeJS.Signals> {
  return new Promise((resolve) => {
    process.on("SIGTERM", resolve).on("SIGINT", resolve);
  });
}
