export { contentOf } from "../manifest/bookkeeping";
