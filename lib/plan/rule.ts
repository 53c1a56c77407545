export { expiryOf, type Rule } from "../rules/rule";
