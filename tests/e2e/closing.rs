//! A websocket closes with the code that RFC 6455 gives its cause.

use futures_util::StreamExt;
use tokio::{io::AsyncWriteExt, time::timeout};
use tokio_tungstenite::tungstenite::Message;

use crate::support::*;

async fn close_code(mut socket: Socket) -> u16 {
    loop {
        let message = timeout(PATIENCE, socket.0.next()).await.unwrap().unwrap().unwrap();
        if let Message::Close(frame) = message {
            return frame.unwrap().code.into();
        }
    }
}

#[tokio::test]
async fn each_cause_has_its_close_code_before_and_after_the_join() {
    let home = Home::new();
    let server = home.serve().await;
    let id = server.create(json!({})).await;
    // Each is a frame's header, a mask of zeroes unless it has none, and its payload.
    let frames: [(&str, &[u8], u16); 6] = [
        ("no mask", &[0x81, 0], 1002),
        ("a reserved opcode", &[0x83, 0x80, 0, 0, 0, 0], 1002),
        ("a close code that nobody may send", &[0x88, 0x82, 0, 0, 0, 0, 0x03, 0xed], 1002),
        ("text that is not UTF-8", &[0x81, 0x81, 0, 0, 0, 0, 0xff], 1007),
        ("5,000 bytes to come", &[0x81, 0xfe, 0x13, 0x88, 0, 0, 0, 0], 1009),
        ("a normal close", &[0x88, 0x82, 0, 0, 0, 0, 0x03, 0xe8], 1000),
    ];
    for (cause, frame, code) in frames {
        for mut socket in [server.socket(&id).await, server.watch(&id).await] {
            socket.0.get_mut().write_all(frame).await.unwrap();
            assert_eq!(close_code(socket).await, code, "{cause}");
        }
    }
    let watcher = server.watch(&id).await;
    server.signal("TERM");
    assert_eq!(close_code(watcher).await, 1001);
}
