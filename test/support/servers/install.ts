import { execFileSync, spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { unzipSync } from "fflate";

export const ELASTICSEARCH_VERSION = "8.19.21";

export const isRoot = process.getuid?.() === 0;

/** Elasticsearch refuses to run as root, and its stand-in cannot enter root's home. */
const CACHE =
  process.env.DEEPREAD_TEST_CACHE ?? (isRoot ? "/var/cache/deepread-test" : join(homedir(), ".cache", "deepread-test"));

const onPath = (program: string): string | undefined =>
  process.env.PATH?.split(delimiter)
    .map((folder) => join(folder, program))
    .find((path) => existsSync(path));

function fromCondaForge(program: string, spec: string): string {
  const prefix = join(CACHE, program);
  const path = join(prefix, "bin", program);
  if (existsSync(path)) return path;
  const conda = ["micromamba", "mamba", "conda"].find(onPath);
  if (!conda)
    throw new Error(
      `The tests need ${program}. Install it, or Docker, or micromamba (with which they fetch it themselves).`,
    );
  console.error(`Installing ${spec} into ${prefix}`);
  execFileSync(conda, ["create", "-q", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge", spec], {
    stdio: ["ignore", "ignore", "inherit"],
  });
  return path;
}

export const redisProgram = (): string => onPath("redis-server") ?? fromCondaForge("redis-server", "redis-server");

export const seaweedProgram = (): string => onPath("weed") ?? fromCondaForge("weed", "seaweedfs");

const OLDEST_JAVA = 17;

export function javaHome(): string {
  const found = onPath("java");
  const version = found && /version "(\d+)/.exec(String(spawnSync(found, ["-version"]).stderr))?.[1];
  const java = found && Number(version) >= OLDEST_JAVA ? found : fromCondaForge("java", "openjdk=21");
  return dirname(dirname(realpathSync(java)));
}

/** Elastic's own small distribution. Maven goes first, since it knows the machine's mirrors. */
async function downloadElasticsearch(folder: string): Promise<Uint8Array> {
  const [group, file] = ["org.elasticsearch.distribution.integ-test-zip", `elasticsearch-${ELASTICSEARCH_VERSION}.zip`];
  if (onPath("mvn")) {
    const artifact = `-Dartifact=${group}:elasticsearch:${ELASTICSEARCH_VERSION}:zip`;
    execFileSync("mvn", ["-q", "-B", "dependency:copy", `-DoutputDirectory=${folder}`, artifact], {
      cwd: folder,
      stdio: ["ignore", "inherit", "inherit"],
    });
    return readFileSync(join(folder, file));
  }
  const response = await fetch(
    `https://repo.maven.apache.org/maven2/${group.replaceAll(".", "/")}/elasticsearch/${ELASTICSEARCH_VERSION}/${file}`,
  );
  if (!response.ok) throw new Error(`Maven Central answered ${response.status} for ${file}`);
  return response.bytes();
}

export async function elasticsearchHome(): Promise<string> {
  const name = `elasticsearch-${ELASTICSEARCH_VERSION}`;
  const home = join(CACHE, name);
  if (existsSync(home)) return home;
  console.error(`Installing ${name} into ${home}`);
  mkdirSync(CACHE, { recursive: true });
  const scratch = mkdtempSync(join(CACHE, "download-"));
  try {
    for (const [path, bytes] of Object.entries(unzipSync(await downloadElasticsearch(scratch)))) {
      mkdirSync(join(scratch, path.endsWith("/") ? path : dirname(path)), { recursive: true });
      if (!path.endsWith("/"))
        writeFileSync(join(scratch, path), bytes, { mode: path.includes("/bin/") ? 0o755 : 0o644 });
    }
    renameSync(join(scratch, name), home);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  return home;
}
