// Tells a provider's limit, which passes or can be raised, from the errors that fail a member.

export const TOO_MANY_REQUESTS = 429;

const SIGNS = [
  // The status, and not a part of some longer number or id.
  /(?<![\w.,/-])429(?![\w/-]|[.,]\d| tokens)/,
  /too many requests|resource[ _]exhausted/i,
  /(rate|usage|spend(ing)?)[ _-]?limit/i,
  /(?<!disk )quota/i,
  /credit balance|insufficient[ _](credits|balance|funds)/i,
];

/** Whether an error's text tells of a rate limit or a spent quota. It is for errors that come with no kind. */
export const tellsOfLimit = (error: string): boolean => SIGNS.some((sign) => sign.test(error));
