import { LARGE, type Bench, type Section } from "../bench";
import { count, millis, percentile, timed } from "../figures";

const PATHS = ["/overview", "/objects", "/reconciliations?state=pending", "/sources"];
const EVERY_MS = 200;
const PUSHES = 3;

/** Requests leave by the clock, answered or not, so that a stall counts for as long as it lasts. */
async function answersDuringPush({ serve }: Bench, text: string) {
  const { api, stop } = await serve();
  // A route's code is loaded by its first request.
  for (const path of PATHS) await api.get(path);

  const asked: Promise<{ ms: number; result: string }>[] = [];
  const clock = setInterval(() => {
    const path = PATHS[asked.length % PATHS.length];
    asked.push(timed(() => api.get(path).then(() => path)));
  }, EVERY_MS);
  await api.push("fleet", text).finally(() => clearInterval(clock));
  return Promise.all(asked).finally(stop);
}

export const latency: Section = async (bench) => {
  const { text } = await bench.install("fleet", LARGE);
  const pushes = [];
  for (let push = 0; push < PUSHES; push++) pushes.push(await answersDuringPush(bench, text));
  const answers = pushes.flat();

  function row(label: string, some: typeof answers) {
    const delays = some.map(({ ms }) => ms);
    return [label, count(some.length), ...[50, 95, 100].map((rank) => millis(percentile(delays, rank) ?? NaN))];
  }
  return [
    [`During a push of ${count(LARGE)} objects`, "Requests", "Median", "p95", "Worst"],
    ...PATHS.map((path) =>
      row(
        `\`GET ${path}\``,
        answers.filter(({ result }) => result === path),
      ),
    ),
    ...pushes.map((some, index) => row(`Push ${index + 1}`, some)),
    row("All", answers),
  ];
};
