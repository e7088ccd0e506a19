//! The examples under a real pointer and keyboard, in windows that change size.

use super::{display::Display, pictures::*, program::Program};

/// Resizes faster than frames are drawn, hides and shows the window, and leaves it at 720×400.
fn shake(program: &mut Program<'_>, window: &str) {
    let sizes = (0..60).map(|step| (1 + step * 173 % 900, 1 + step * 97 % 600));
    for burst in sizes.collect::<Vec<_>>().chunks(10) {
        let resize =
            |(width, height): &_| format!("windowsize {window} {width} {height} sleep 0.01 ");
        program.send(&burst.iter().map(resize).collect::<String>());
    }
    program
        .send(&format!("windowsize {window} 1 1 sleep 0.1 windowunmap --sync {window} sleep 0.1"));
    program.send(&format!("windowsize {window} 720 400 windowmap --sync {window}"));
    program.wait_to_see("the new size", |screen| screen.get_pixel(719, 399).0 != [0; 3]);
    program.focus();
}

#[test]
fn shockwave_is_clicked_resized_quickly_and_closed() {
    let display = Display::start();
    let city = backdrop(&display, 720, 400);
    let mut program = Program::example(&display, "shockwave", "--size 640x360");
    let window = program.focus();
    program.send("mousemove 500 200 click 1");
    shake(&mut program, &window);
    program.wait_to_see("autoplay stop", |screen| changed(screen, &city, 260..720, 0..400) == 0);
    program.send("mousemove 620 210 click 1");
    let screen =
        program.wait_to_see("a wave", |screen| darkened(screen, &city, 540..700, 130..290) > 100);
    assert_eq!(changed(&screen, &city, 260..400, 0..400), 0);
    assert_eq!(program.close().dimensions(), (720, 400));
}

#[test]
fn minimal_is_clicked_resized_quickly_and_closed() {
    let display = Display::start();
    let mut program = Program::example(&display, "minimal", "");
    let window = program.focus();
    program.send("mousemove 100 100 click 1");
    shake(&mut program, &window);
    program.wait_to_see("still tiles", |screen| bent_tiles(screen, 0..720, 0..400) == 0);
    program.send("mousemove 620 210 click 1");
    program.wait_to_see("bent tiles", |screen| bent_tiles(screen, 540..700, 130..290) > 300);
    assert_eq!(program.close().dimensions(), (720, 400));
}

#[test]
fn trail_pours_from_the_pointer_after_its_canvases_were_resized() {
    let display = Display::start();
    let mut program = Program::example(&display, "trail", "--size 640x360 --render-pass");
    let window = program.focus();
    shake(&mut program, &window);
    program.send("mousemove 120 250 mousedown 1");
    program.wait_to_see("the figure", |screen| count(screen, 90..150, 200..260, is_armour) > 500);
    program.send("mouseup 1 mousemove 670 60 mousedown 3");
    program.wait_to_see("water", |screen| count(screen, 660..680, 60..140, is_water) > 1000);
    assert!(count(&program.close(), 660..680, 60..140, is_water) > 1000);
}

#[test]
fn whirlpool_follows_a_drag_and_orbits() {
    let display = Display::start();
    let mut program = Program::example(&display, "whirlpool", "--size 640x360");
    program.focus();
    program.send("mousemove 320 250 mousedown 1 mousemove 540 250");
    program.wait_to_see("the funnel move", |screen| {
        count(screen, 470..600, 240..340, is_deep) > 800
            && count(screen, 270..370, 200..300, is_deep) < 200
    });
    // From overhead there is water where the sky was.
    assert_eq!(count(&display.screen(), 260..400, 0..10, is_water), 0);
    program.send("mouseup 1 mousemove 400 100 mousedown 3 mousemove 400 300");
    program.wait_to_see("water overhead", |screen| count(screen, 260..400, 0..10, is_water) > 1000);
    program.close();
}

#[test]
fn arena_plays_on_after_it_is_resized_quickly() {
    let display = Display::start();
    let mut program = Program::example(&display, "arena", "--size 640x360");
    let window = program.focus();
    shake(&mut program, &window);
    let is_red = |[red, green, _]: Color| red > 150 && green < 60;
    let armour = |screen: &_| count(screen, 300..560, 200..380, is_red);
    program.wait_to_see("the fighter", |screen| armour(screen) > 1200);
    // The manga frame has no red either, nor any water.
    program.wait_to_see("the fighter vanish", |screen| {
        armour(screen) == 0 && count(screen, 200..500, 200..300, is_water) > 10_000
    });
    program.close();
}
