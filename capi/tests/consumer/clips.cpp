// Packed clips.
#include <cmath>
#include <fstream>
#include <iterator>

#include "harness.hpp"

std::string blast_bytes() {
    std::ifstream file("blast.ashfx", std::ios::binary);
    CHECK(file.is_open());
    return {std::istreambuf_iterator<char>(file), {}};
}

const AshfxClip *load_blast(Stage &stage) {
    const std::string bytes = blast_bytes();
    const AshfxClip *clip;
    OK(ashfx_clip_load(stage.fx, bytes.data(), bytes.size(), &clip));
    return clip;
}

static AshfxPlaybackId fire_at(Stage &stage, const AshfxClip *clip, AshfxVec2 center) {
    auto place = make(ashfx_place_init);
    place.center = center;
    AshfxPlaybackId playback;
    OK(ashfx_player_fire_clip(stage.player, 0, clip, &place, &playback));
    return playback;
}

static Picture play_on_backdrop(Stage &stage, double time) {
    stage.begin_on_backdrop(time);
    OK(ashfx_draw_player(stage.fx, stage.player, nullptr));
    return stage.finish();
}

static std::pair<AshfxPlaybackId, AshfxResult> first_failure(Stage &stage) {
    std::pair<AshfxPlaybackId, AshfxResult> failure;
    OK(ashfx_player_get_failure(stage.player, 0, &failure.first, &failure.second));
    return failure;
}

TEST(a_clip_describes_itself) {
    const AshfxClip *clip = load_blast(stage);
    AshfxClipInfo info;
    OK(ashfx_clip_get_info(clip, &info, sizeof info));
    CHECK(info.duration == 1 && info.parameter_count == 3 && !info.needs_camera);
    AshfxParameter power, tint, badge;
    OK(ashfx_clip_get_parameter(clip, 0, &power, sizeof power));
    OK(ashfx_clip_get_parameter(clip, 1, &tint, sizeof tint));
    OK(ashfx_clip_get_parameter(clip, 2, &badge, sizeof badge));
    CHECK(power.name == std::string("power") && power.about == std::string("How hard it pushes"));
    CHECK(power.default_value[0] == 1 && power.range_min == 0 && power.range_max == 2);
    CHECK(tint.kind == ASHFX_PARAMETER_KIND_RGB && tint.number_count == 3);
    CHECK(badge.kind == ASHFX_PARAMETER_KIND_TEXTURE && !badge.default_value);
}

TEST(a_layer_is_timed_under_its_clips_name) {
    const AshfxClip *clip = load_blast(stage);
    fire_at(stage, clip, {160, 90});
    OK(ashfx_enable_timing(stage.fx, stage.host.queue_family));
    const auto is_timed = [&](const std::string &label) {
        for (int frame = 0; frame < 3; ++frame) play_on_backdrop(stage, 0.25);
        AshfxTiming timings[32];
        uint32_t count;
        OK(ashfx_get_timings(stage.fx, timings, sizeof *timings, 32, &count));
        CHECK(count <= 32);
        for (uint32_t index = 0; index < count; ++index)
            if (timings[index].label == label) return true;
        return false;
    };
    CHECK(is_timed("blast / glow.frag"));
    OK(ashfx_clip_set_name(clip, "mine"));
    CHECK(is_timed("mine / glow.frag"));
    FAILS(ashfx_clip_set_name(nullptr, "mine"), NULL, "`clip`");
    FAILS(ashfx_clip_set_name(clip, nullptr), NULL, "`name`");
}

// ../installed/ does the same from Rust, and compares.
TEST(clips_are_placed_moved_set_and_cancelled) {
    const AshfxClip *clip = load_blast(stage);
    const AshfxPlaybackId moved = fire_at(stage, clip, {10, 10});
    auto place = make(ashfx_place_init);
    place.center = {80, 60};
    place.scale = 1.5f;
    place.rotation = 1.5f;
    OK(ashfx_player_move_clip(stage.player, moved, &place));
    const double power = 2, tint[] = {0, 0.5, 1};
    OK(ashfx_player_set_parameter(stage.player, moved, "power", &power, 1));
    OK(ashfx_player_set_parameter(stage.player, moved, "tint", tint, 3));
    OK(ashfx_player_set_texture(stage.player, moved, "badge", stage.plain_texture(RED)));

    place = make(ashfx_place_init);
    place.has_position = VK_TRUE;
    place.position = {0.5f, 0.25f, 0.5f};
    place.orientation = {0, 0.25f, 0.25f, 1};
    place.facing = ASHFX_FACING_PLANE;
    OK(ashfx_player_fire_clip(stage.player, 0.125, clip, &place, nullptr));
    OK(ashfx_player_fire_clip(stage.player, 0, clip, nullptr, nullptr));
    const AshfxPlaybackId cancelled = fire_at(stage, clip, {160, 90});
    OK(ashfx_player_cancel(stage.player, cancelled));

    stage.view.camera = IDENTITY;
    const Picture picture = play_on_backdrop(stage, 0.25);
    CHECK(first_failure(stage).first == 0 && pixel(picture, 84, 120) == RED);
    save_png("clips.png", picture);
}

