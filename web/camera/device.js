// The phone's own camera, and keeping the phone awake for it.

/** More than most phones give, so that each gives its most. Asked for nothing, they give 640 x 480. */
const WANTED = { facingMode: { ideal: "environment" }, width: { ideal: 4096 }, height: { ideal: 3072 } };

const CURES = {
  NotAllowedError: "Allow this page to use the camera, in the browser's settings beside the address.",
  NotFoundError: "This device has no camera.",
  NotReadableError: "Another app is using the camera. Close it.",
};

export class Device {
  /** @param {HTMLVideoElement} video */
  constructor(video) {
    this.video = video;
    /** @type {MediaStreamTrack | null} */
    this.track = null;
    /** @type {WakeLockSentinel | null} */
    this.wakeLock = null;
    this.isFocusLocked = false;
  }

  /** Locking the phone, or a call, ends the track or mutes it. */
  get isLive() {
    return this.track?.readyState === "live" && !this.track.muted;
  }

  get hasPicture() {
    return this.isLive && this.video.readyState >= this.video.HAVE_CURRENT_DATA && !this.video.paused;
  }

  get keepsAwake() {
    return !!this.wakeLock && !this.wakeLock.released;
  }

  get canLockFocus() {
    const abilities = /** @type {{focusMode?: string[]}} */ (this.track?.getCapabilities?.() ?? {});
    return !!abilities.focusMode?.includes("manual");
  }

  /** Throws an error whose message is the cure. */
  async open() {
    this.close();
    if (!navigator.mediaDevices)
      throw new Error("This browser cannot lend its camera. Use Chrome or Safari.");
    try {
      const stream = await navigator.mediaDevices.getUserMedia({ video: WANTED });
      [this.track] = stream.getVideoTracks();
      this.video.srcObject = stream;
    } catch (error) {
      const name = error instanceof Error ? error.name : "";
      throw new Error(Reflect.get(CURES, name) ?? `The camera did not start (${name}).`);
    }
  }

  /** Browsers pause the video and drop the wake lock whenever the page is hidden. */
  async keepGoing() {
    if (this.video.paused) this.video.play().catch(() => {});
    if (!this.keepsAwake)
      this.wakeLock = (await navigator.wakeLock?.request("screen").catch(() => null)) ?? null;
  }

  async toggleFocusLock() {
    const focus = /** @type {MediaTrackConstraintSet} */ ({
      focusMode: this.isFocusLocked ? "continuous" : "manual",
    });
    await this.track?.applyConstraints({ advanced: [focus] });
    this.isFocusLocked = !this.isFocusLocked;
  }

  close() {
    this.track?.stop();
    this.wakeLock?.release();
    this.track = null;
    this.isFocusLocked = false;
  }
}
