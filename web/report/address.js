// Keeps what is chosen in the address, as in #finding=3&clip=0&node=2&channel=0&time=1.5.

/** @typedef {Record<'finding' | 'clip' | 'node' | 'channel' | 'time', number | null>} Address */

const FIELDS = /** @type {const} */ (['finding', 'clip', 'node', 'channel', 'time']);
const SETTLE_MILLISECONDS = 200;
let pending = 0;

/** @returns {Address | null} Null if it holds no choice. */
export function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  if (!FIELDS.some((field) => given.has(field))) return null;
  const values = FIELDS.map((field) => {
    const value = Number(given.get(field) || NaN);
    return [field, Number.isFinite(value) && value >= 0 ? value : null];
  });
  return Object.fromEntries(values);
}

/** @param {Partial<Address>} address */
export function writeAddress(address) {
  clearTimeout(pending);
  const held = FIELDS.filter((field) => (address[field] ?? null) !== null);
  try {
    history.replaceState(null, '', `#${held.map((field) => `${field}=${address[field]}`).join('&')}`);
  } catch {
    // A page inside a frame has no address of its own.
  }
}

/**
 * For a time that is still moving, as browsers limit how often the address may change.
 * @param {Partial<Address>} address
 */
export function writeAddressSoon(address) {
  clearTimeout(pending);
  pending = setTimeout(() => writeAddress(address), SETTLE_MILLISECONDS);
}
