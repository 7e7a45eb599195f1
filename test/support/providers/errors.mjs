// The bodies of errors, and the words and status for a wrong key, where two of a provider's APIs share them.

const masked = (key = '') => `****${key.slice(-4)}`;

export const openAiErrors = {
  error: (message) => ({ error: { message, type: 'invalid_request_error', param: null, code: null } }),
  // continuedev/continue#9634
  badKey: (key) => [`Incorrect API key provided: ${masked(key)}.`, 401],
};

export const azureErrors = {
  // microsoft/genaiscript#781
  error: (message, status) => ({ error: { code: status === 400 ? 'BadRequest' : String(status), message } }),
  badKey: () => ['Access denied due to invalid subscription key or wrong API endpoint.', 401],
};

// continuedev/continue#11820, and on the Messages API FullStackPlayer/claude-code-launcher#3
export const deepSeekErrors = {
  ...openAiErrors,
  badKey: (key) => [`Authentication Fails, Your api key: ${masked(key)} is invalid`, 401],
};
