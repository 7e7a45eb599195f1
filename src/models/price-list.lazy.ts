// The price list, which is large. Only its bundled data is used: nothing here can fetch newer prices.
export { calcPrice } from '@pydantic/genai-prices';
