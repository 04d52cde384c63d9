/** Takes a URL's `hostname`. */
export const isLoopback = (name: string) => name === "localhost" || name === "[::1]" || /^127(\.\d+){3}$/.test(name);
