// The camera's picture of the table. Each is swapped in only once it has loaded, so that it never flickers.

/** @import { Picture } from "../play/types" */
/** @typedef {{url: string, boundsMm: number[]}} LoadedPicture */

/** A replaced picture may still be on the screen until the next redraw. */
const KEPT_MS = 5000;

export class PictureLoader {
  /** @type {LoadedPicture | null} */
  #loaded = null;
  #isLoading = false;
  #lastTried = 0;
  #onLoad;

  /** @param {() => void} onLoad */
  constructor(onLoad) {
    this.#onLoad = onLoad;
  }

  /**
   * The newest picture that has arrived. Asking for it starts the fetch of a newer one.
   * @param {Picture | null} wanted
   * @param {boolean} isOffline
   */
  newest(wanted, isOffline) {
    if (!wanted) this.#loaded = null;
    else if (isOffline) this.#lastTried = 0;
    else if (wanted.number !== this.#lastTried && !this.#isLoading) this.#load(wanted);
    return this.#loaded;
  }

  /** @param {Picture} picture */
  async #load({ number, bounds_mm }) {
    this.#isLoading = true;
    this.#lastTried = number;
    try {
      const response = await fetch(`/ui/picture.jpg?number=${number}`);
      if (response.status !== 200) return;
      const image = new Image();
      image.src = URL.createObjectURL(await response.blob());
      await image.decode();
      const earlier = this.#loaded;
      this.#loaded = { url: image.src, boundsMm: bounds_mm };
      if (earlier) setTimeout(() => URL.revokeObjectURL(earlier.url), KEPT_MS);
    } catch {
      // The stream reports a lost connection, and the picture is fetched again once it is back.
    } finally {
      this.#isLoading = false;
      this.#onLoad();
    }
  }
}
