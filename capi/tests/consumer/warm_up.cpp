// Building at load time what given clips and effects can need.
#include <thread>

#include "harness.hpp"

static uint32_t pipelines_left(const AshfxWarmUp *warm_up) {
    uint32_t left;
    OK(ashfx_warm_up_build(warm_up, 0, &left));
    return left;
}

TEST(after_a_warm_up_no_frame_builds_a_pipeline) {
    const AshfxClip *clip = load_blast(stage);
    const Instance manga(stage.fx, "manga"), blur(stage.fx, "blur");
    const AshfxInstance *instance = manga;
    const AshfxVec4 red{1, 0, 0, 1};
    auto draw = make(ashfx_draw_init);
    draw.shader = stage.shader(stage.shader_desc("paint.frag", sizeof red));
    draw.push = &red;
    draw.push_size = sizeof red;

    auto desc = make(ashfx_warm_up_desc_init);
    desc.clips = &clip;
    desc.instances = &instance;
    desc.draws = &draw;
    desc.clip_count = desc.instance_count = desc.draw_count = 1;
    AshfxWarmUp *warm_up;
    OK(ashfx_warm_up_create(stage.fx, &stage.view, &desc, &warm_up));
    const uint32_t all = pipelines_left(warm_up);
    OK(ashfx_warm_up_build(warm_up, 2, nullptr));
    CHECK(all > 3 && pipelines_left(warm_up) == all - 2);

    AshfxResult built = ASHFX_RESULT_PANIC;
    std::thread builder([&] { built = ashfx_warm_up_build(warm_up, UINT32_MAX, nullptr); });
    stage.begin();
    OK(ashfx_draw_instance(stage.fx, blur, nullptr));
    stage.finish();
    builder.join();
    CHECK(stage.stats().built_pipelines > 0);
    CHECK(built == ASHFX_RESULT_OK && pipelines_left(warm_up) == 0);
    OK(ashfx_warm_up_destroy(warm_up));

    auto place = make(ashfx_place_init);
    place.center = {100, 80};
    OK(ashfx_player_fire_clip(stage.player, 0, clip, &place, nullptr));
    for (const double time : {0.0, 0.3, 0.9}) {
        stage.begin(time);
        OK(ashfx_draw(stage.fx, &draw, 1, nullptr));
        OK(ashfx_draw_player(stage.fx, stage.player, nullptr));
        OK(ashfx_draw_instance(stage.fx, manga, nullptr));
        stage.finish();
        CHECK(stage.stats().draws > 2 && stage.stats().built_pipelines == 0);
    }
}

TEST(each_misuse_of_a_warm_up_is_named) {
    const Instance water(stage.fx, "whirlpool"), manga(stage.fx, "manga");
    const AshfxInstance *instance = nullptr;
    auto desc = make(ashfx_warm_up_desc_init);
    AshfxWarmUp *warm_up;
    FAILS(ashfx_warm_up_create(stage.fx, &stage.view, nullptr, &warm_up), NULL, "`desc`");
    desc.instance_count = 1;
    FAILS(ashfx_warm_up_create(stage.fx, &stage.view, &desc, &warm_up), NULL, "`instances`");
    desc.instances = &instance;
    FAILS(ashfx_warm_up_create(stage.fx, &stage.view, &desc, &warm_up), NULL, "`instances`");
    instance = water;
    FAILS(ashfx_warm_up_create(stage.fx, &stage.view, &desc, &warm_up), MISSING_CAMERA, "camera");
    CHECK(warm_up == nullptr);
    FAILS(ashfx_warm_up_build(nullptr, 1, nullptr), NULL, "`warm_up`");
    FAILS(ashfx_warm_up_destroy(nullptr), NULL, "`warm_up`");

    instance = manga;
    stage.begin();
    FAILS(ashfx_warm_up_create(stage.fx, &stage.view, &desc, &warm_up), RECORDING_OPEN, "open");
    stage.finish();

    OK(ashfx_warm_up_create(stage.fx, &stage.view, &desc, &warm_up));
    const auto renderer_desc = stage.renderer_desc();
    OK(ashfx_renderer_destroy(stage.fx));
    OK(ashfx_renderer_create(&renderer_desc, &stage.fx));
    FAILS(ashfx_warm_up_build(warm_up, 1, nullptr), INVALID_HANDLE, "renderer");
    OK(ashfx_warm_up_destroy(warm_up));
}
