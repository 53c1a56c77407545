/** @type {import("next").NextConfig} */
const config = {
  poweredByHeader: false,
  agentRules: false,
  images: { unoptimized: true },
  // A browser falls back to this address in the moment between two pages, when no icon is named.
  rewrites: () => [{ source: "/favicon.ico", destination: "/icon.svg" }],
  turbopack: { root: import.meta.dirname },
  outputFileTracingRoot: import.meta.dirname,
  // `npm test` runs tsc; running it again in every build would only slow `npm start`.
  typescript: { ignoreBuildErrors: true },
};

export default config;
