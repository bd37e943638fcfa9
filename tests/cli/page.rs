//! The HTML page, used in a browser as a reader would use it.

use serde_json::json;

use crate::browser::{Browser, Key};
use crate::formats::with_hostile_skill;
use crate::sandbox::{Sandbox, skill};

const SUBJECTS: &str = "#findings td.subject";
const FOCUSED: &str = "document.activeElement.dataset.path ?? document.activeElement.textContent";

/// Forty crops with three missing files each, ten of which also name a home folder, and two skills called `weed`.
fn farm() -> Sandbox {
    let sandbox = Sandbox::new();
    for number in 10..50 {
        let (name, home) =
            (format!("crop-{number}"), if number < 20 { "Open /Users/mbrandt/bed." } else { "" });
        let body = format!("Read [a](soil.md).\n\nRead [b](seed.md).\n\nRead [c](water.md).\n\n{home}");
        sandbox.write(&format!("project/north/{name}/SKILL.md"), skill(&name, "", &body));
    }
    for field in ["east", "west"] {
        sandbox.write(
            &format!("project/{field}/weed/SKILL.md"),
            skill("weed", "", &format!("Hoe the {field}.")),
        );
    }
    sandbox
}

#[test]
fn filters_combine_and_survive_back() {
    let sandbox = farm();
    let Some(mut page) = Browser::open(&sandbox, 1280) else { return };
    let option =
        |start: &str| format!("[...$('#rule').options].find((each) => each.text.startsWith('{start}')).text");
    assert_eq!(page.texts("header p"), ["42 skills in project · 2026-12-25"]);
    assert_eq!(page.texts("#findings label"), ["120 High", "10 Medium", "0 Low"]);
    assert_eq!(page.texts(SUBJECTS).len(), 100);
    page.call("Emulation.setEmulatedMedia", json!({"media": "print"}));
    assert_eq!(page.texts(SUBJECTS).len(), 130);
    page.call("Emulation.setEmulatedMedia", json!({"media": ""}));

    page.fill("#filter", "SOIL.md");
    assert_eq!(page.evaluate(&option("file-missing")), "file-missing (40)");
    page.fill("#filter", "crop-1");
    page.pick("#subject", "crop-12");
    page.click("#findings input[value=high]");
    page.click("nav a[href='#findings']");
    let check = |page: &mut Browser| {
        assert_eq!(page.texts(SUBJECTS), ["crop-12"]);
        assert_eq!(page.texts("#findings label"), ["3 High", "1 Medium", "0 Low"]);
        assert_eq!(page.evaluate(&option("file-missing")), "file-missing (0)");
        let controls =
            "[$('#filter').value, $('#subject').selectedOptions[0].text, $('[value=high]').checked]";
        assert_eq!(page.evaluate(controls), json!(["crop-1", "crop-12 (1)", false]));
    };
    check(&mut page);
    sandbox.write("elsewhere.html", "Elsewhere.");
    page.visit(&sandbox, "elsewhere.html");
    page.back();
    check(&mut page);

    page.pick("#rule", "file-missing");
    assert_eq!(page.texts("#shown"), ["No finding matches."]);
    page.click("#clear");
    assert_eq!(page.texts("#shown"), ["Showing 100 of 130."]);
}

#[test]
fn a_search_and_the_keyboard_lead_to_the_right_skill() {
    let sandbox = farm();
    let Some(mut page) = Browser::open(&sandbox, 1280) else { return };
    page.fill("#find-skill", "thistle");
    assert_eq!(page.texts("#search span"), ["No skill matches."]);

    page.fill("#find-skill", "weed");
    assert_eq!(page.texts("#search span"), ["2 skills match."]);
    assert_eq!(page.texts("#search small"), ["east/weed/SKILL.md", "west/weed/SKILL.md"]);
    assert!(page.texts("#detail h3").is_empty());
    [Key::Tab, Key::Tab, Key::Enter].into_iter().for_each(|key| page.press(key));
    assert_eq!(page.evaluate(FOCUSED), "west/weed/SKILL.md");

    page.fill("#find-skill", "crop-17");
    page.press(Key::Tab);
    assert_eq!(page.evaluate(FOCUSED), "north/crop-17/SKILL.md");
    assert!(page.texts("#detail .finding")[0].contains("north/crop-17/SKILL.md:6"));
    assert_eq!(page.evaluate("document.activeElement.ariaLabel"), "crop-17; worst finding: High");
    assert_eq!(
        page.evaluate(
            "$('#detail').style.height = '99px'; $('#detail').scrollTop = 50; $('#detail').scrollTop"
        ),
        50
    );
    [Key::ArrowRight, Key::Enter].into_iter().for_each(|key| page.press(key));
    assert_eq!(page.texts("#detail h3"), ["crop-18"]);
    assert_eq!(page.evaluate("$('#detail').scrollTop"), 0);
    page.click("#detail > button");
    assert_eq!(page.texts(SUBJECTS), ["crop-18"; 4]);
    page.evaluate("$('.node.chosen').focus()");
    page.press(Key::Escape);
    assert!(page.texts("#detail h3").is_empty());
}

#[test]
fn a_narrow_window_shows_each_fix_and_the_skill_that_was_found() {
    let sandbox = farm();
    let Some(mut page) = Browser::open(&sandbox, 390) else { return };
    let fixes =
        "$$('#findings td:last-child').filter((fix) => fix.getBoundingClientRect().right <= 390).length";
    assert_eq!(page.evaluate(fixes), 100);
    assert_eq!(page.evaluate("document.documentElement.scrollWidth <= innerWidth"), true);
    page.fill("#find-skill", "crop-49");
    let is_seen = "const [node, frame] = ['.node.chosen', '#canvas'].map((s) => $(s).getBoundingClientRect());
        node.left >= frame.left && node.right <= frame.right + 1 && node.top >= frame.top && node.bottom <= frame.bottom";
    assert_eq!(page.evaluate(is_seen), true);
}

#[test]
fn a_skills_text_stays_text_in_either_theme() {
    let sandbox = with_hostile_skill();
    let Some(mut page) = Browser::open(&sandbox, 1280) else { return };
    page.click(".node");
    assert!(page.texts("#detail p")[0].starts_with("<script>"));
    page.fill("#find-skill", "s");
    page.click("#search li:last-child button");
    assert!(page.texts("#detail .jump")[0].starts_with("<script>"));
    let seen = page.evaluate("[document.title, document.scripts.length, document.images.length]");
    assert_eq!(seen, json!(["skills-audit audit, 2026-12-25", 1, 0]));
    let background = "getComputedStyle(document.body).backgroundColor";
    let light = page.evaluate(background);
    page.click("#theme");
    assert_ne!(page.evaluate(background), light);
}
