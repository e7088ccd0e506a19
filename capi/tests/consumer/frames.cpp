// Recordings, their statistics and timings, and what a steady frame costs.
#include "harness.hpp"

TEST(a_frame_has_several_views_and_a_discarded_one_leaves_no_trace) {
    const AshfxTextureId red = stage.plain_texture(RED), green = stage.plain_texture(GREEN);
    stage.view.has_viewport = VK_TRUE;
    stage.view.viewport = {{0, 0}, {100, 180}};
    stage.begin();
    stage.draw_sprite(red, {0, 0}, {999, 999});
    OK(ashfx_record(stage.fx, stage.host.commands, ASHFX_STATE_COLOR_ATTACHMENT,
                    ASHFX_STATE_COLOR_ATTACHMENT));
    stage.view.viewport.offset.x = 100;
    OK(ashfx_continue_frame(stage.fx, &stage.view));
    stage.draw_sprite(red, {0, 0}, {999, 999});
    OK(ashfx_discard(stage.fx));
    stage.view.viewport.offset.x = 200;
    OK(ashfx_continue_frame(stage.fx, &stage.view));
    stage.draw_sprite(green, {0, 0}, {999, 999});
    const Picture picture = stage.finish();
    CHECK(pixel(picture, 99, 9) == RED && pixel(picture, 100, 9) == BLACK);
    CHECK(pixel(picture, 299, 9) == GREEN && pixel(picture, 300, 9) == BLACK);
    CHECK(stage.log.empty());
}

TEST(a_view_scales_turns_and_moves_what_is_drawn) {
    const AshfxTextureId red = stage.plain_texture(RED);
    CHECK(stage.view.scale == 1);
    stage.view.scale = 0;
    FAILS(ashfx_prepare(stage.fx, &stage.view), OUT_OF_RANGE, "`scale`");
    stage.view.scale = 2;
    stage.view.rotation = 1.5707964f;
    stage.view.offset = {200, 20};
    stage.begin();
    // It comes to 20 by 40 pixels about (180, 80).
    stage.draw_sprite(red, {30, 10}, {20, 10});
    const Picture picture = stage.finish();
    CHECK(pixel(picture, 170, 60) == RED && pixel(picture, 189, 99) == RED);
    CHECK(pixel(picture, 169, 60) == BLACK && pixel(picture, 189, 100) == BLACK);
}

TEST(a_view_is_exact_far_from_the_origin) {
    const AshfxTextureId red = stage.plain_texture(RED);
    stage.view.scale = 1024;
    stage.view.offset = {100, 50};
    // Floats are 64 pixels apart there.
    stage.view.pivot[0] = 900000 - 3.0 / 1024;
    stage.begin();
    stage.draw_sprite(red, {900000, 0}, {20.0f / 1024, 20.0f / 1024});
    const Picture picture = stage.finish();
    CHECK(pixel(picture, 92, 50) == BLACK && pixel(picture, 93, 50) == RED);
    CHECK(pixel(picture, 112, 50) == RED && pixel(picture, 113, 50) == BLACK);
    stage.view.pivot[1] = 1e7;
    FAILS(ashfx_prepare(stage.fx, &stage.view), OUT_OF_RANGE, "`pivot`");
}

// Two waves that are far apart, and one that does not show.
static Picture draw_waves(Stage &stage) {
    const Instance wave(stage.fx, "shockwave");
    OK(ashfx_set_vec2(wave, "size", 60, 60));
    stage.begin_on_backdrop(0);
    OK(ashfx_set_vec2(wave, "center", 50, 90));
    OK(ashfx_draw_instance(stage.fx, wave, "left"));
    OK(ashfx_set_vec2(wave, "center", 270, 90));
    OK(ashfx_draw_instance(stage.fx, wave, "right"));
    OK(ashfx_set_number(wave, "strength", 0));
    OK(ashfx_draw_instance(stage.fx, wave, nullptr));
    return stage.finish();
}

TEST(statistics_follow_the_copy_mode) {
    const Picture planned = draw_waves(stage);
    const AshfxStats stats = stage.stats();
    CHECK(stats.struct_size == sizeof stats && stats.draws == 3 && stats.culled == 1);
    CHECK(stats.waves == 2 && stats.passes == 2 && stats.steps == 0 && stats.barriers > 0);
    CHECK(stats.copied_pixels > 0 && stats.copied_pixels < 320 * 180 / 4);
    OK(ashfx_set_copy_mode(stage.fx, ASHFX_COPY_MODE_EVERY_DRAW));
    CHECK(draw_waves(stage).rgba == planned.rgba && stage.stats().copied_pixels == 2 * 320 * 180);
    OK(ashfx_set_copy_mode(stage.fx, ASHFX_COPY_MODE_ONCE));
    CHECK(draw_waves(stage).rgba == planned.rgba && stage.stats().copied_pixels == 320 * 180);
}

