import { join } from "node:path";
import { DeepreadError, messageOf, type Settings } from "@deepread/core";
import type * as Transformers from "@huggingface/transformers";

export type LocalModelSettings = Pick<Settings, "DEEPREAD_HOME" | "DEEPREAD_MODELS_DIR" | "DEEPREAD_MODELS_PRECISION">;

/** A run blocks the event loop, and pads each text to the longest; small ones keep both cheap. */
export const TEXTS_PER_RUN = 4;

/** What follows `local:`; undefined for a model on a server. */
export const localName = (model: string): string | undefined => /^local:(.+)$/.exec(model)?.[1];

export interface LocalModel<T> {
  get(): Promise<T>;
  close(): Promise<void>;
}

/** Loads at first use, from a folder or the Hugging Face hub. After a failure the next use tries again. */
export function localModel<T extends { dispose(): Promise<unknown> }>(
  name: string,
  settings: LocalModelSettings,
  load: (library: typeof Transformers, options: Transformers.PretrainedModelOptions) => Promise<T>,
): LocalModel<T> {
  let loading: Promise<T> | undefined;

  async function start(): Promise<T> {
    const library = await importLibrary(name);
    try {
      return await load(library, {
        cache_dir: settings.DEEPREAD_MODELS_DIR ?? join(settings.DEEPREAD_HOME, "models"),
        dtype: settings.DEEPREAD_MODELS_PRECISION,
        // Threads that spin between runs take the cores from parsing.
        session_options: { extra: { session: { intra_op: { allow_spinning: "0" } } } },
      });
    } catch (cause) {
      const unreachable = /fetch failed|terminated|gateway|unavailable|internal server/i.test(messageOf(cause));
      const advice = unreachable
        ? "Its first use needs the Hugging Face hub."
        : "Name a folder, or a model on the Hugging Face hub, that has ONNX weights.";
      const message = `local:${name} cannot be loaded (${messageOf(cause)}). ${advice}`;
      throw new DeepreadError(unreachable ? "unavailable" : "model_rejected", message, { cause });
    }
  }

  return {
    get() {
      loading ??= start().catch((error: unknown) => {
        loading = undefined;
        throw error;
      });
      return loading;
    },
    async close() {
      const model = await loading?.catch(() => undefined);
      loading = undefined;
      await model?.dispose();
    },
  };
}

async function importLibrary(name: string): Promise<typeof Transformers> {
  process.env.ORT_DISABLE_TELEMETRY ??= "1";
  try {
    return await import("@huggingface/transformers");
  } catch (cause) {
    throw new DeepreadError(
      "invalid_settings",
      `local:${name} needs the package @huggingface/transformers. Install it beside deepread, or name a model on a server. (${messageOf(cause)})`,
      { cause },
    );
  }
}
