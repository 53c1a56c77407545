import { buildIfChanged } from "./set-up.js";

// npm runs this before it packs, and when it installs from git, so a package always holds its pages ready built.
await buildIfChanged();
