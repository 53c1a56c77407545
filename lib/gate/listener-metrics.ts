import { X509Certificate } from "node:crypto";
import { Counter, Gauge, Histogram, Registry } from "prom-client";

/** The last three get no verdict, which leaves the write to the failure policy. */
const OUTCOMES = ["admitted", "refused", "failed", "malformed", "unauthenticated"] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** Of this replica's listener. Labels hold only fixed words, so no caller can add a series. */
export class ListenerMetrics {
  readonly registry = new Registry();
  readonly #requests = new Counter({
    name: "driftgate_gate_requests_total",
    help: "Calls to this replica's gate listener, by outcome",
    labelNames: ["outcome"],
    registers: [this.registry],
  });
  readonly #duration = new Histogram({
    name: "driftgate_gate_duration_seconds",
    help: "From a call's headers to its verdict",
    buckets: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.5, 2.5],
    registers: [this.registry],
  });
  readonly #expiry = new Gauge({
    name: "driftgate_gate_certificate_expiry_timestamp_seconds",
    help: "When the certificate that the gate serves expires",
    registers: [this.registry],
  });

  constructor() {
    for (const outcome of OUTCOMES) this.#requests.inc({ outcome }, 0);
  }

  answered(outcome: Outcome, milliseconds: number): void {
    this.#requests.inc({ outcome });
    if (outcome === "admitted" || outcome === "refused") this.#duration.observe(milliseconds / 1000);
  }

  serves(cert: string): void {
    this.#expiry.set(Date.parse(new X509Certificate(cert).validTo) / 1000);
  }
}
