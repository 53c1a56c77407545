import { setImmediate } from "node:timers/promises";

const SLICE_MS = 10;

let sliceEnd = 0;
let pause: Promise<void> | undefined;

/** Await this between the steps of long work. It lets pages be served once all such work has had its slice of time. */
export function giveWay(): Promise<void> | undefined {
  if (performance.now() < sliceEnd) return undefined;
  return (pause ??= setImmediate().then(() => {
    pause = undefined;
    sliceEnd = performance.now() + SLICE_MS;
  }));
}
