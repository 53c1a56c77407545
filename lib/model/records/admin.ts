/** The `person` of the admin token, and of pipelines' tokens, which belong to nobody. */
export const ADMIN_PERSON = "admin";
