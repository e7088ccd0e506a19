// Each mistake gets its own code, and a message that names the cause.
#include <cmath>
#include <cstring>

#include "harness.hpp"

template <class... Arguments> AshfxResult with_zeros(AshfxResult (*function)(Arguments...)) {
    return function(Arguments{}...);
}

#define REFUSES_ZEROS(function, words)                                                             \
    check_result(with_zeros(function), ASHFX_RESULT_NULL, #function, words, __FILE__, __LINE__)

TEST(every_call_refuses_a_null_renderer_or_player) {
    REFUSES_ZEROS(ashfx_abandon_frame, "`renderer`");
    REFUSES_ZEROS(ashfx_reclaim_memory, "`renderer`");
    REFUSES_ZEROS(ashfx_add_canvas, "`renderer`");
    REFUSES_ZEROS(ashfx_add_mesh, "`renderer`");
    REFUSES_ZEROS(ashfx_add_mesh_in_buffers, "`renderer`");
    REFUSES_ZEROS(ashfx_add_shader, "`renderer`");
    REFUSES_ZEROS(ashfx_add_target, "`renderer`");
    REFUSES_ZEROS(ashfx_add_texture, "`renderer`");
    REFUSES_ZEROS(ashfx_begin_frame, "`renderer`");
    REFUSES_ZEROS(ashfx_continue_frame, "`renderer`");
    REFUSES_ZEROS(ashfx_disable_timing, "`renderer`");
    REFUSES_ZEROS(ashfx_discard, "`renderer`");
    REFUSES_ZEROS(ashfx_draw, "`renderer`");
    REFUSES_ZEROS(ashfx_draw_instance, "`renderer`");
    REFUSES_ZEROS(ashfx_draw_player, "`renderer`");
    REFUSES_ZEROS(ashfx_draw_trail_instance, "`renderer`");
    REFUSES_ZEROS(ashfx_enable_timing, "`renderer`");
    REFUSES_ZEROS(ashfx_get_memory, "`renderer`");
    REFUSES_ZEROS(ashfx_get_stats, "`renderer`");
    REFUSES_ZEROS(ashfx_get_timings, "`renderer`");
    REFUSES_ZEROS(ashfx_has_readable_depth, "`renderer`");
    REFUSES_ZEROS(ashfx_prepare, "`renderer`");
    REFUSES_ZEROS(ashfx_record, "`renderer`");
    REFUSES_ZEROS(ashfx_remove_canvas, "`renderer`");
    REFUSES_ZEROS(ashfx_remove_mesh, "`renderer`");
    REFUSES_ZEROS(ashfx_remove_shader, "`renderer`");
    REFUSES_ZEROS(ashfx_remove_target, "`renderer`");
    REFUSES_ZEROS(ashfx_remove_texture, "`renderer`");
    REFUSES_ZEROS(ashfx_renderer_create, "`renderer`");
    REFUSES_ZEROS(ashfx_renderer_destroy, "`renderer`");
    REFUSES_ZEROS(ashfx_reset_canvas, "`renderer`");
    REFUSES_ZEROS(ashfx_resize_canvas, "`renderer`");
    REFUSES_ZEROS(ashfx_set_copy_mode, "`renderer`");
    REFUSES_ZEROS(ashfx_draw_with_passes, "`renderer`");
    REFUSES_ZEROS(ashfx_shake, "`renderer`");
    REFUSES_ZEROS(ashfx_take_shake, "`renderer`");
    REFUSES_ZEROS(ashfx_step, "`renderer`");
    REFUSES_ZEROS(ashfx_player_cancel, "`player`");
    REFUSES_ZEROS(ashfx_player_cancel_all, "`player`");
    REFUSES_ZEROS(ashfx_player_destroy, "`player`");
    REFUSES_ZEROS(ashfx_player_fade_instance, "`player`");
    REFUSES_ZEROS(ashfx_player_fire_instance, "`player`");
    REFUSES_ZEROS(ashfx_player_set_flash_limit, "`player`");
    REFUSES_ZEROS(ashfx_player_set_no_flash, "`player`");
    REFUSES_ZEROS(ashfx_player_set_no_shake, "`player`");
    REFUSES_ZEROS(ashfx_player_update_instance, "`player`");
    REFUSES_ZEROS(ashfx_player_create, "`player`");
    REFUSES_ZEROS(ashfx_player_get_failure, "`playback`");
    REFUSES_ZEROS(ashfx_player_is_playing, "`is_playing`");
    CHECK(stage.log.empty());
}

TEST(null_inputs_and_outputs_are_named) {
    AshfxRenderer *fx = stage.fx, *created;
    uint64_t id;
    uint32_t number;
    FAILS(ashfx_renderer_create(nullptr, &created), NULL, "`desc`");
    FAILS(ashfx_add_target(fx, nullptr, &id), NULL, "`desc`");
    FAILS(ashfx_add_texture(fx, nullptr, &id), NULL, "`desc`");
    FAILS(ashfx_add_canvas(fx, nullptr, &id), NULL, "`desc`");
    FAILS(ashfx_add_mesh(fx, nullptr, &id), NULL, "`desc`");
    FAILS(ashfx_add_mesh_in_buffers(fx, nullptr, &id), NULL, "`desc`");
    FAILS(ashfx_add_shader(fx, nullptr, &id), NULL, "`desc`");
    FAILS(ashfx_prepare(fx, nullptr), NULL, "`view`");
    FAILS(ashfx_continue_frame(fx, nullptr), NULL, "`view`");
    FAILS(ashfx_get_stats(fx, nullptr, sizeof(AshfxStats)), NULL, "`stats`");
    FAILS(ashfx_get_memory(fx, nullptr, sizeof(AshfxMemoryReport)), NULL, "`report`");
    FAILS(ashfx_get_timings(fx, nullptr, sizeof(AshfxTiming), 1, &number), NULL, "`timings`");
    FAILS(ashfx_get_timings(fx, nullptr, sizeof(AshfxTiming), 0, nullptr), NULL, "`count`");

    auto canvas = make(ashfx_canvas_desc_init);
    canvas.size = {8, 8};
    FAILS(ashfx_add_canvas(fx, &canvas, nullptr), NULL, "`canvas`");
    CHECK(stage.memory().canvases == 0);
    auto mesh = make(ashfx_mesh_desc_init);
    mesh.vertex_count = 3;
    FAILS(ashfx_add_mesh(fx, &mesh, &id), NULL, "`positions`");
    const auto buffers = make(ashfx_mesh_buffers_desc_init);
    FAILS(ashfx_add_mesh_in_buffers(fx, &buffers, &id), NULL, "`positions.buffer`");

    const auto tween = make(ashfx_tween_init);
    const Instance manga(stage.fx, "manga");
    FAILS(ashfx_player_fire_instance(stage.player, 0, nullptr, &tween, &id), NULL, "`instance`");
    FAILS(ashfx_player_fire_instance(stage.player, 0, manga, nullptr, &id), NULL, "`tween`");
    FAILS(ashfx_player_fade_instance(stage.player, 0, nullptr, 1, &tween, &id), NULL, "`instance`");
    FAILS(ashfx_player_is_playing(nullptr, 1, 0, &number), NULL, "`player`");

    stage.begin();
    FAILS(ashfx_draw_instance(fx, nullptr, nullptr), NULL, "`instance`");
    FAILS(ashfx_draw_trail_instance(fx, nullptr, nullptr, 0, nullptr), NULL, "`instance`");
    FAILS(ashfx_draw_player(fx, nullptr, nullptr), NULL, "`player`");
    FAILS(ashfx_draw(fx, nullptr, 1, nullptr), NULL, "`draws`");
    FAILS(ashfx_take_shake(fx, nullptr), NULL, "`shake`");
    FAILS(ashfx_has_readable_depth(fx, nullptr), NULL, "`has_depth`");
    FAILS(ashfx_record(fx, nullptr, ASHFX_STATE_PRESENT, ASHFX_STATE_PRESENT), NULL, "`commands`");
}

TEST(a_bad_renderer_desc_is_named) {
    AshfxRendererDesc desc;
    const auto spoil = [&]() -> AshfxRendererDesc & { return desc = stage.renderer_desc(); };
    AshfxRenderer *fx;
    spoil().get_instance_proc_addr = nullptr;
    FAILS(ashfx_renderer_create(&desc, &fx), NULL, "`get_instance_proc_addr`");
    spoil().instance = VK_NULL_HANDLE;
    FAILS(ashfx_renderer_create(&desc, &fx), NULL, "`instance`");
    spoil().physical_device = VK_NULL_HANDLE;
    FAILS(ashfx_renderer_create(&desc, &fx), NULL, "`physical_device`");
    spoil().device = VK_NULL_HANDLE;
    FAILS(ashfx_renderer_create(&desc, &fx), NULL, "`device`");
    spoil().frames_in_flight = 0;
    FAILS(ashfx_renderer_create(&desc, &fx), OUT_OF_RANGE, "`frames_in_flight`");
    spoil().free_memory = [](void *, const AshfxMemoryBlock *) {};
    FAILS(ashfx_renderer_create(&desc, &fx), NULL, "`allocate_memory`");
    desc.allocate_memory = [](void *, const AshfxMemoryRequest *, AshfxMemoryBlock *) {
        return VK_SUCCESS;
    };
    FAILS(ashfx_renderer_create(&desc, &fx), VULKAN, "allocating device memory");
    desc.free_memory = nullptr;
    FAILS(ashfx_renderer_create(&desc, &fx), NULL, "`free_memory`");
    spoil().get_instance_proc_addr = [](VkInstance instance, const char *name) {
        return std::strcmp(name, "vkGetDeviceProcAddr") ? vkGetInstanceProcAddr(instance, name)
                                                        : nullptr;
    };
    FAILS(ashfx_renderer_create(&desc, &fx), UNSUPPORTED_DEVICE, "vkGetDeviceProcAddr");
    CHECK(fx == nullptr && ashfx_error_vulkan_result() == VK_SUCCESS);
}

TEST(a_bad_target_or_texture_is_named) {
    AshfxTargetDesc desc;
    const auto spoil = [&]() -> AshfxTargetDesc & { return desc = stage.target_desc(); };
    uint64_t id;
    spoil().image = VK_NULL_HANDLE;
    FAILS(ashfx_add_target(stage.fx, &desc, &id), NULL, "`image`");
    spoil().usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    FAILS(ashfx_add_target(stage.fx, &desc, &id), MISSING_USAGE, "COLOR_ATTACHMENT");
    spoil().format = VkFormat(12345);
    FAILS(ashfx_add_target(stage.fx, &desc, &id), UNSUPPORTED_FORMAT, "12345");
    spoil().samples = VkSampleCountFlagBits(3);
    FAILS(ashfx_add_target(stage.fx, &desc, &id), UNSUPPORTED_SAMPLES, "3 samples");
    auto depth = make(ashfx_depth_desc_init);
    spoil().depth = &depth;
    FAILS(ashfx_add_target(stage.fx, &desc, &id), NULL, "`depth.image`");
    depth = {};
    FAILS(ashfx_add_target(stage.fx, &desc, &id), STRUCT_SIZE, "AshfxDepthDesc");

    auto texture = make(ashfx_texture_desc_init);
    texture.size = {2, 2};
    texture.pixels_size = 4;
    FAILS(ashfx_add_texture(stage.fx, &texture, &id), NULL, "`pixels`");
    texture.pixels = "rgba";
    FAILS(ashfx_add_texture(stage.fx, &texture, &id), INVALID_VALUE, "16 bytes");
    texture.pixels_size = SIZE_MAX;
    FAILS(ashfx_add_texture(stage.fx, &texture, &id), INVALID_VALUE, "fits in memory");
    texture.view = stage.image.view;
    FAILS(ashfx_add_texture(stage.fx, &texture, &id), INVALID_VALUE, "`view`");
}

TEST(stale_and_foreign_handles_are_refused) {
    AshfxRenderer *fx = stage.fx;
    const uint64_t texture = stage.plain_texture(RED), canvas = stage.canvas({8, 8});
    const uint64_t mesh = stage.quarter_mesh();
    const uint64_t shader = stage.shader(stage.shader_desc("paint.frag", 16));
    Stage other(stage.host);
    FAILS(ashfx_remove_texture(other.fx, texture), INVALID_HANDLE, "`texture`");
    FAILS(ashfx_remove_texture(fx, mesh), INVALID_HANDLE, "`texture`");
    FAILS(ashfx_remove_texture(fx, 0), INVALID_HANDLE, "`texture`");

    OK(ashfx_remove_texture(fx, texture));
    OK(ashfx_remove_canvas(fx, canvas));
    OK(ashfx_remove_mesh(fx, mesh));
    OK(ashfx_remove_shader(fx, shader));
    stage.plain_texture(GREEN);
    FAILS(ashfx_remove_texture(fx, texture), INVALID_HANDLE, "`texture`");
    FAILS(ashfx_remove_canvas(fx, canvas), INVALID_HANDLE, "`canvas`");
    FAILS(ashfx_reset_canvas(fx, canvas), INVALID_HANDLE, "`canvas`");
    FAILS(ashfx_resize_canvas(fx, canvas, VkExtent2D()), INVALID_HANDLE, "`canvas`");
    FAILS(ashfx_remove_mesh(fx, mesh), INVALID_HANDLE, "`mesh`");
    FAILS(ashfx_remove_shader(fx, shader), INVALID_HANDLE, "`shader`");

    const Instance wave(stage.fx, "shockwave");
    OK(ashfx_set_texture(wave, "mask", texture));
    stage.begin();
    FAILS(ashfx_draw_instance(fx, wave, nullptr), INVALID_HANDLE, "`mask`");
    FAILS(ashfx_step(fx, canvas, nullptr, 0, nullptr), INVALID_HANDLE, "`canvas`");
    OK(ashfx_discard(fx));
    OK(ashfx_remove_target(fx, stage.view.target));
    FAILS(ashfx_begin_frame(fx, &stage.view, 0), INVALID_HANDLE, "`target`");
}

TEST(bad_values_are_named_and_leave_the_recording_usable) {
    AshfxRenderer *fx = stage.fx;
    FAILS(ashfx_set_copy_mode(fx, AshfxCopyMode(4)), INVALID_ENUM, "`mode` is 4");
    FAILS(ashfx_begin_frame(fx, &stage.view, NAN), NOT_FINITE, "`time`");
    auto outside = stage.view;
    outside.has_viewport = VK_TRUE;
    outside.viewport = {{1, 0}, {320, 180}};
    FAILS(ashfx_begin_frame(fx, &outside, 0), VIEWPORT_OUTSIDE_TARGET, "viewport");
    AshfxStats stats{};
    FAILS(ashfx_get_stats(fx, &stats, sizeof(void *)), STRUCT_SIZE, "AshfxStats");
    const Instance wave(stage.fx, "shockwave");
    auto tween = make(ashfx_tween_init);
    tween.easing = AshfxEasing(9);
    FAILS(ashfx_player_fire_instance(stage.player, 0, wave, &tween, nullptr), INVALID_ENUM,
          "`easing`");

    const Instance trail(stage.fx, "trail");
    OK(ashfx_instance_set_canvas(trail, stage.canvas({8, 8})));
    const Instance whirlpool(stage.fx, "whirlpool");
    stage.begin_on_backdrop(0);
    FAILS(ashfx_draw_instance(fx, wave, "\xff"), INVALID_VALUE, "UTF-8");
    FAILS(ashfx_set_number(wave, "strength", 2), OUT_OF_RANGE, "`strength` is 2");
    FAILS(ashfx_set_vec2(wave, "center", 0, INFINITY), NOT_FINITE, "`center`");
    FAILS(ashfx_draw_instance(fx, whirlpool, nullptr), MISSING_CAMERA, "camera");

    AshfxBrush brush{};
    FAILS(ashfx_draw_trail_instance(fx, trail, &brush, 1, nullptr), STRUCT_SIZE, "initialise");
    brush.struct_size = sizeof brush + 8;
    FAILS(ashfx_draw_trail_instance(fx, trail, &brush, 1, nullptr), STRUCT_SIZE,
          "as new as the header");
    FAILS(ashfx_draw_trail_instance(fx, trail, nullptr, 33, nullptr), OUT_OF_RANGE, "`count` is 33");
    FAILS(ashfx_draw_trail_instance(fx, trail, nullptr, 1, nullptr), NULL, "`brushes`");
    brush = make(ashfx_brush_init);
    FAILS(ashfx_draw_trail_instance(fx, wave, &brush, 1, nullptr), INVALID_VALUE, "a trail");
    brush.motion = AshfxMotion(3);
    FAILS(ashfx_draw_trail_instance(fx, trail, &brush, 1, nullptr), INVALID_ENUM, "`motion`");
    brush.path_count = 2;
    FAILS(ashfx_draw_trail_instance(fx, trail, &brush, 1, nullptr), NULL, "`path`");
    CHECK(stage.finish().rgba == load_png(REFERENCE "backdrop.png").rgba);
}

TEST(calls_out_of_order_are_refused_and_logged) {
    AshfxRenderer *fx = stage.fx;
    const Instance wave(stage.fx, "shockwave");
    const AshfxImageState state = ASHFX_STATE_COLOR_ATTACHMENT;
    FAILS(ashfx_draw_instance(fx, wave, nullptr), NO_RECORDING, "ashfx_begin_frame");
    CHECK(stage.log == decltype(stage.log){{ASHFX_LOG_LEVEL_ERROR, ashfx_error_message()}});
    FAILS(ashfx_record(fx, stage.host.commands, state, state), NO_RECORDING, "ashfx_begin_frame");
    FAILS(ashfx_discard(fx), NO_RECORDING, "ashfx_begin_frame");
    FAILS(ashfx_continue_frame(fx, &stage.view), NO_FRAME, "begin_frame");

    stage.begin();
    FAILS(ashfx_remove_texture(fx, stage.backdrop), RECORDING_OPEN, "ashfx_record");
    stage.begin();
    CHECK(stage.log.back().first == ASHFX_LOG_LEVEL_WARNING);
    FAILS(ashfx_record(fx, stage.host.commands, state, ASHFX_STATE_UNDEFINED), INVALID_VALUE,
          "`exit`");
    OK(ashfx_remove_texture(fx, stage.backdrop));
}

TEST(a_callback_cannot_reenter_or_destroy_its_renderer) {
    struct Intruder {
        AshfxRenderer *fx;
        std::vector<AshfxResult> results;
    } intruder{};
    auto desc = stage.renderer_desc();
    desc.log_user_data = &intruder;
    desc.log = [](void *user_data, AshfxLogLevel, const char *) {
        auto &[fx, results] = *static_cast<Intruder *>(user_data);
        results = {ashfx_disable_timing(fx), ashfx_renderer_destroy(fx)};
    };
    OK(ashfx_renderer_create(&desc, &intruder.fx));
    CHECK(ashfx_discard(intruder.fx) == ASHFX_RESULT_NO_RECORDING);
    CHECK(intruder.results == std::vector<AshfxResult>(2, ASHFX_RESULT_REENTERED));
    OK(ashfx_renderer_destroy(intruder.fx));
}
