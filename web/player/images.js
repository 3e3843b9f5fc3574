// Decodes a model's base colour images. They come from the pack, so nothing is requested.
import { counted } from 'report/dom.js';

/** A longer side is scaled down to this, which every WebGL 2 takes. */
const LONGEST_SIDE = 2048;

/** @param {Uint8Array<ArrayBuffer>} bytes */
async function decode(bytes) {
  const asStored = /** @type {const} */ ({ premultiplyAlpha: 'none', colorSpaceConversion: 'none' });
  const whole = await createImageBitmap(new Blob([bytes]), asStored);
  if (Math.max(whole.width, whole.height) <= LONGEST_SIDE) return whole;
  const [resizeWidth, resizeHeight] = [whole.width, whole.height].map((side) => Math.min(side, LONGEST_SIDE));
  return createImageBitmap(whole, { ...asStored, resizeWidth, resizeHeight, resizeQuality: 'high' }).finally(
    () => whole.close(),
  );
}

/**
 * @param {import('player/stage.js').Stage} stage
 * @returns {Promise<{ images: (ImageBitmap | null)[], shortfall: string }>} With what is not shown, and why.
 */
export async function decodeImages(stage) {
  const images = [];
  const faults = [];
  for (const { bytes, fault } of stage.images()) {
    const image = fault ? null : await decode(bytes).catch(() => null);
    if (!image) faults.push(fault || 'this browser cannot decode it');
    images.push(image);
  }
  const draws = Array.from({ length: stage.tables.drawCount }, (_, index) => stage.draw(index));
  if (draws.some(({ image, texcoordSet }) => image >= 0 && texcoordSet)) {
    faults.push('it uses a second set of texture coordinates');
  }
  const shortfall = faults.length
    ? `The player leaves out ${counted(faults.length, 'texture')}: ${faults[0]}.`
    : '';
  return { images, shortfall };
}
