// Lengths in forms. The game keeps them in its own unit, and a form shows each as a player would have typed it.

import { board, prefer, store } from "./store.js";

/** @type {Record<string, number>} */
const MM_PER_UNIT = { mm: 1, cm: 10, m: 1000, in: 25.4, ft: 304.8, studs: 8 };
const MOST_REMEMBERED = 30;
const ROUNDING_NOISE = 1e-5;

/** @param {number} length In the game's unit. */
export function asTyped(length) {
  const { symbol, mm: unitMm } = board().unit;
  const mm = length * unitMm;
  const typed = store.preferences.typedLengths.find((text) => Math.abs(inMm(text) - mm) < ROUNDING_NOISE);
  const own = symbol in MM_PER_UNIT ? symbol : "cm";
  /** @type {[string, number][]} Each unit, and the decimals that a player would type in it. */
  const likely = [
    [own, 2],
    ["studs", 0],
    ["cm", 1],
  ];
  /** @type {(unit: string, decimals: number) => string} */
  const spelt = (unit, decimals) => `${Number((mm / MM_PER_UNIT[unit]).toFixed(decimals))} ${unit}`;
  const exact = likely.map((way) => spelt(...way)).find((text) => Math.abs(inMm(text) - mm) < ROUNDING_NOISE);
  return typed ?? exact ?? spelt(own, 2);
}

/**
 * 24 cm is also 30 studs, so this device remembers which was typed.
 * @param {string} text
 */
export function rememberTyped(text) {
  const mm = inMm(text);
  if (!(mm > 0)) return;
  const others = store.preferences.typedLengths.filter((other) => inMm(other) !== mm);
  prefer({ typedLengths: [text.trim(), ...others].slice(0, MOST_REMEMBERED) });
}

/**
 * NaN for anything but one number and a common unit. Only the server reads all the rest.
 * @param {string} text
 */
function inMm(text) {
  const [, number = "", unit = ""] = /^\s*(-?[\d.,]+)\s*([a-z]+)\s*$/i.exec(text) ?? [];
  return Number(number.replace(",", ".")) * MM_PER_UNIT[unit.toLowerCase()];
}
