import { DeepreadError } from "@deepread/core";

export interface S3Location {
  bucket: string;
  /** Without a slash at either end. */
  path: string;
}

/** Keys are taken as they are written, as the AWS command line does; `URL` would resolve dots and escape spaces. */
export function parseS3Url(url: string): S3Location {
  const [, bucket, path = ""] = /^s3:\/\/([\w.-]+)(?:\/(.*))?$/s.exec(url) ?? [];
  if (!bucket || path.split("/").includes("..")) {
    throw new DeepreadError("invalid_request", `"${url}" is not of the form s3://bucket/prefix.`);
  }
  return { bucket, path: path.endsWith("/") ? path.slice(0, -1) : path };
}

export const isWithin = (inner: S3Location, outer: S3Location): boolean =>
  inner.bucket === outer.bucket && (!outer.path || `${inner.path}/`.startsWith(`${outer.path}/`));
