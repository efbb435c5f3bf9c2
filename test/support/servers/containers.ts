import { execFileSync, spawnSync } from "node:child_process";
import { until } from "./processes.ts";

let dockerAnswers: boolean | undefined;

export function hasDocker(): boolean {
  dockerAnswers ??= spawnSync("docker", ["info"], { timeout: 10_000 }).status === 0;
  return dockerAnswers;
}

interface ContainerSpec {
  image: string;
  /** The host's port is fixed, so that the address outlives a restart. */
  port: { container: number; host: number };
  command?: string[];
  env?: Record<string, string>;
  /** Contents by path. */
  files?: Record<string, string>;
}

export async function startContainer(
  { image, port, command, env = {}, files = {} }: ContainerSpec,
  isUp: () => Promise<unknown>,
) {
  const { GenericContainer } = await import("testcontainers");
  const contents = Object.entries(files).map(([target, content]) => ({ target, content, mode: 0o644 }));
  const builder = new GenericContainer(image)
    .withExposedPorts(port)
    .withEnvironment(env)
    .withCopyContentToContainer(contents);
  const container = await (command ? builder.withCommand(command) : builder).withStartupTimeout(180_000).start();
  const started = async () => void (await until(`${image} to start`, isUp, 180));
  await started();
  return {
    stop: async () => void execFileSync("docker", ["kill", container.getId()]),
    start: () => container.restart().then(started),
    remove: async () => void (await container.stop()),
  };
}
