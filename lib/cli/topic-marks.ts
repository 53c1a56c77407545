import type { Facade, Identity } from "../api/facade";
import type { LiveReader } from "../review/with-health";
import type { Topic } from "../store/change-feed";
import { MARKS, objectPlaces } from "../store/marks";

/** Sums up what the caller sees of a topic, so that they hear of no change outside it. `reader` is in their scope. */
export async function markOf(facade: Facade, reader: LiveReader, caller: Identity, topic: Topic): Promise<string> {
  if (topic === "clusters") {
    const { clusters, databaseProblem } = await facade.overview(caller);
    return JSON.stringify([clusters, databaseProblem]);
  }
  if (topic === "health") return JSON.stringify([...(await reader.healthOf(await objectPlaces(reader)))]);
  return MARKS[topic](reader);
}
