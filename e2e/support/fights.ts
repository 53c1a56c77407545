import { setTimeout as sleep } from "node:timers/promises";
import { until } from "./until";

/** A controller that sets one key of a ConfigMap whenever it finds another value there. Gives the function that stops it. */
export function insistOn(admin, object, key: string, value: string, manager = "insister") {
  let isOn = true;
  const running = (async () => {
    while (isOn) {
      const found = await admin.get(object);
      if (found && found.data?.[key] !== value)
        await admin.patch(object, "merge", { data: { [key]: value } }, { manager });
      await sleep(100);
    }
  })();
  return () => ((isOn = false), running);
}

/** The first fight that matches filters such as `{namespace, name}`, once there is one. */
export function fightIn(api, filter: Record<string, string>) {
  const path = `/fights?${new URLSearchParams({ state: "on", ...filter })}`;
  return until(path, async () => (await api.get(path)).items[0]);
}
