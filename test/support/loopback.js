import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { atEnd } from "./places.js";

/** A server on a free port, closed when the tests end. Gives its address. */
export async function listening(handle) {
  const server = createServer(handle).listen(0, "127.0.0.1");
  await once(server, "listening");
  atEnd(() => server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${server.address().port}` };
}

/** A proxy that sends every plain request to `target`, whatever host it names, and refuses tunnels. */
export async function proxyTo(target) {
  const asked = [];
  const { server, url } = await listening((request, response) => {
    asked.push(request.url);
    const { method, headers } = request;
    const onward = forward(new URL(new URL(request.url).pathname, target), { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    request.pipe(onward);
  });
  server.on("connect", (request, socket) => {
    asked.push(`CONNECT ${request.url}`);
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  return { url, asked };
}
