// Points, poses and angles. Headings are in degrees, anticlockwise from the x axis.

/** @import { Point, Pose } from "../play/types" */

/**
 * @param {Point} first
 * @param {Point} second
 */
export function distance(first, second) {
  return Math.hypot(second[0] - first[0], second[1] - first[1]);
}

/**
 * @param {Point} from
 * @param {Point} to
 */
export function bearingDeg(from, to) {
  return ((Math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI + 360) % 360;
}

/**
 * The shorter turn between two headings; positive is to the left.
 * @param {number} fromDeg
 * @param {number} toDeg
 */
export function turnDeg(fromDeg, toDeg) {
  return ((((toDeg - fromDeg) % 360) + 540) % 360) - 180;
}

/**
 * @param {Point} vector
 * @param {number} angleDeg
 * @returns {Point}
 */
export function rotate([x, y], angleDeg) {
  const angle = (angleDeg * Math.PI) / 180;
  return [x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle)];
}

/**
 * A point as a pose sees it: x ahead, y to the left.
 * @param {Pose} pose
 * @param {Point} point
 */
export function toLocal(pose, point) {
  return rotate([point[0] - pose.at[0], point[1] - pose.at[1]], -pose.heading);
}

/**
 * @param {Pose} pose
 * @param {Point} local
 * @returns {Point}
 */
export function toWorld(pose, local) {
  const [x, y] = rotate(local, pose.heading);
  return [pose.at[0] + x, pose.at[1] + y];
}

/**
 * The point a share of the way from one to another.
 * @param {Point} from
 * @param {Point} to
 * @param {number} [share]
 * @returns {Point}
 */
export function between(from, to, share = 0.5) {
  return [from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1])];
}

/**
 * @param {DOMMatrix} matrix
 * @param {Point} point
 * @returns {Point}
 */
export function through(matrix, [x, y]) {
  return [matrix.a * x + matrix.c * y + matrix.e, matrix.b * x + matrix.d * y + matrix.f];
}

/**
 * @param {number} value
 * @param {number} lowest
 * @param {number} highest
 */
export function clamp(value, lowest, highest) {
  return Math.min(Math.max(value, lowest), highest);
}

/**
 * The least x and y of some points, then the greatest.
 * @param {Point[]} points
 */
export function boundsOf(points) {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}