TEST(speeds_hit_stops_and_a_stop_change_when_a_clip_is_where) {
    const AshfxClip *clip = load_blast(stage);
    const AshfxPlaybackId id = fire_at(stage, clip, {160, 90});
    const Picture expected = play_on_backdrop(stage, 0.25);
    OK(ashfx_player_set_seed(stage.player, id, 7));
    OK(ashfx_player_hit_stop(stage.player, 0, 1));
    OK(ashfx_player_set_speed(stage.player, 0, 2));
    OK(ashfx_player_hit_stop_playback(stage.player, id, 1, 1));
    OK(ashfx_player_set_playback_speed(stage.player, id, 1, 0.25));
    CHECK(play_on_backdrop(stage, 2).rgba == expected.rgba);
    OK(ashfx_player_teleport_clip(stage.player, id, nullptr));
    OK(ashfx_player_stop(stage.player, id, 2));
    VkBool32 is_playing = VK_TRUE;
    OK(ashfx_player_is_playing(stage.player, id, 2, &is_playing));
    CHECK(!is_playing);
    FAILS(ashfx_player_set_speed(stage.player, 0, -1), OUT_OF_RANGE, "`speed`");
    FAILS(ashfx_player_stop(stage.player, 0, 2), INVALID_HANDLE, "`playback`");
}

TEST(a_steady_frame_of_clips_does_not_allocate) {
    const AshfxClip *clip = load_blast(stage);
    const auto frame = [&] {
        const AshfxPlaybackId playback = fire_at(stage, clip, {160, 90});
        const double power = 0.5;
        OK(ashfx_player_move_clip(stage.player, playback, nullptr));
        OK(ashfx_player_set_parameter(stage.player, playback, "power", &power, 1));
        OK(ashfx_player_set_texture(stage.player, playback, "badge", stage.backdrop));
        play_on_backdrop(stage, 0.25);
        OK(ashfx_player_cancel(stage.player, playback));
    };
    for (int i = 0; i < 6; ++i) frame();
    const size_t when_warm = heap_allocations;
    frame();
    CHECK(heap_allocations == when_warm && stage.stats().draws == 4);
}

TEST(unloading_a_clip_frees_it_and_fails_its_playbacks) {
    const Picture bare = play_on_backdrop(stage, 0.25);
    const uint64_t before = stage.memory().textures;
    const AshfxClip *clip = load_blast(stage);
    const AshfxPlaybackId playback = fire_at(stage, clip, {160, 90});
    CHECK(play_on_backdrop(stage, 0.25).rgba != bare.rgba && stage.memory().textures > before);

    OK(ashfx_clip_unload(stage.fx, clip));
    CHECK(play_on_backdrop(stage, 0.25).rgba == bare.rgba);
    CHECK(first_failure(stage) == std::pair(playback, AshfxResult(ASHFX_RESULT_INVALID_HANDLE)));
    OK(ashfx_reclaim_memory(stage.fx));
    CHECK(stage.memory().textures == before);
}

TEST(a_player_outlives_the_renderer_of_its_clip) {
    Stage other(stage.host);
    const AshfxPlaybackId playback = fire_at(stage, load_blast(other), {160, 90});
    OK(ashfx_renderer_destroy(other.fx));
    other.fx = nullptr;
    play_on_backdrop(stage, 0.25);
    CHECK(first_failure(stage) == std::pair(playback, AshfxResult(ASHFX_RESULT_INVALID_HANDLE)));
}

TEST(cut_damaged_and_newer_clips_are_named) {
    const std::string whole = blast_bytes();
    const AshfxClip *clip = load_blast(stage);
    for (const size_t size : {size_t(0), size_t(5), size_t(19), whole.size() / 2, whole.size() - 1}) {
        FAILS(ashfx_clip_load(stage.fx, whole.data(), size, &clip), CLIP_CUT_OFF, "cut off");
        CHECK(clip == nullptr);
    }
    std::string bytes = "version = 1\nduration = 1\n";
    FAILS(ashfx_clip_load(stage.fx, bytes.data(), bytes.size(), &clip), NOT_PACKED_CLIP, "ashfx pack");
    bytes = whole;
    bytes[bytes.size() / 2] ^= 1;
    FAILS(ashfx_clip_load(stage.fx, bytes.data(), bytes.size(), &clip), CLIP_DAMAGED, "checksum");
    bytes = whole;
    bytes[8] = 99;
    FAILS(ashfx_clip_load(stage.fx, bytes.data(), bytes.size(), &clip), CLIP_TOO_NEW, "version 99");

    // A clip may lie anywhere in an archive.
    bytes = "?" + whole;
    OK(ashfx_clip_load(stage.fx, bytes.data() + 1, whole.size(), &clip));
}

