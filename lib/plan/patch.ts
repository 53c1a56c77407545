export { patchBetween } from "../manifest/patch";
