//! The proxy configuration of docs/hosting.md, run as it is written there.

use crate::support::*;

#[tokio::test]
async fn the_documented_proxy_carries_a_bot_over_wss_and_lets_the_page_be_cached() {
    let (home, database, port) = (Home::new(), Database::new(), free_port());
    let public = format!("https://localhost:{port}");
    let args = ["--postgres", &database.url(), "--public-url", &public];
    let (a, b) = (home.serve_on(0, &args).await, home.serve_on(0, &args).await);
    succeed(
        std::process::Command::new("sh").args(["-c", MAKE_CERTIFICATES]).current_dir(home.path("")),
    );

    let manual = std::fs::read_to_string(repository().join("docs/hosting.md")).unwrap();
    let documented = manual.split("```nginx\n").nth(1).unwrap().split("```").next().unwrap();
    // The third server is down, which the proxy must get around.
    let site = documented
        .replace(":2051", &format!(":{}", a.port()))
        .replace(":2052", &format!(":{}", b.port()))
        .replace(":2053", &format!(":{}", free_port()))
        .replace("listen 443", &format!("listen 127.0.0.1:{port}"))
        .replace("/etc/tilefold/", "");
    let folders: String = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|name| format!("{name}_temp_path .;"))
        .concat();
    home.write("nginx.conf", format!("daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {folders} {site} }}"));
    let mut nginx = home.command("/usr/sbin/nginx");
    let _nginx = nginx
        .arg("-p")
        .arg(home.path(""))
        .args(["-c", "nginx.conf", "-e", "errors"])
        .spawn()
        .unwrap();
    until("nginx listens", async || {
        tokio::net::TcpStream::connect(("127.0.0.1", port)).await.is_ok()
    })
    .await;

    let bot = ["bot", "--size", "2x3", "--server", &public];
    assert_has(finish(home.command(program()).args(bot)).await.err, "certificate");
    let ran =
        finish(home.command(program()).env("SSL_CERT_FILE", home.path("ca.pem")).args(bot)).await;
    assert_eq!(ran.code, 0, "{ran:?}");
    let link = ran.out.lines().next().unwrap();
    assert_eq!(b.game(&link[link.len() - 20..]).await["over"], true);
    assert_eq!(a.get("/api/me", ME).await["link_base"], format!("{public}/"));

    let authority = reqwest::Certificate::from_pem(&home.read("ca.pem")).unwrap();
    let browser = reqwest::Client::builder().no_proxy().add_root_certificate(authority);
    let browser = browser.build().unwrap();
    let page = || browser.get(&public).header("accept-encoding", "gzip");
    let first = page().send().await.unwrap();
    assert_eq!(first.headers()["content-encoding"], "gzip");
    // Once for each server that is up.
    for _ in 0..2 {
        let again = page().header("if-none-match", &first.headers()["etag"]).send().await.unwrap();
        assert_eq!(again.status(), 304);
    }
    let kept = browser.put(format!("{public}/api/key")).bearer_auth(ME).send().await.unwrap();
    assert_has(kept.headers()["set-cookie"].to_str().unwrap(), "; Secure");
}
