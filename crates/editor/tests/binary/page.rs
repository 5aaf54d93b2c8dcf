//! The web page, in Chromium.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::blocks::{ROOM, block, obj};
use crate::folder::Folder;

/// Runs the body of a function in the page once it is ready, and returns what that returns.
/// The viewer is `shown` there.
fn in_chromium(page: &Path, body: &str) -> Value {
    let script = format!(
        "<script>viewer.then((shown) => {{ {body} }}).catch(String).then((result) => \
         console.log('RESULT ' + JSON.stringify(result) + ' END'))</script>"
    );
    let tested = page.with_file_name("tested.html");
    std::fs::write(&tested, std::fs::read_to_string(page).unwrap() + &script).unwrap();
    let flags = "--headless --no-sandbox --use-angle=swiftshader --enable-unsafe-swiftshader --window-size=1000,700 \
                 --enable-logging=stderr --disable-background-networking --no-first-run --no-proxy-server \
                 --disable-component-update --remote-debugging-port=0";
    let mut browser = Command::new("timeout")
        .args(["120", "chromium", "--host-resolver-rules=MAP * ~NOTFOUND"])
        .args(flags.split_whitespace())
        .arg(format!("--user-data-dir={}", page.with_file_name("profile").display()))
        .arg(&tested)
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut log = BufReader::new(browser.stderr.take().unwrap()).lines().map(Result::unwrap);
    let result = log.find_map(|line| Some(line.split_once("RESULT ")?.1.split_once(" END")?.0.to_owned()));
    crate::signal("-TERM", browser.id());
    browser.wait().unwrap();
    serde_json::from_str(&result.expect("Chromium is installed, and the page opens")).unwrap()
}

#[test]
#[ignore = "needs Chromium; scripts/test runs it"]
fn a_click_in_the_page_selects_what_pluck_picks() {
    let far = ROOM.map(|block| block.moved([400_000.0, 5_000_000.0, 0.0]));
    let folder = Folder::with(&[("a.obj", &obj(&far, 0))]);
    folder.output("convert a.obj -o a.html");
    let clicks = "
        const { clientWidth: width, clientHeight: height } = shown.canvas;
        const middle = centreOf(shown.bounds);
        shown.setCamera({ eye: plus(middle, [2, -5, 6], 1), target: middle, up: [0, 0, 1], degrees: 45, height: 0 });
        const picks = [];
        for (let y = 37; y < height; y += 83) for (let x = 29; x < width; x += 71) {
          const event = { clientX: x + 0.5, clientY: y + 0.5, bubbles: true, button: 0 };
          for (const type of ['pointerdown', 'pointerup']) shown.canvas.dispatchEvent(new PointerEvent(type, event));
          picks.push({ at: `${x},${y}`, name: shown.scene.nodes[shown.selected]?.name ?? null });
        }
        return { size: `${width}x${height}`, picks };";
    let found = in_chromium(&folder.path("a.html"), clicks);
    let picks = found["picks"].as_array().unwrap_or_else(|| panic!("{found}"));
    let places: String = picks.iter().map(|pick| format!(" --at {}", pick["at"].as_str().unwrap())).collect();
    let camera = "--eye 400004.5,4999997,7.15 --target 400002.5,5000002,1.15 --up 0,0,1 --fov 45";
    let own = folder.json(&format!("pick a.obj --size {} {camera}{places}", found["size"].as_str().unwrap()));
    let names = |picks: &[Value]| {
        picks.iter().map(|pick| pick["name"].as_str().map(str::to_owned)).collect::<Vec<_>>()
    };
    assert_eq!(names(picks), names(own["hits"].as_array().unwrap()));
    assert!(names(picks).into_iter().collect::<std::collections::HashSet<_>>().len() >= 6);
}

#[test]
#[ignore = "needs Chromium; scripts/test runs it"]
fn names_stay_text_and_a_finding_goes_to_its_place() {
    let name = "</script><img src=x onerror=document.title=1>";
    let new = [&ROOM[..], &[block(name, [3.0, 2.0, 0.0], [0.5; 3])]].concat();
    let folder = Folder::with(&[("a.obj", &obj(&ROOM, 0)), ("b.obj", &obj(&new, 0))]);
    folder.output("diff a.obj b.obj -o a.html");
    let visit = "
        document.querySelector('#findings button.row').click();
        shown.painter.paint(shown.sight);
        const middle = shown.painter.pick(shown.sight, shown.canvas.clientWidth / 2, shown.canvas.clientHeight / 2);
        shown.select(middle);
        return [shown.scene.nodes[middle].name, document.querySelectorAll('img[src=x]').length,
          performance.getEntriesByType('resource').length];";
    assert_eq!(in_chromium(&folder.path("a.html"), visit), json!([name, 0, 0]));
}
