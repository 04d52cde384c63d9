import { randomBytes } from "node:crypto";
import { statfsSync } from "node:fs";
import { expect, test } from "vitest";
import { bearer } from "../support/clients.js";
import { callOn, newToken, placeOn } from "../support/faults.js";
import { atEnd } from "../support/places.js";
import { execute, serve } from "../support/program.js";

const MEGABYTE = 1024 * 1024;

// Only root can mount a disk.
test.runIf(process.getuid() === 0)(
  "on a disk that is really small, a file that does not fit leaves its room free",
  async () => {
    const place = await placeOn("SQLite");
    await execute("mount", ["-t", "tmpfs", "-o", "size=40m", "tmpfs", place.home]);
    atEnd(() => execute("umount", ["--lazy", place.home]));
    const [token, server] = [await newToken(place), await serve(place)];
    const { id } = await callOn(server, token, "create_piece", { name: "Pump" });
    const freeMegabytes = () => (statfsSync(place.home).bavail * statfsSync(place.home).bsize) / MEGABYTE;

    async function upload(megabytes) {
      const body = new FormData();
      body.append("entityId", id);
      body.append("file", new Blob([randomBytes(megabytes * MEGABYTE)]), "scan.bin");
      return (await fetch(`${server.url}/api/documents`, { method: "POST", headers: bearer(token), body })).status;
    }

    // The first is larger than the disk. The second fits in the log, and then not in the database beside it.
    for (const megabytes of [60, 25]) {
      expect(await upload(megabytes)).toBe(503);
      expect(freeMegabytes()).toBeGreaterThan(35);
      expect((await callOn(server, token, "update_piece", { pieceId: id, prix: megabytes })).status).toBe(200);
    }
    const statuses = [];
    for (let count = 0; count < 6; count++) statuses.push(await upload(8));
    expect(statuses).toEqual([201, 201, 201, 503, 503, 503]);
    expect((await callOn(server, token, "list_documents")).total).toBe(3);
    expect(await server.stop()).toBe(0);
  },
);
