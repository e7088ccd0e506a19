// The built-in effects and the player.
#include <cmath>

#include "harness.hpp"

TEST(the_example_drew_its_reference) {
    static_cast<void>(stage);
    check_reference(load_png("stack.png"), "stack");
}

TEST(a_turned_cloak_matches_its_reference) {
    auto cloak = make(ashfx_cloak_init);
    cloak.center = {120, 96};
    cloak.rotation = 25 * 3.14159265f / 180;
    cloak.has_threshold = VK_TRUE;
    cloak.threshold = 0.7f;
    cloak.edge_width = 0.06f;
    cloak.tint = {0.02f, 0.06f, 0.1f};
    cloak.distortion_strength = 0.35f;
    cloak.distortion_tiling = {2, 1};
    cloak.distortion_speed = {0.3f, -0.2f};
    cloak.sprite = stage.texture("figure.png");
    cloak.dissolve_noise = stage.texture("noise.png");
    cloak.distortion_noise = stage.texture("noise-rg.png");
    stage.begin_on_backdrop(3.6);
    OK(ashfx_draw_cloak(stage.fx, &cloak, nullptr));
    check_reference(stage.finish(), "cloak-turned");
}

TEST(a_manga_panel_matches_its_reference) {
    auto manga = make(ashfx_manga_init);
    manga.has_rect = VK_TRUE;
    manga.rect = {40, 20, 220, 140};
    manga.impact = 0.6f;
    manga.focus = {0.35f, 0.45f};
    manga.line_density = 40;
    manga.line_cut = 0.7f;
    manga.posterize_steps = 5;
    manga.contrast = 1.6f;
    manga.ink_color = {0.2f, 0, 0.1f};
    stage.begin_on_backdrop(2.25);
    OK(ashfx_draw_manga(stage.fx, &manga, nullptr));
    check_reference(stage.finish(), "manga-panel");
}

TEST(a_whirlpool_matches_its_reference_with_y_down_or_flipped) {
    // From (0, 8, 7) towards (0, -1, 0), 50 degrees high, with depth from 0.1 to 100.
    const float length = std::sqrt(130.0f), down = 9 / length, on = 7 / length;
    const float zoom = 1 / std::tan(25 * 3.14159265f / 180), z = 100 / 99.9f;
    const float away = 8 * down + 7 * on, up = 7 * down - 8 * on;
    auto whirlpool = make(ashfx_whirlpool_init);
    whirlpool.noise = stage.texture("noise.png");
    for (const bool is_y_up : {false, true}) {
        const float y = is_y_up ? zoom : -zoom;
        const float camera[4][4] = {{zoom * 180 / 320, 0, 0, 0},
                                    {0, y * on, -z * down, -down},
                                    {0, -y * down, -z * on, -on},
                                    {0, y * up, z * (away - 0.1f), away}};
        stage.view.camera = camera[0];
        stage.view.flip_y = is_y_up;
        stage.begin_on_backdrop(1.3);
        OK(ashfx_draw_whirlpool(stage.fx, &whirlpool, nullptr));
        check_reference(stage.finish(), "whirlpool");
    }
}

TEST(a_trail_matches_its_reference) {
    const AshfxBrushPoint off_canvas[] = {{0, {-500, 0}}};
    const AshfxBrushPoint path[] = {{0, {90, 30}}, {0.75, {220, 40}}, {1.5, {140, 24}}};
    AshfxBrush brushes[] = {make(ashfx_brush_init), make(ashfx_brush_init)};
    brushes[0].motion = brushes[1].motion = ASHFX_MOTION_ALONG;
    brushes[0].path = off_canvas;
    brushes[0].path_count = 1;
    brushes[1].path = path;
    brushes[1].path_count = 3;
    brushes[1].has_radius = VK_TRUE;
    brushes[1].radius = 14;
    auto trail = make(ashfx_trail_init);
    trail.rect = {60, 0, 200, 180};
    trail.fall_interval = 0.0078125;
    trail.brushes = brushes;
    trail.brush_count = 2;
    trail.canvas = stage.canvas({200, 180});
    trail.noise = stage.texture("noise-fine.png");
    stage.begin_on_backdrop(1.5);
    OK(ashfx_draw_trail(stage.fx, &trail, nullptr));
    check_reference(stage.finish(), "trail");
}

TEST(a_brush_paints_only_while_it_is_down_and_a_reset_dries_the_canvas) {
    AshfxBrush brushes[] = {make(ashfx_brush_init), make(ashfx_brush_init), make(ashfx_brush_init)};
    brushes[0].position = {50, 50};
    brushes[1].position = {100, 50};
    brushes[1].motion = ASHFX_MOTION_LIFTED;
    brushes[2].position = {150, 50};
    brushes[2].down[0] = 5;
    auto trail = make(ashfx_trail_init);
    trail.color = {1, 0, 0, 1};
    trail.brushes = brushes;
    trail.brush_count = 3;
    trail.canvas = stage.canvas({256, 256});
    const auto frame = [&](double time) {
        stage.begin(time);
        OK(ashfx_draw_trail(stage.fx, &trail, nullptr));
        return stage.finish();
    };
    frame(0);
    const Picture wet = frame(0.05);
    CHECK(pixel(wet, 50, 50) == RED && pixel(wet, 100, 50) == BLACK && pixel(wet, 150, 50) == BLACK);
    OK(ashfx_reset_canvas(stage.fx, trail.canvas));
    CHECK(pixel(frame(0.06), 50, 50) == BLACK);
}

