// A connection that goes and comes back.

/** Gives a function that cuts a tab, or all tabs of a context, off from the API, but not from the page's files, which a browser keeps. */
export async function cutOff(tabs) {
  const link = { isCut: false, sockets: [] };
  await tabs.route(/\/(api\/|healthz)/, (route) => (link.isCut ? route.abort() : route.fallback()));
  await tabs.routeWebSocket(/live$/, (socket) => {
    if (link.isCut) return socket.close();
    socket.connectToServer();
    link.sockets.push(socket);
  });
  return async (isCut) => {
    link.isCut = isCut;
    for (const socket of isCut ? link.sockets.splice(0) : []) await socket.close();
  };
}
