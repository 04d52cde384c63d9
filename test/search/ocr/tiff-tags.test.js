import { expect, test } from "vitest";
import { bringFrameFirst, exifOrientation, frameCount } from "../../../dist/search/ocr/tiff-tags.js";

const bytes = (hex) => Buffer.from(hex.replaceAll(" ", ""), "hex");

test("the orientation is found in either byte order, and is upright in data that is cut short", () => {
  const jpegWith = (tiff) => Buffer.concat([bytes("ffd8 ffe1 0000"), Buffer.from("Exif\0\0"), bytes(tiff)]);
  expect(exifOrientation(jpegWith("4d4d002a 00000008 0001 0112 0003 00000001 0006 0000"))).toBe(6);
  expect(exifOrientation(jpegWith("49492a00 08000000 0100 1201 0300 01000000 0500 0000"))).toBe(5);
  expect(exifOrientation(jpegWith("49492a00 ffff"))).toBe(1);
});

test("a TIFF's header is pointed at the frame asked for, if it has one", () => {
  const twoFrames = () => bytes("49492a00 08000000 0000 0e000000 0000 00000000");
  const tiff = twoFrames();
  expect([frameCount(tiff, 9), frameCount(bytes("49492a00 08000000 0000 08000000"), 9)]).toEqual([2, 9]);
  expect(bringFrameFirst(tiff, 2)).toBe(true);
  expect(tiff.readUInt32LE(4)).toBe(14);
  expect(bringFrameFirst(twoFrames(), 3)).toBe(false);
});
