"use client";

import type { ReactNode } from "react";
import { mayEverywhere } from "@/lib/model/may";
import { useIdentity } from "./identity";

/** For a page that says there is nothing, which may not be so beyond its reader's limits. */
export function WithinRoles(): ReactNode {
  return !mayEverywhere(useIdentity(), "viewer") && <p>This page covers only what your roles let you see.</p>;
}
