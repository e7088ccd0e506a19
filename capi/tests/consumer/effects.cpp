// The built-in effects and the player.
#include <cmath>

#include "harness.hpp"

TEST(the_example_drew_its_reference) {
    static_cast<void>(stage);
    check_reference(load_png("stack.png"), "stack");
}

TEST(a_turned_cloak_matches_its_reference) {
    const Instance cloak(stage.fx, "cloak");
    OK(ashfx_set_vec2(cloak, "center", 120, 96));
    OK(ashfx_set_number(cloak, "rotation", 25));
    OK(ashfx_set_number(cloak, "threshold", 0.7));
    OK(ashfx_set_number(cloak, "edge_width", 0.06));
    OK(ashfx_set_vec3(cloak, "tint", 0.02, 0.06, 0.1));
    OK(ashfx_set_number(cloak, "distortion_strength", 0.35));
    OK(ashfx_set_vec2(cloak, "distortion_tiling", 2, 1));
    OK(ashfx_set_vec2(cloak, "distortion_speed", 0.3, -0.2));
    OK(ashfx_set_texture(cloak, "sprite", stage.texture("figure.png")));
    OK(ashfx_set_texture(cloak, "dissolve_noise", stage.texture("noise.png")));
    OK(ashfx_set_texture(cloak, "distortion_noise", stage.texture("noise-rg.png")));
    stage.begin_on_backdrop(3.6);
    OK(ashfx_draw_instance(stage.fx, cloak, nullptr));
    check_reference(stage.finish(), "cloak-turned");
}

TEST(a_manga_panel_matches_its_reference) {
    const Instance manga(stage.fx, "manga");
    OK(ashfx_set_vec4(manga, "rect", 40, 20, 220, 140));
    OK(ashfx_set_number(manga, "impact", 0.6));
    OK(ashfx_set_vec2(manga, "focus", 0.35, 0.45));
    OK(ashfx_set_number(manga, "line_density", 40));
    OK(ashfx_set_number(manga, "line_cut", 0.7));
    OK(ashfx_set_number(manga, "posterize_steps", 5));
    OK(ashfx_set_number(manga, "contrast", 1.6));
    OK(ashfx_set_vec3(manga, "ink_color", 0.2, 0, 0.1));
    stage.begin_on_backdrop(2.25);
    OK(ashfx_draw_instance(stage.fx, manga, nullptr));
    check_reference(stage.finish(), "manga-panel");
}

TEST(a_whirlpool_matches_its_reference_with_y_down_or_flipped) {
    // From (0, 8, 7) towards (0, -1, 0), 50 degrees high, with depth from 0.1 to 100.
    const float length = std::sqrt(130.0f), down = 9 / length, on = 7 / length;
    const float zoom = 1 / std::tan(25 * 3.14159265f / 180), z = 100 / 99.9f;
    const float away = 8 * down + 7 * on, up = 7 * down - 8 * on;
    const Instance whirlpool(stage.fx, "whirlpool");
    OK(ashfx_set_texture(whirlpool, "noise", stage.texture("noise.png")));
    for (const bool is_y_up : {false, true}) {
        const float y = is_y_up ? zoom : -zoom;
        const float camera[4][4] = {{zoom * 180 / 320, 0, 0, 0},
                                    {0, y * on, -z * down, -down},
                                    {0, -y * down, -z * on, -on},
                                    {0, y * up, z * (away - 0.1f), away}};
        stage.view.camera = camera[0];
        stage.view.flip_y = is_y_up;
        stage.begin_on_backdrop(1.3);
        OK(ashfx_draw_instance(stage.fx, whirlpool, nullptr));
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
    const Instance trail(stage.fx, "trail");
    OK(ashfx_set_vec4(trail, "rect", 60, 0, 200, 180));
    OK(ashfx_set_number(trail, "fall_interval", 0.0078125));
    OK(ashfx_instance_set_canvas(trail, stage.canvas({200, 180})));
    OK(ashfx_set_texture(trail, "noise", stage.texture("noise-fine.png")));
    stage.begin_on_backdrop(1.5);
    OK(ashfx_draw_trail_instance(stage.fx, trail, brushes, 2, nullptr));
    check_reference(stage.finish(), "trail");
}

TEST(a_brush_paints_only_while_it_is_down_and_a_reset_dries_the_canvas) {
    AshfxBrush brushes[] = {make(ashfx_brush_init), make(ashfx_brush_init), make(ashfx_brush_init)};
    brushes[0].position = {50, 50};
    brushes[1].position = {100, 50};
    brushes[1].motion = ASHFX_MOTION_LIFTED;
    brushes[2].position = {150, 50};
    brushes[2].down[0] = 5;
    const Instance trail(stage.fx, "trail");
    OK(ashfx_set_vec4(trail, "color", 1, 0, 0, 1));
    const AshfxCanvasId canvas = stage.canvas({256, 256});
    OK(ashfx_instance_set_canvas(trail, canvas));
    const auto frame = [&](double time) {
        stage.begin(time);
        OK(ashfx_draw_trail_instance(stage.fx, trail, brushes, 3, nullptr));
        return stage.finish();
    };
    frame(0);
    const Picture wet = frame(0.05);
    CHECK(pixel(wet, 50, 50) == RED && pixel(wet, 100, 50) == BLACK && pixel(wet, 150, 50) == BLACK);
    OK(ashfx_reset_canvas(stage.fx, canvas));
    CHECK(pixel(frame(0.06), 50, 50) == BLACK);
}

TEST(the_player_eases_a_wave_and_cancels_it) {
    const Instance wave(stage.fx, "shockwave");
    OK(ashfx_set_vec2(wave, "center", 160, 90));
    OK(ashfx_set_number(wave, "strength", 1));
    OK(ashfx_set_number(wave, "radius", 1));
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
        OK(ashfx_player_fire_instance(stage.player, 10, wave, &tween, &playback));
        stage.begin_on_backdrop(10.5);
        OK(ashfx_draw_player(stage.fx, stage.player, nullptr));
        const Picture played = stage.finish();

        const Instance by_hand(stage.fx, "shockwave");
        OK(ashfx_set_vec2(by_hand, "center", 160, 90));
        OK(ashfx_set_number(by_hand, "radius", radius));
        OK(ashfx_set_number(by_hand, "strength", 0.75));
        stage.begin_on_backdrop(10.5);
        OK(ashfx_draw_instance(stage.fx, by_hand, nullptr));
        CHECK(played.rgba == stage.finish().rgba && stage.stats().draws == 2);

        VkBool32 before, after;
        OK(ashfx_player_is_playing(stage.player, playback, 10.5, &before));
        OK(ashfx_player_cancel(stage.player, playback));
        OK(ashfx_player_is_playing(stage.player, playback, 10.5, &after));
        CHECK(before && !after);
    }
}

