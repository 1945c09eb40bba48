// Taking frames from the video, and telling cheaply whether anything has moved since the last.

const JPEG_QUALITY = 0.8;
/** Within the server's limits for a frame. */
const MOST_PIXELS = 13e6;
/** Shrinking in two steps averages the sensor's noise away, where one step would only sample it. */
const GLANCE_WIDTHS_PX = [512, 128];
const NOTICEABLE_LEVELS = 20;
const LEAST_CHANGED_PIXELS = 2;

export class Frames {
  /** @param {HTMLVideoElement} video */
  constructor(video) {
    this.video = video;
    this.full = document.createElement("canvas");
    this.small = GLANCE_WIDTHS_PX.map(() => document.createElement("canvas"));
    /** @type {Uint8ClampedArray | null} */
    this.reference = null;
  }

  /** Whether the picture differs from when this last said so. */
  hasChanged() {
    const now = this.glance();
    const changed = !this.reference || now.length !== this.reference.length || differs(now, this.reference);
    if (changed) this.reference = now;
    return changed;
  }

  /** @returns {Promise<Blob | null>} */
  jpeg() {
    const { videoWidth, videoHeight } = this.video;
    const scale = Math.min(1, Math.sqrt(MOST_PIXELS / (videoWidth * videoHeight)));
    draw(this.video, this.full, Math.round(videoWidth * scale), Math.round(videoHeight * scale));
    return new Promise((done) => this.full.toBlob(done, "image/jpeg", JPEG_QUALITY));
  }

  /** The green of a thumbnail. */
  glance() {
    const aspect = this.video.videoHeight / this.video.videoWidth;
    const [middle, least] = this.small;
    const [middleWidth, width] = GLANCE_WIDTHS_PX;
    draw(this.video, middle, middleWidth, Math.round(middleWidth * aspect));
    const context = draw(middle, least, width, Math.round(width * aspect));
    return context.getImageData(0, 0, least.width, least.height).data.filter((_, index) => index % 4 === 1);
  }
}

/**
 * @param {CanvasImageSource} source
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
function draw(source, canvas, width, height) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
  context.imageSmoothingQuality = "high";
  context.drawImage(source, 0, 0, width, height);
  return context;
}

/**
 * By more than a change of exposure.
 * @param {Uint8ClampedArray} now
 * @param {Uint8ClampedArray} before
 */
function differs(now, before) {
  const total = (/** @type {Uint8ClampedArray} */ levels) => levels.reduce((sum, level) => sum + level, 1);
  const gain = total(now) / total(before);
  const changed = now.filter((level, index) => Math.abs(level - gain * before[index]) > NOTICEABLE_LEVELS);
  return changed.length >= LEAST_CHANGED_PIXELS;
}
