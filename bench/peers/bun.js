// Publish and subscribe on Bun, with its own topics, which batch writes by themselves.

const server = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  fetch: (request, server) => (server.upgrade(request) ? undefined : new Response()),
  websocket: {
    perMessageDeflate: false,
    /** @param {import("bun").ServerWebSocket} socket @param {string} text */
    message(socket, text) {
      if (socket.isSubscribed("game")) {
        server.publish("game", text);
      } else {
        socket.subscribe("game");
        socket.send("{}");
      }
    },
  },
});
console.log(`listening on http://127.0.0.1:${server.port}`);
