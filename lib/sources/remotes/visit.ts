import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { unlessAborted } from "../../async/answers";
import { isSameRepository } from "../../config/prefixes";
import { FetchError } from "../../model/error";
import type { Pin } from "../../model/records";
import type { Checkout } from "../git/checkout";
import type { Mirror } from "../git/mirror";
import type { Mirrors } from "../git/mirrors";
import type { Repository } from "../git/session";
import { submoduleUrl } from "../git/submodules";
import { Inputs } from "../render/inputs";
import { RemoteError, type RemoteArtifact, type RemoteChart, type RemoteRepository } from "../render/remotes";
import type { Remotes, WantedArtifact, WantedChart, WantedRepository } from "../render/remotes";
import { unpack, unpackChart, writeFiles } from "./archive";
import { chartFromRepository } from "./chart-repository";
import type { Asker, Downloads } from "./downloads";
import { digestOf, httpUrl } from "./http";
import { CHART_LAYERS, chartFromRegistry, layerOf } from "./oci";
import { shown } from "./permit";

const MAX_QUESTIONS = 1000;

export interface VisitOptions {
  signal?: AbortSignal;
  /** Is told what is being waited for, in a few words. */
  onStep?: (step: string) => void;
}

type Question =
  { chart: WantedChart } | { artifact: WantedArtifact } | { repository: WantedRepository } | { file: string };

/** Something that a rendering asked for, and what it got: a version, or the way in which it failed. */
export interface Asked {
  question: Question;
  got: Pin | string;
}

/** One rendering's use of remotes. It gives the same answer to the same question, and remembers both. */
export class Visit implements Remotes {
  readonly asked = new Map<string, Asked>();
  /** For a folder on disk, the addresses of its checkout. They allow no call. */
  aliases: readonly string[] = [];
  readonly #answers = new Map<string, Promise<unknown>>();
  readonly #cleanUps: (() => Promise<void>)[] = [];

  constructor(
    private readonly mirrors: Mirrors,
    private readonly downloads: Downloads,
    private readonly asker: Asker,
    private readonly options: VisitOptions,
  ) {}

  /** No answer that it gets is older than this `performance.now()`. */
  get since(): number {
    return this.asker.since;
  }

  /** What was fetched, as a revision records it. */
  get pins(): Pin[] {
    const pins = [...this.asked.values()].flatMap(({ got }) => (typeof got === "string" ? [] : [got]));
    return [...new Map(pins.map((pin) => [JSON.stringify(pin), pin]))].sort().map(([, pin]) => pin);
  }

