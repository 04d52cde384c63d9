// What people type in a search. Each is made from a part of the plant, so that words come as often as they do in it.

const mistyped = (word) => word.slice(0, 2) + word[3] + word[2] + word.slice(4);

const wordsOf =
  (...names) =>
  (plant) => {
    const part = plant.partWith(...names);
    return names.map((name) => part[name]).join(" ");
  };

export const QUERIES = {
  "a common word": wordsOf("noun"),
  "a rare word": wordsOf("range"),
  "two words": wordsOf("noun", "trait"),
  "a word and a size": wordsOf("noun", "size"),
  "a reference": wordsOf("reference"),
  "a part of a reference": (plant) => plant.piece().slice(1, -1),
  "a word and a supplier": wordsOf("noun", "supplier"),
  "a typo": (plant) => mistyped(wordsOf("range")(plant)),
};

export const anyQuery = (plant) => plant.anyOf(Object.values(QUERIES))(plant);