TEST(the_player_limits_and_softens_manga_hits) {
    const Instance manga(stage.fx, "manga");
    auto tween = make(ashfx_tween_init);
    tween.duration = 1;
    AshfxPlaybackId first, second;
    OK(ashfx_player_set_flash_limit(stage.player, 1));
    OK(ashfx_player_fire_instance(stage.player, 0, manga, &tween, &first));
    OK(ashfx_player_fire_instance(stage.player, 0, manga, &tween, &second));
    CHECK(first != 0 && second == 0);

    const auto plays_as_manga = [&] {
        stage.begin_on_backdrop(0.5);
        OK(ashfx_draw_player(stage.fx, stage.player, nullptr));
        const Picture played = stage.finish();
        stage.begin_on_backdrop(0.5);
        OK(ashfx_draw_instance(stage.fx, manga, nullptr));
        return played.rgba == stage.finish().rgba;
    };
    OK(ashfx_player_set_no_shake(stage.player, VK_TRUE));
    OK(ashfx_set_number(manga, "impact", 0.5));
    OK(ashfx_set_number(manga, "shake_strength", 0));
    OK(ashfx_set_number(manga, "zoom_strength", 0));
    CHECK(plays_as_manga());
    OK(ashfx_player_set_no_flash(stage.player, VK_TRUE));
    OK(ashfx_set_number(manga, "impact", 1.0 / 3));
    OK(ashfx_set_number(manga, "flash_strength", 0));
    CHECK(plays_as_manga());
}

TEST(a_held_fade_follows_its_wearer) {
    const Instance cloak(stage.fx, "cloak");
    OK(ashfx_set_number(cloak, "progress", 1));
    OK(ashfx_set_texture(cloak, "sprite", stage.plain_texture(RED)));
    auto tween = make(ashfx_tween_init);
    tween.duration = 1;
    tween.hold = VK_TRUE;
    AshfxPlaybackId fade;
    OK(ashfx_player_fade_instance(stage.player, 0, cloak, 0, &tween, &fade));
    OK(ashfx_set_vec2(cloak, "center", 250, 90));
    OK(ashfx_player_update_instance(stage.player, fade, cloak));
    stage.begin(60);
    OK(ashfx_draw_player(stage.fx, stage.player, nullptr));
    const Picture picture = stage.finish();
    CHECK(pixel(picture, 250, 90) == RED && pixel(picture, 10, 10) == BLACK);
    OK(ashfx_player_cancel_all(stage.player));
    FAILS(ashfx_player_update_instance(stage.player, fade, cloak), INVALID_HANDLE, "`playback`");
}

TEST(a_playback_that_cannot_draw_is_named_and_costs_only_itself) {
    const Instance cloak(stage.fx, "cloak");
    OK(ashfx_set_vec2(cloak, "center", 60, 90));
    OK(ashfx_set_number(cloak, "progress", 0));
    const AshfxTextureId green = stage.plain_texture(GREEN);
    OK(ashfx_set_texture(cloak, "sprite", green));
    auto tween = make(ashfx_tween_init);
    tween.duration = 1;
    AshfxPlaybackId broken, failed;
    OK(ashfx_player_fade_instance(stage.player, 0, cloak, 0, &tween, &broken));
    OK(ashfx_remove_texture(stage.fx, green));
    OK(ashfx_set_vec2(cloak, "center", 250, 90));
    OK(ashfx_set_texture(cloak, "sprite", stage.plain_texture(RED)));
    OK(ashfx_player_fade_instance(stage.player, 0, cloak, 0, &tween, nullptr));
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
