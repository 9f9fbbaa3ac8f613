// Publish and subscribe on ws. A burst is corked, so each watcher gets it in one write.

import { WebSocketServer } from "ws";

const server = new WebSocketServer({
  host: "127.0.0.1",
  port: 0,
  perMessageDeflate: false,
  skipUTF8Validation: true,
});
/** @type {Map<import("ws").WebSocket, import("node:net").Socket>} */
const members = new Map();
let corked = false;

/** @param {Buffer} text */
function publish(text) {
  if (!corked) {
    corked = true;
    for (const stream of members.values()) stream.cork();
    process.nextTick(() => {
      corked = false;
      for (const stream of members.values()) stream.uncork();
    });
  }
  for (const member of members.keys()) member.send(text, { binary: false });
}

server.on("connection", (socket, request) => {
  socket.on("close", () => members.delete(socket));
  socket.once("message", () => {
    members.set(socket, request.socket);
    socket.on("message", publish).send("{}");
  });
});
server.on("listening", () => console.log(`listening on http://127.0.0.1:${server.address().port}`));
