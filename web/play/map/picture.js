// The camera's picture of the table. Each is swapped in only once it has loaded, so that it never flickers.

import { store, update } from "../store.js";

const KEPT_MS = 5000;

/** @type {{url: string, boundsMm: number[]} | null} */
let loaded = null;
let isLoading = false;
let lastTried = 0;

/** The newest picture that has arrived. Asking for it starts the fetch of a newer one. */
export function tablePicture() {
  const wanted = store.table.picture;
  if (!wanted) loaded = null;
  if (!wanted || !store.preferences.showsPicture) return null;
  if (store.offline) lastTried = 0;
  else if (wanted.number !== lastTried && !isLoading) load(wanted.number, wanted.bounds_mm);
  return loaded;
}

/**
 * @param {number} number
 * @param {number[]} boundsMm
 */
async function load(number, boundsMm) {
  isLoading = true;
  lastTried = number;
  try {
    const response = await fetch(`/ui/picture.jpg?number=${number}`);
    if (response.status !== 200) return;
    const image = new Image();
    image.src = URL.createObjectURL(await response.blob());
    await image.decode();
    const earlier = loaded;
    loaded = { url: image.src, boundsMm };
    if (earlier) setTimeout(() => URL.revokeObjectURL(earlier.url), KEPT_MS);
  } catch {
    // The stream reports a lost connection, and the picture is fetched again once it is back.
  } finally {
    isLoading = false;
    update();
  }
}
