#![no_main]

use tilefold_protocol::ClientMessage;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(message) = ClientMessage::parse(text) {
        assert_eq!(ClientMessage::parse(&serde_json::to_string(&message).unwrap()), Ok(message));
    }
});