TEST(the_player_eases_a_wave_and_cancels_it) {
    auto wave = make(ashfx_shockwave_init);
    wave.center = {160, 90};
    wave.strength = wave.radius = 1;
    auto tween = make(ashfx_tween_init);
    tween.duration = 2;
    const std::pair<AshfxEasing, float> after_a_quarter[] = {{ASHFX_EASING_LINEAR, 0.25f},
                                                             {ASHFX_EASING_IN, 0.0625f},
                                                             {ASHFX_EASING_OUT, 0.4375f},
                                                             {ASHFX_EASING_IN_OUT, 0.15625f},
                                                             {ASHFX_EASING_STEP, 0.0f}};
    for (const auto &[easing, radius] : after_a_quarter) {
        tween.easing = easing;
        AshfxPlaybackId playback;
        OK(ashfx_player_fire_shockwave(stage.player, 10, &wave, &tween, &playback));
        stage.begin_on_backdrop(10.5);
        OK(ashfx_draw_player(stage.fx, stage.player, nullptr));
        const Picture played = stage.finish();

        auto by_hand = wave;
        by_hand.radius = radius;
        by_hand.strength = 0.75f;
        stage.begin_on_backdrop(10.5);
        OK(ashfx_draw_shockwave(stage.fx, &by_hand, nullptr));
        CHECK(played.rgba == stage.finish().rgba && stage.stats().draws == 2);

        VkBool32 before, after;
        OK(ashfx_player_is_playing(stage.player, playback, 10.5, &before));
        OK(ashfx_player_cancel(stage.player, playback));
        OK(ashfx_player_is_playing(stage.player, playback, 10.5, &after));
        CHECK(before && !after);
    }
}

TEST(the_player_limits_and_softens_manga_hits) {
    auto manga = make(ashfx_manga_init);
    auto tween = make(ashfx_tween_init);
    tween.duration = 1;
    AshfxPlaybackId first, second;
    OK(ashfx_player_set_flash_limit(stage.player, 1));
    OK(ashfx_player_fire_manga(stage.player, 0, &manga, &tween, &first));
    OK(ashfx_player_fire_manga(stage.player, 0, &manga, &tween, &second));
    CHECK(first != 0 && second == 0);

    const auto plays_as_manga = [&] {
        stage.begin_on_backdrop(0.5);
        OK(ashfx_draw_player(stage.fx, stage.player, nullptr));
        const Picture played = stage.finish();
        stage.begin_on_backdrop(0.5);
        OK(ashfx_draw_manga(stage.fx, &manga, nullptr));
        return played.rgba == stage.finish().rgba;
    };
    OK(ashfx_player_set_no_shake(stage.player, VK_TRUE));
    manga.impact = 0.5f;
    manga.shake_strength = manga.zoom_strength = 0;
    CHECK(plays_as_manga());
    OK(ashfx_player_set_no_flash(stage.player, VK_TRUE));
    manga.impact = 1.0f / 3;
    manga.flash_strength = 0;
    CHECK(plays_as_manga());
}

TEST(a_held_fade_follows_its_wearer) {
    auto cloak = make(ashfx_cloak_init);
    cloak.progress = 1;
    cloak.sprite = stage.plain_texture(RED);
    auto tween = make(ashfx_tween_init);
    tween.duration = 1;
    tween.hold = VK_TRUE;
    AshfxPlaybackId fade;
    OK(ashfx_player_fade_cloak(stage.player, 0, &cloak, 0, &tween, &fade));
    cloak.center = {250, 90};
    OK(ashfx_player_update_cloak(stage.player, fade, &cloak));
    stage.begin(60);
    OK(ashfx_draw_player(stage.fx, stage.player, nullptr));
    const Picture picture = stage.finish();
    CHECK(pixel(picture, 250, 90) == RED && pixel(picture, 10, 10) == BLACK);
    OK(ashfx_player_cancel_all(stage.player));
    FAILS(ashfx_player_update_cloak(stage.player, fade, &cloak), INVALID_HANDLE, "`playback`");
}

TEST(a_playback_that_cannot_draw_is_named_and_costs_only_itself) {
    auto cloak = make(ashfx_cloak_init);
    cloak.center = {60, 90};
    cloak.progress = 0;
    cloak.sprite = stage.plain_texture(GREEN);
    auto tween = make(ashfx_tween_init);
    tween.duration = 1;
    AshfxPlaybackId broken, failed;
    OK(ashfx_player_fade_cloak(stage.player, 0, &cloak, 0, &tween, &broken));
    OK(ashfx_remove_texture(stage.fx, cloak.sprite));
    cloak.center = {250, 90};
    cloak.sprite = stage.plain_texture(RED);
    OK(ashfx_player_fade_cloak(stage.player, 0, &cloak, 0, &tween, nullptr));
    stage.begin(0.5);
    OK(ashfx_draw_player(stage.fx, stage.player, nullptr));
    const Picture picture = stage.finish();
    CHECK(pixel(picture, 250, 90) == RED && pixel(picture, 60, 90) == BLACK);

    AshfxResult cause;
    OK(ashfx_player_get_failure(stage.player, 0, &failed, &cause));
    CHECK(failed == broken && cause == ASHFX_RESULT_INVALID_HANDLE);
    CHECK(std::string(ashfx_error_message()).find("was removed") != std::string::npos);
    OK(ashfx_player_get_failure(stage.player, 1, &failed, &cause));
    CHECK(failed == 0 && cause == ASHFX_RESULT_OK);
}
