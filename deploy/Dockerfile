# From the root of a checkout: docker build -f deploy/Dockerfile -t driftgate .

FROM mambaorg/micromamba:2 AS renderers
RUN micromamba create --yes --prefix /tmp/renderers --override-channels --channel conda-forge \
      kubernetes-helm=4.2.0 kustomize=5.8.1

FROM node:22-bookworm-slim AS build
WORKDIR /checkout
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
# The tarball says what belongs in a release, and the lock file which dependencies.
RUN npm pack --pack-destination /tmp \
 && mkdir /opt/driftgate \
 && tar -xzf /tmp/driftgate-*.tgz -C /opt/driftgate --strip-components=1 \
 && npm prune --omit=dev --ignore-scripts \
 && mv node_modules /opt/driftgate/

FROM node:22-bookworm-slim
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates git openssh-client tini \
 && rm -rf /var/lib/apt/lists/* \
 && install -d -o node -g node /data \
 && ln -s /opt/driftgate/lib/cli/bin.js /usr/local/bin/driftgate
COPY --from=renderers /tmp/renderers/bin/helm /tmp/renderers/bin/kustomize /usr/local/bin/
COPY --from=build /opt/driftgate /opt/driftgate

# Only /data and /tmp are written, so the root can be read-only.
ENV DRIFTGATE_HOST=0.0.0.0 DRIFTGATE_DATA_DIR=/data HOME=/tmp
USER 1000:1000
VOLUME /data
EXPOSE 3000
# Node does not reap the processes that git leaves behind.
ENTRYPOINT ["tini", "--", "driftgate"]
CMD ["serve", "--config", "/etc/driftgate/driftgate.yaml"]
