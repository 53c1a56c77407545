export { BRIEF_PLAN } from "./types";
