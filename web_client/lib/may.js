// The server says what this person may do. The page only asks.

/** @typedef {NonNullable<View["may"] | ClubView["may"]>[number]} Permission */

/** @param {{may?: Permission[]} | undefined} view @param {Permission} what */
export const may = (view, what) => !!view?.may?.includes(what);

/** Only a solo game waits for its player. @param {View | undefined} view */
export const isSolo = (view) => may(view, "set_pace");

/** The day's deal and the ladder's steps are one round each, set up by the server. @param {View | undefined} view */
export const isSetRound = (view) => !!(view?.daily || view?.challenge);
