import { expect, test } from "vitest";
import { readTwice } from "../../../dist/search/ocr/second-opinion.js";
import { judged } from "../../../dist/search/ocr/verdicts.js";

/** What is written for one word that follows a plain one, given each model's reading and the points in its ink. */
function written(fra, eng, points = []) {
  const read = (_, language) => {
    const [text, confidence] = { fra, eng }[language];
    return [
      { text: "Pression", confidence: 96, left: 0, right: 80 },
      { text, confidence, left: 100, right: 140 },
    ];
  };
  const inInk = points.map((text) => ({ x: 120, text }));
  return judged(readTwice(undefined, read), inInk)[1].text;
}

test.for([
  ["both models agree", ["4,5", 95], ["4,5", 92], [","], "4,5"],
  ["they read different figures", ["4,5", 92], ["4,6", 88], [","], "4,5[?]"],
  ["both missed a comma", ["45", 95], ["45", 95], [","], "45[?]"],
  ["one missed a comma", ["45", 90], ["4,5", 75], [","], "4,5"],
  ["one saw a point that the ink lacks", ["45", 90], ["4.5", 85], [], "45[?]"],
  ["the ink has a comma", ["1,500", 70], ["1.500", 90], [","], "1,500"],
  ["the ink has a full stop", ["1,500", 90], ["1.500", 70], ["."], "1.500"],
  ["one missed a minus sign", ["20", 93], ["-20", 90], [], "20[?]"],
  ["one read a code's digit as a letter", ["KMI", 92], ["KM1", 85], [], "KMI[?]"],
  ["only French has the accent", ["contrôler", 70], ["controler", 90], [], "contrôler"],
  ["neither could read it", ["x7;", 12], ["%e", 20], [], "[?]"],
])("when %s", ([, fra, eng, points, expected]) => {
  expect(written(fra, eng, points)).toBe(expected);
});
