// Tells a provider's limit, which is temporary or can be raised, apart from the errors that fail a member.

export const TOO_MANY_REQUESTS = 429;

const SIGNS = [
  // Matches the status 429, but not those digits inside a longer number or id.
  /(?<![\w.,/-])429(?![\w/-]|[.,]\d| tokens)/,
  /too many requests|resource[ _]exhausted/i,
  /(rate|usage|spend(ing)?)[ _-]?limit/i,
  /(?<!disk )quota/i,
  /credit balance|insufficient[ _](credits|balance|funds)/i,
];

/** Whether an error's text describes a rate limit or a spent quota. Use it for errors that have no kind. */
export const tellsOfLimit = (error: string): boolean => SIGNS.some((sign) => sign.test(error));
