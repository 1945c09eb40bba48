// Enrolling a tag that was put down: whose it is, how high it sits, and where the model lies around it.

import { h } from "../../lib/dom.js";
import { get, withQuery } from "../../lib/http.js";
import { act } from "../acting.js";
import { attempt } from "../dialog.js";
import { openForces } from "../dialogs/forces.js";
import { giveTag } from "../dialogs/tags.js";
import { form } from "../forms.js";
import { fitOutlines, modelPose } from "../mounts.js";
import { counted, named } from "../parts.js";
import { photoAdvice, photoButton } from "../photo.js";
import { backToWatching, game, isInMyCare, store, update } from "../store.js";
import { unitChips } from "./chips.js";

/** @import { Content } from "./layout.js" */
/** @import { Input, ModeOf, TagMount, Unit, Values } from "../types" */

const PLATE_MM = 3.2;
const PLATES_PER_BRICK = 3;
const BLACK_MM_PER_STUD = 6;

/** @type {Input[]} */
const MOUNT_INPUTS = [
  { name: "bricks", label: "Height: bricks", widget: "number", whole: true, lowest: 0, highest: 200 },
  { name: "plates", label: "and plates", widget: "number", whole: true, lowest: -1, highest: 3 },
  { name: "studs", label: "Tag size (studs)", widget: "number", whole: true, lowest: 2, highest: 40 },
];

/**
 * @param {ModeOf<"enrolling">} mode
 * @returns {Content}
 */
export function enrolSheet({ tag }) {
  const own = game().units.filter((unit) => isInMyCare(unit) && unit.on_map);
  const [bare, tagged] = [own.filter((unit) => !unit.tags.length), own.filter((unit) => unit.tags.length)];
  /** @param {Unit} unit */
  const give = (unit) => attempt(() => giveTag(unit, tag));
  const body = [
    !own.length && h("p", { class: "muted" }, "You have no units yet. Add one, then give it this tag."),
    unitChips(bare, give),
    tagged.length > 0 && [h("small", {}, "These have a tag already:"), unitChips(tagged, give)],
  ];
  const others = [!bare.length && { label: "Add a unit", run: openForces }];
  return { title: `Whose is tag ${tag}?`, leave: backToWatching, body, others };
}

/**
 * @param {Unit} unit
 * @param {ModeOf<"mounting">} mode
 * @returns {Content}
 */
export function mountSheet(unit, mode) {
  const { mount } = mode;
  const allPlates = Math.round(mount.height_mm / PLATE_MM);
  const values = {
    bricks: Math.floor(allPlates / PLATES_PER_BRICK),
    plates: allPlates % PLATES_PER_BRICK,
    studs: Math.round(mount.size_mm / BLACK_MM_PER_STUD),
  };
  /** @param {Partial<TagMount>} changes */
  const adjust = (changes) => update({ mode: { ...mode, mount: { ...mount, ...changes } } });
  /** @param {Values} changes */
  const onChange = (changes) => {
    const { bricks, plates, studs } = { ...values, ...changes };
    if (![bricks, plates, studs].every(Number.isInteger)) return;
    const height_mm = Number((Math.max(0, bricks * PLATES_PER_BRICK + plates) * PLATE_MM).toFixed(1));
    adjust("studs" in changes ? { size_mm: studs * BLACK_MM_PER_STUD } : { height_mm });
  };
  const suggest = async () => {
    const { height_mm } = await get(
      withQuery(`/ui/tags/${mount.id}`, { size_mm: Math.round(mount.size_mm) }),
    );
    adjust({ height_mm });
  };
  const tags = unit.tags.map((tag) => (tag.id === mount.id ? mount : tag));
  const { size, queue = [] } = mode;
  const actions = [
    ...(JSON.stringify(tags) === JSON.stringify(unit.tags)
      ? []
      : [{ type: "set-tags", unit: unit.id, tags }]),
    ...(size ? [{ type: "size-model", unit: unit.id, length: size[0], width: size[1] }] : []),
  ];
  const onDone = () => store.mode === mode && fitOutlines(queue);
  const save = () =>
    actions.length ? act(actions.length > 1 ? { type: "batch", actions } : actions[0], { onDone }) : onDone();
  const isInSight = modelPose(mount) !== null;
  return {
    title: [`Tag ${mount.id} on `, named(unit.name)],
    leave: backToWatching,
    body: [
      isInSight &&
        h(
          "p",
          { class: "hint" },
          "Drag the outline onto the model, its knob to the bow, and its corner to size.",
        ),
      h(
        "p",
        {},
        `${counted(values.bricks, "brick")} and ${counted(values.plates, "plate")} up, ${values.studs} studs wide.`,
      ),
      photoAdvice(),
      !store.room?.is_demo && photoButton("Measure by photo", takeMeasuredHeight),
    ],
    why: form(MOUNT_INPUTS, values, onChange),
    whyLabel: "Type the height",
    main: { label: queue.length ? "Save, and fit the next" : "Save the tag", run: save },
    others: [isInSight && { label: "Height from the picture", isRare: true, run: () => attempt(suggest) }],
  };
}

/** The photo has corrected the game, and saving the tag as it is on the sheet would undo that. */
async function takeMeasuredHeight() {
  if (store.mode.is !== "mounting") return;
  const { id, height_mm, size_mm } = await get(`/ui/tags/${store.mode.mount.id}`);
  const { mode } = store;
  if (mode.is === "mounting" && mode.mount.id === id) {
    update({ mode: { ...mode, mount: { ...mode.mount, height_mm, size_mm } } });
  }
}
