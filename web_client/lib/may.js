// The server says what this person may do, and what their table offers. The page only asks.

/** @typedef {NonNullable<View["may"] | ClubView["may"]>[number]} Permission */

/** @param {{may?: Permission[]} | undefined} view @param {Permission} what */
export const may = (view, what) => !!view?.may?.includes(what);

/** @param {View | undefined} view @param {NonNullable<View["offers"]>[number]} what */
export const offered = (view, what) => !!view?.offers?.includes(what);
