/** Set as `data-tone`, which gives an element its `--ink` and `--wash`. */
export type Tone = "grey" | "blue" | "green" | "amber" | "red" | "violet";
