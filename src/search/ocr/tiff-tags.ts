// A TIFF file is a chain of directories of tags, one a frame. EXIF data has the same form.

const ORIENTATION_TAG = 0x0112;
const ENTRY_BYTES = 12;

function numbersOf(tiff: Buffer) {
  const isLittleEndian = tiff[0] === 0x49;
  return (at: number, bytes: number) => {
    if (at + bytes > tiff.length) return 0;
    return isLittleEndian ? tiff.readUIntLE(at, bytes) : tiff.readUIntBE(at, bytes);
  };
}

export const isTiff = (file: Buffer) => ["II*\0", "MM\0*"].includes(file.toString("latin1", 0, 4));

/** Where the file keeps the position of each frame. A damaged chain may loop, hence `most`. */
function frameLinks(tiff: Buffer, most: number): number[] {
  const numberAt = numbersOf(tiff);
  const links: number[] = [];
  for (let link = 4; links.length < most && numberAt(link, 4) > 0; ) {
    links.push(link);
    const directory = numberAt(link, 4);
    link = directory + 2 + ENTRY_BYTES * numberAt(directory, 2);
  }
  return links;
}

export const frameCount = (tiff: Buffer, most: number) => frameLinks(tiff, most).length;

/** Makes a frame the first, which is the only one that the decoder reads. False if there is no such frame. */
export function bringFrameFirst(tiff: Buffer, frame: number): boolean {
  const link = frameLinks(tiff, frame)[frame - 1];
  if (link === undefined) return false;
  tiff.copyWithin(4, link, link + 4);
  return true;
}

/** What comes before EXIF data in JPEG, PNG and WebP, and how many bytes before. */
const EXIF_MARKERS = [
  ["Exif\0\0", 6],
  ["eXIf", 4],
  ["EXIF", 8],
] as const;

/** From 1, for upright, to 8. */
export function exifOrientation(file: Buffer): number {
  const exif = EXIF_MARKERS.filter(([marker]) => file.includes(marker))
    .map(([marker, length]) => file.subarray(file.indexOf(marker) + length))
    .find(isTiff);
  if (!exif) return 1;
  const numberAt = numbersOf(exif);
  const directory = numberAt(4, 4);
  for (let entry = 0; entry < numberAt(directory, 2); entry++) {
    const at = directory + 2 + entry * ENTRY_BYTES;
    if (numberAt(at, 2) === ORIENTATION_TAG) return numberAt(at + 8, 2);
  }
  return 1;
}