TEST(a_misused_clip_is_named) {
    const std::string bytes = blast_bytes();
    const AshfxClip *clip = load_blast(stage), *none;
    FAILS(ashfx_clip_load(nullptr, bytes.data(), bytes.size(), &none), NULL, "`renderer`");
    FAILS(ashfx_clip_load(stage.fx, nullptr, bytes.size(), &none), NULL, "`bytes`");
    FAILS(ashfx_clip_load(stage.fx, bytes.data(), bytes.size(), nullptr), NULL, "`clip`");
    FAILS(ashfx_clip_unload(nullptr, clip), NULL, "`renderer`");
    FAILS(ashfx_clip_unload(stage.fx, nullptr), NULL, "`clip`");
    Stage other(stage.host);
    FAILS(ashfx_clip_unload(other.fx, clip), INVALID_HANDLE, "`clip`");
    stage.begin();
    FAILS(ashfx_clip_load(stage.fx, bytes.data(), bytes.size(), &none), RECORDING_OPEN, "open");
    FAILS(ashfx_clip_unload(stage.fx, clip), RECORDING_OPEN, "open");
    stage.finish();

    AshfxClipInfo info;
    AshfxParameter parameter;
    FAILS(ashfx_clip_get_info(nullptr, &info, sizeof info), NULL, "`clip`");
    FAILS(ashfx_clip_get_info(clip, nullptr, sizeof info), NULL, "`info`");
    FAILS(ashfx_clip_get_info(clip, &info, 4), STRUCT_SIZE, "AshfxClipInfo");
    FAILS(ashfx_clip_get_parameter(nullptr, 0, &parameter, sizeof parameter), NULL, "`clip`");
    FAILS(ashfx_clip_get_parameter(clip, 3, &parameter, sizeof parameter), OUT_OF_RANGE, "`index`");
    OK(ashfx_clip_unload(stage.fx, clip));
}

TEST(a_misused_playback_of_a_clip_is_named) {
    AshfxPlayer *player = stage.player;
    const AshfxClip *clip = load_blast(stage);
    AshfxPlaybackId id = 7;
    AshfxPlace place{};
    FAILS(ashfx_player_fire_clip(nullptr, 0, clip, nullptr, &id), NULL, "`player`");
    FAILS(ashfx_player_fire_clip(player, 0, nullptr, nullptr, &id), NULL, "`clip`");
    FAILS(ashfx_player_fire_clip(player, NAN, clip, nullptr, &id), NOT_FINITE, "");
    FAILS(ashfx_player_fire_clip(player, 0, clip, &place, &id), STRUCT_SIZE, "AshfxPlace");
    place = make(ashfx_place_init);
    place.scale = -1;
    FAILS(ashfx_player_fire_clip(player, 0, clip, &place, &id), OUT_OF_RANGE, "`scale`");
    CHECK(id == 0);

    id = fire_at(stage, clip, {160, 90});
    place.scale = 1;
    place.center.x = NAN;
    const double ones[] = {1, 1}, nan = NAN;
    FAILS(ashfx_player_move_clip(nullptr, id, nullptr), NULL, "`player`");
    FAILS(ashfx_player_move_clip(player, id, &place), NOT_FINITE, "`center`");
    FAILS(ashfx_player_set_parameter(nullptr, id, "power", ones, 1), NULL, "`player`");
    FAILS(ashfx_player_set_parameter(player, id, nullptr, ones, 1), NULL, "`parameter`");
    FAILS(ashfx_player_set_parameter(player, id, "power", nullptr, 1), NULL, "`numbers`");
    FAILS(ashfx_player_set_parameter(player, id, "pwoer", ones, 1), UNKNOWN_PARAMETER, "power");
    FAILS(ashfx_player_set_parameter(player, id, "power", ones, 2), INVALID_VALUE, "`power`");
    FAILS(ashfx_player_set_parameter(player, id, "power", &nan, 1), NOT_FINITE, "`power`");
    FAILS(ashfx_player_set_parameter(player, id, "badge", ones, 1), INVALID_VALUE, "`badge`");
    FAILS(ashfx_player_set_texture(nullptr, id, "badge", stage.backdrop), NULL, "`player`");
    FAILS(ashfx_player_set_texture(player, id, "power", stage.backdrop), INVALID_VALUE, "`power`");
    FAILS(ashfx_player_set_texture(player, id, "badge", 0), INVALID_HANDLE, "`texture`");

    place.has_position = VK_TRUE;
    OK(ashfx_player_move_clip(player, id, &place));
    play_on_backdrop(stage, 0.25);
    CHECK(first_failure(stage) == std::pair(id, AshfxResult(ASHFX_RESULT_MISSING_CAMERA)));

    OK(ashfx_player_cancel(player, id));
    FAILS(ashfx_player_move_clip(player, id, nullptr), INVALID_HANDLE, "`playback`");
    FAILS(ashfx_player_set_parameter(player, id, "power", ones, 1), INVALID_HANDLE, "`playback`");
    FAILS(ashfx_player_set_texture(player, id, "badge", stage.backdrop), INVALID_HANDLE, "`playback`");
}
