//! Light, view modes, pictures, and a GPU that fails.

use egui::{Key, PointerButton, vec2};
use pluck_render::{ACCENT, BACKGROUND};

use super::driver::{ALT, Driver, NONE, SHIFT};

#[test]
fn a_saved_picture_has_the_size_asked_for_and_no_furniture_unless_that_is_asked_for() {
    let mut driver = Driver::row();
    driver.click_on(NONE, "Left");
    let mut save = |name: &str, choices: &[&str]| {
        driver.press(NONE, Key::F12);
        driver.set("Width", "300");
        driver.menu(choices);
        driver.tap("Save…");
        driver.enter_path(name);
        image::open(driver.path(name)).unwrap().into_rgba8()
    };
    let has_accent = |picture: &image::RgbaImage| {
        picture.pixels().any(|pixel| pixel[0] > 230 && pixel[2] < ACCENT[2] + 60)
    };
    let plain = save("plain.png", &["Transparent"]);
    assert!(
        plain.width() == 300
            && !has_accent(&plain)
            && (0..300).all(|x| plain[(x, plain.height() - 1)][3] == 0)
    );
    let furnished = save("furnished.png", &["Grey", "Grid", "Selection"]);
    assert!(has_accent(&furnished) && furnished[(0, 0)].0[..3] == BACKGROUND);

    driver.press(SHIFT, Key::F12);
    assert_eq!(driver.copied_picture.as_ref().unwrap().size, [300, plain.height() as usize]);
}

#[test]
fn a_slow_adapter_adds_shadows_once_the_camera_rests() {
    let mut driver = Driver::row();
    driver.menu(&["Light button", "Shadows"]);
    driver.press(NONE, Key::Escape);
    driver.rest();
    let (before, start) = (driver.work(), driver.on("Left"));
    assert!(before.shadow_passes > 0);
    driver.hover(start).button(PointerButton::Secondary, true).hover(start + vec2(40.0, 0.0));
    let moved = driver.work().scene_passes;
    (0..30).for_each(|_| driver.step());
    assert_eq!(driver.work().scene_passes, moved, "a pause with the button down is no rest");
    driver.button(PointerButton::Secondary, false).rest();
    let is_slow = driver.editor().viewport.gpu().is_software();
    assert_eq!(driver.work().scene_passes, moved + u64::from(is_slow));
}

#[test]
fn view_modes_and_a_dropped_panorama_change_the_picture_and_no_click() {
    let mut driver = Driver::row();
    let mut pictures = vec![driver.picture()];
    let red = image::Rgb32FImage::from_pixel(8, 4, [1.0, 0.0, 0.0].into());
    image::DynamicImage::from(red).save(driver.path("sky.hdr")).unwrap();
    driver.drop_file(driver.path("sky.hdr"));
    assert_eq!(driver.editor().settings.environment, Some(driver.path("sky.hdr")));
    for key in [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6] {
        driver.press(ALT, key);
        let picture = driver.picture();
        assert!(!pictures.contains(&picture), "{key:?}");
        pictures.push(picture);
        driver.click_on(NONE, "Middle");
        assert_eq!(driver.selected(), "Middle");
        driver.press(NONE, Key::Escape);
    }
    driver.drop_file(driver.write("broken.exr", "nothing"));
    assert!(driver.shows("broken.exr: it is not a Radiance"));
}

#[test]
fn a_gpu_error_costs_a_frame_and_not_the_viewport() {
    let mut driver = Driver::row();
    driver.rest();
    let before = driver.picture();
    driver.editor().viewport.gpu().inject_failures(0, 1);
    driver.press(ALT, Key::Num2);
    assert!(driver.shows("A frame was skipped") && !driver.editor().has_dialog());
    driver.press(ALT, Key::Num1);
    assert!(driver.picture() == before);
    driver.click_on(NONE, "Left");
    assert_eq!(driver.selected(), "Left");
}