  /** Whether each of an earlier visit's questions gets the answer that it got then. */
  async confirms(earlier: ReadonlyMap<string, Asked>): Promise<boolean> {
    for (const [key, { question, got }] of earlier) {
      await this.#repeat(question).catch((error: unknown) =>
        error instanceof FetchError ? null : Promise.reject(error as Error),
      );
      if (JSON.stringify(this.asked.get(key)?.got) !== JSON.stringify(got)) return false;
    }
    return true;
  }

  isOwn(url: string): boolean {
    const { home } = this.asker.permit;
    return [...(home ? [home.url] : []), ...this.aliases].some((own) => isSameRepository(own, url));
  }

  chart(wanted: WantedChart): Promise<RemoteChart> {
    const { name } = wanted;
    const url = shown(wanted.url);
    return this.#ask({ chart: wanted }, `the chart ${name} from ${url}`, async () => {
      const from = /^oci:/i.test(url) ? chartFromRegistry : chartFromRepository;
      const chart = await from(this.downloads, this.asker, wanted);
      const open = this.#unpacking(unpackChart, chart.archive, `The chart ${name} ${chart.version}`);
      return [
        { ...chart, open },
        { type: "chart", url, name, version: chart.version, digest: chart.digest },
      ];
    });
  }

  artifact(wanted: WantedArtifact): Promise<RemoteArtifact> {
    const url = shown(wanted.url);
    return this.#ask({ artifact: wanted }, url, async () => {
      const mediaTypes = wanted.mediaType ? [wanted.mediaType] : [];
      const { digest, tag, mediaType, bytes } = await layerOf(this.downloads, this.asker, wanted, mediaTypes);
      const open = this.#unpacking(mediaType === CHART_LAYERS[0] ? unpackChart : unpack, bytes, url);
      return [
        { digest, tag, open },
        { type: "artifact", url, version: tag, digest },
      ];
    });
  }

  file(address: string): Promise<Buffer> {
    return this.#ask({ file: address }, shown(address), async () => {
      const url = httpUrl(address);
      this.asker.permit.check(url.href, shown(new URL(".", url).href));
      const bytes = await this.downloads.file(this.asker, url);
      return [bytes, { type: "file", url: shown(address), digest: digestOf(bytes) }];
    });
  }

  repository(wanted: WantedRepository): Promise<RemoteRepository> {
    const url = shown(wanted.url);
    return this.#ask({ repository: wanted }, url, async () => {
      const mirror = this.mirror(await this.asker.permit.repository(wanted.url));
      try {
        const ref = await mirror.resolve(wanted, this.asker.since, (error) => this.downloads.noteOutage(url, error));
        const { hash } = await mirror.fetch(ref);
        const open = async (): Promise<Inputs> => this.inputsOf(await this.checkOut(mirror, hash), wanted.url);
        return [
          { commit: hash, ref: ref.name, open },
          { type: "git", url, version: ref.name, digest: hash },
        ];
      } catch (error) {
        if (!(error instanceof FetchError)) throw error;
        throw new RemoteError(error instanceof RemoteError ? error.code : "unreachable", `${url}: ${error.message}`);
      }
    });
  }

  /** For a repository that the caller may read. It is not cleared away while the visit lasts. */
  mirror(repository: Repository): Mirror {
    const { mirror, release } = this.mirrors.lease(repository);
    this.#cleanUps.push(release);
    return mirror;
  }

  checkOut(mirror: Mirror, commit: string): Promise<Checkout> {
    const { checkout, release } = mirror.checkOut(commit);
    this.#cleanUps.push(release);
    return this.wait(checkout);
  }

  /** A submodule is fetched when a file of it is first read, so one that the rendering does not need costs nothing. */
  inputsOf({ root, submodules }: Checkout, parent: string): Inputs {
    const mounts = submodules.map(({ path, url, commit }) => {
      const open = async (): Promise<Inputs> => {
        if (url === undefined) throw new FetchError(`${path} is a submodule, but .gitmodules gives no url for it.`);
        return (await this.repository({ url: submoduleUrl(parent, url), ref: commit })).open();
      };
      return [path, open] as const;
    });
    return new Inputs(root, new Map(mounts));
  }

  /** Waits for work that other sources may share. */
  wait<Value>(work: Promise<Value>, step?: string): Promise<Value> {
    if (step !== undefined) this.options.onStep?.(step);
    return unlessAborted(work, this.options.signal);
  }

  async end(): Promise<void> {
    for (const cleanUp of this.#cleanUps.splice(0)) await cleanUp();
  }

  #repeat(question: Question): Promise<unknown> {
    if ("chart" in question) return this.chart(question.chart);
    if ("artifact" in question) return this.artifact(question.artifact);
    return "file" in question ? this.file(question.file) : this.repository(question.repository);
  }

  #ask<Value>(question: Question, what: string, get: () => Promise<[Value, Pin]>): Promise<Value> {
    const key = JSON.stringify(question);
    const known = this.#answers.get(key) as Promise<Value> | undefined;
    if (known) return known;
    if (this.#answers.size >= MAX_QUESTIONS)
      return Promise.reject(new RemoteError("invalid", "One source may fetch up to 1,000 charts, bases and files."));
    const answer = this.wait(get(), `Fetching ${what}`).then(
      ([value, got]) => (this.asked.set(key, { question, got }), value),
      (error: unknown) => {
        if (!(error instanceof FetchError)) throw error;
        // What is left is a credential that cannot be read.
        const failure = error instanceof RemoteError ? error : new RemoteError("denied", error.message);
        this.asked.set(key, { question, got: failure.code });
        throw failure;
      },
    );
    this.#answers.set(key, answer);
    return answer;
  }

  #unpacking(read: typeof unpack, archive: Buffer, what: string): () => Promise<Inputs> {
    let root: Promise<string> | undefined;
    const write = async (): Promise<string> => {
      const files = await read(archive, what);
      const folder = await realpath(await mkdtemp(join(tmpdir(), "driftgate-")));
      this.#cleanUps.push(() => rm(folder, { recursive: true, force: true, maxRetries: 3 }));
      await writeFiles(folder, files, what);
      return folder;
    };
    return async () => new Inputs(await (root ??= write()));
  }
}