TEST(timings_are_labelled_and_stay_within_the_capacity) {
    OK(ashfx_enable_timing(stage.fx, stage.host.queue_family));
    for (int frame = 0; frame < 3; ++frame) draw_waves(stage);
    uint32_t count;
    OK(ashfx_get_timings(stage.fx, nullptr, sizeof(AshfxTiming), 0, &count));
    CHECK(count == 6);
    AshfxTiming timings[6] = {};
    OK(ashfx_get_timings(stage.fx, timings, sizeof *timings, 5, &count));
    CHECK(count == 6 && timings[4].struct_size == sizeof *timings && timings[5].struct_size == 0);
    CHECK(timings[2].kind == ASHFX_TIMING_KIND_WAVE && timings[2].effect == -1);
    CHECK(timings[2].duration_ns > 0 && timings[3].kind == ASHFX_TIMING_KIND_COPY);
    CHECK(timings[4].kind == ASHFX_TIMING_KIND_EFFECT && timings[4].effect == 1);
    CHECK(timings[4].label == std::string("shockwave: left"));
    OK(ashfx_disable_timing(stage.fx));
    OK(ashfx_get_timings(stage.fx, timings, sizeof *timings, 6, &count));
    CHECK(count == 0);
}

TEST(prepare_builds_the_screen_copy) {
    CHECK(stage.memory().screen_copies == 0);
    OK(ashfx_prepare(stage.fx, &stage.view));
    CHECK(stage.memory().screen_copies >= 320 * 180 * 4);
}

TEST(a_steady_frame_does_not_allocate) {
    const size_t at_start = heap_allocations;
    const AshfxCanvasId trail_canvas = stage.canvas({32, 32}), own_canvas = stage.canvas({8, 8});
    auto desc = stage.shader_desc("paint.frag", 16);
    const AshfxShaderId flat = stage.shader(desc);
    desc.shader_for = ASHFX_SHADER_FOR_CANVAS;
    desc.canvas_format = VK_FORMAT_R8_UNORM;
    const AshfxShaderId stepping = stage.shader(desc);
    OK(ashfx_enable_timing(stage.fx, stage.host.queue_family));
    stage.view.camera = IDENTITY;
    const Instance wave(stage.fx, "shockwave");
    const Instance cloak(stage.fx, "cloak");
    const Instance manga(stage.fx, "manga");
    const Instance whirlpool(stage.fx, "whirlpool");
    OK(ashfx_set_number(whirlpool, "cells", 2));
    const Instance trail(stage.fx, "trail");
    OK(ashfx_instance_set_canvas(trail, trail_canvas));

    const auto frame = [&](double time) {
        stage.begin_on_backdrop(time);
        OK(ashfx_set_number(wave, "strength", 0.4));
        OK(ashfx_set_vec2(wave, "center", 0, 0));
        OK(ashfx_set_vec3(cloak, "tint", 0, 0, 0));
        OK(ashfx_set_vec4(cloak, "modulate", 1, 1, 1, 1));
        OK(ashfx_set_texture(cloak, "sprite", 0));
        OK(ashfx_draw_instance(stage.fx, whirlpool, "sea"));
        OK(ashfx_draw_instance(stage.fx, wave, "hit"));
        OK(ashfx_draw_instance(stage.fx, cloak, "hero"));
        OK(ashfx_draw_instance(stage.fx, manga, "impact"));

        const AshfxBrushPoint path[] = {{0, {50, 50}}};
        auto brush = make(ashfx_brush_init);
        brush.motion = ASHFX_MOTION_ALONG;
        brush.path = path;
        brush.path_count = 1;
        OK(ashfx_draw_trail_instance(stage.fx, trail, &brush, 1, "falls"));

        auto tween = make(ashfx_tween_init);
        tween.duration = 0.02;
        OK(ashfx_player_fire_instance(stage.player, time - 0.01, wave, &tween, nullptr));
        OK(ashfx_draw_player(stage.fx, stage.player, "player"));

        const AshfxVec4 color{};
        const AshfxRect part{0, 0, 1, 1};
        auto draw = make(ashfx_draw_init);
        draw.shape = ASHFX_SHAPE_PARTS;
        draw.size = {8, 8};
        draw.parts = &part;
        draw.part_count = 1;
        draw.push = &color;
        draw.push_size = sizeof color;
        draw.shader = stepping;
        OK(ashfx_step(stage.fx, own_canvas, &draw, 1, "own step"));
        draw.shader = flat;
        OK(ashfx_draw(stage.fx, &draw, 1, "own"));
        VkBool32 has_depth;
        OK(ashfx_has_readable_depth(stage.fx, &has_depth));
        stage.finish();

        AshfxTiming timings[64];
        uint32_t count;
        OK(ashfx_get_timings(stage.fx, timings, sizeof *timings, 64, &count));
        CHECK(stage.stats().steps >= 2 && stage.memory().total > 0);
    };
    for (int i = 0; i < 6; ++i) frame(1 + i * 0.016);
    const size_t when_warm = heap_allocations;
    for (int i = 6; i < 16; ++i) frame(1 + i * 0.016);
    CHECK(when_warm > at_start);
    CHECK(heap_allocations == when_warm);
}

TEST(the_white_level_and_the_hdr10_flag_are_checked) {
    CHECK(stage.view.white_level == 1);
    stage.view.white_level = 0;
    FAILS(ashfx_begin_frame(stage.fx, &stage.view, 0), INVALID_VALUE, "white_level");
    AshfxTargetDesc eight_bits = stage.target_desc();
    eight_bits.flags = ASHFX_TARGET_HDR10;
    AshfxTargetId target;
    FAILS(ashfx_add_target(stage.fx, &eight_bits, &target), UNSUPPORTED_FORMAT, "HDR10");
    eight_bits.flags = ASHFX_TARGET_HDR10 << 1;
    FAILS(ashfx_add_target(stage.fx, &eight_bits, &target), INVALID_ENUM, "`flags` is 4");
}
