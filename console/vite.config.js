import { defineConfig } from "vite";

export default defineConfig({
  // Relative, so that a host can mount the console under any path.
  base: "./",
  logLevel: "warn",
  build: {
    outDir: "../dist/console",
    emptyOutDir: true,
    // The content security policy takes no data: address.
    assetsInlineLimit: 0,
    // A test holds the limit that counts, which is on the compressed size.
    chunkSizeWarningLimit: 800,
    license: { fileName: "LICENSES.md" },
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
  server: { proxy: { "/api": "http://127.0.0.1:8081" } },
});
