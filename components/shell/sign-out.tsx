"use client";

import { useMutation } from "@tanstack/react-query";
import { LogOut } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/live/api";
import { Button } from "@/components/ui/button";
import styles from "./shell.module.css";

export function SignOut(): ReactNode {
  const signOut = useMutation({
    mutationFn: () => api("DELETE /session"),
    // A full load, so that nothing fetched under the session stays in memory.
    onSuccess: () => location.replace("/sign-in"),
  });
  return (
    <Button variant="quiet" title={signOut.error?.message} onClick={() => signOut.mutate()}>
      <LogOut />
      {signOut.isError ? "Not signed out. Try again" : <span className={styles.wide}>Sign out</span>}
    </Button>
  );
}
