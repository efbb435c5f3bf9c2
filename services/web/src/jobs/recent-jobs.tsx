import type { Job } from "@deepread/core";
import type { VNode } from "preact";
import { client } from "../api/server.ts";
import { useLoaded } from "../api/use-loaded.ts";
import { linkTo } from "../shell/route.ts";
import { moment } from "../ui/format.ts";
import { JobStatus } from "./job-parts.tsx";

const SHOWN = 8;

export function RecentJobs({
  corpus,
  kind,
  title,
}: {
  corpus: string;
  kind: Job["kind"];
  title: string;
}): VNode | null {
  const { value } = useLoaded(corpus, () => client.jobs({ corpus }));
  const jobs = value?.jobs.filter((job) => job.kind === kind).slice(0, SHOWN) ?? [];
  if (jobs.length === 0) return null;
  return (
    <section>
      <h2>{title}</h2>
      <ul class="recent">
        {jobs.map((job) => (
          <li key={job.id}>
            <a class="grows" href={linkTo(corpus, "jobs", job.id)} dir="auto">
              {job.label}
            </a>
            {job.status !== "completed" && <JobStatus job={job} />}
            <small>{moment(job.created_at)}</small>
          </li>
        ))}
      </ul>
    </section>
  );
}
