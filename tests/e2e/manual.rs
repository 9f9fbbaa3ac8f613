//! The manual's shell examples, run as they are written.

use crate::support::*;

#[tokio::test]
async fn every_shell_example_runs() {
    let (home, elsewhere) = (Home::new(), Home::new());
    let server = elsewhere.serve().await;
    let path =
        format!("{}:{}", program().parent().unwrap().display(), std::env::var("PATH").unwrap());
    for page in [
        "clips",
        "coach",
        "leaderboards",
        "library",
        "replays",
        "protocol",
        "races",
        "reliability",
        "screenshots",
    ] {
        let text = std::fs::read_to_string(repository().join(format!("docs/{page}.md"))).unwrap();
        let examples: Vec<_> =
            text.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
        assert!(!examples.is_empty(), "{page}");
        for example in examples {
            let script = example.replace(":2048", &format!(":{}", server.port()));
            let ran = finish(
                home.command("bash").env("PATH", &path).args(["-eo", "pipefail", "-c", &script]),
            )
            .await;
            assert_eq!(ran.code, 0, "{example}: {ran:?}");
        }
    }
}
