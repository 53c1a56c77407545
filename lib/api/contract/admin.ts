/** The `person` of the admin token, and of the tokens made with it. */
export const ADMIN_PERSON = "admin";
