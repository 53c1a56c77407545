/** @type {import("next").NextConfig} */
const config = {
  poweredByHeader: false,
  agentRules: false,
  images: { unoptimized: true },
  turbopack: { root: import.meta.dirname },
  outputFileTracingRoot: import.meta.dirname,
  // `npm test` runs tsc; running it again in every build would only slow `npm start`.
  typescript: { ignoreBuildErrors: true },
};

export default config;
