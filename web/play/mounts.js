// Between a tag and its model: each one's pose from the other's.

import { toLocal, toWorld, turnDeg } from "../map/geometry.js";
import { backToWatching, game, setMode, store, unitById } from "./store.js";

/** @import { Pose, TagMount } from "./types" */

/**
 * Where the model lies, given where its tag is seen. Null while the tag is not.
 * @param {TagMount} mount
 * @returns {Pose | null}
 */
export function modelPose(mount) {
  const tag = store.table.tags.find(({ id }) => id === mount.id);
  if (!tag) return null;
  const heading = tag.heading - mount.rotation_deg;
  const { mm_per_unit } = game();
  return {
    at: toWorld({ at: tag.at, heading }, [-mount.ahead_mm / mm_per_unit, -mount.left_mm / mm_per_unit]),
    heading,
  };
}

/**
 * The mount that puts the model at a pose.
 * @param {TagMount} mount
 * @param {Pose} model
 * @returns {TagMount}
 */
export function mountFor(mount, model) {
  const tag = store.table.tags.find(({ id }) => id === mount.id);
  if (!tag) return mount;
  const [ahead_mm, left_mm] = toLocal(model, tag.at).map((length) => Math.round(length * game().mm_per_unit));
  return { ...mount, ahead_mm, left_mm, rotation_deg: Math.round(turnDeg(model.heading, tag.heading)) };
}

/**
 * Have the player fit each unit's outline to its model, one after another.
 * @param {string[]} unitIds
 */
export function fitOutlines([id, ...queue]) {
  const mount = unitById(id)?.tags.find(modelPose);
  if (mount) setMode({ is: "mounting", unit: id, mount, queue });
  else if (queue.length) fitOutlines(queue);
  else backToWatching();
}
