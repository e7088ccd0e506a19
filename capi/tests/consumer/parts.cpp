// Parts of a player, and visibilities.
#include <cmath>

#include "harness.hpp"

// Orthographic, with y up and 16 units deep, so a playback's distance is its z.
constexpr float DEEP_CAMERA[16] = {1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1.0f / 16, 0, 0, 0, 0, 1};

// Its badge is in the middle of the picture, if `x` is 0.
static AshfxPlaybackId fire_badge(Stage &stage, const AshfxClip *clip, Color color, float z,
                                  float x = 0) {
    auto place = make(ashfx_place_init);
    place.has_position = VK_TRUE;
    place.position = {x - 0.2f, 0, z};
    AshfxPlaybackId playback;
    OK(ashfx_player_fire_clip(stage.player, 0, clip, &place, &playback));
    OK(ashfx_player_set_texture(stage.player, playback, "badge", stage.plain_texture(color)));
    return playback;
}

// Two playbacks in view with the nearer one fired first, one out of view, and a flat one.
struct Skirmish {
    explicit Skirmish(Stage &stage) {
        const AshfxClip *clip = load_blast(stage);
        stage.view.camera = DEEP_CAMERA;
        near_red = fire_badge(stage, clip, RED, 4);
        far_green = fire_badge(stage, clip, GREEN, 12);
        unseen = fire_badge(stage, clip, RED, 8, 50);
        auto place = make(ashfx_place_init);
        place.center = {-20, 20};
        OK(ashfx_player_fire_clip(stage.player, 0, clip, &place, &flat));
        OK(ashfx_player_set_texture(stage.player, flat, "badge", stage.plain_texture(GREEN)));
    }
    AshfxPlaybackId near_red, far_green, unseen, flat;
};

static AshfxPart part_of(AshfxPartKind kind, AshfxPlaybackId playback = 0) {
    auto part = make(ashfx_part_init);
    part.kind = kind;
    part.playback = playback;
    return part;
}

static Picture play_parts(Stage &stage, std::initializer_list<AshfxPart> parts) {
    stage.begin(0.25);
    for (const AshfxPart &part : parts) {
        OK(ashfx_draw_player_part(stage.fx, stage.player, &part, nullptr));
    }
    return stage.finish();
}

TEST(each_part_of_a_player_draws_its_own_playbacks) {
    const Skirmish fired(stage);
    // The colours of the badges in the world, and of the flat one.
    const auto shows = [&](AshfxPart part, Color middle, Color corner) {
        const Picture picture = play_parts(stage, {part});
        return pixel(picture, 160, 90) == middle && pixel(picture, 20, 20) == corner;
    };
    AshfxPart behind = part_of(ASHFX_PART_KIND_DISTANCES), before = behind;
    behind.near_distance = before.far_distance = 8;
    CHECK(shows(make(ashfx_part_init), RED, GREEN));
    CHECK(shows(part_of(ASHFX_PART_KIND_WORLD), RED, BLACK));
    CHECK(shows(part_of(ASHFX_PART_KIND_SCREEN), BLACK, GREEN));
    CHECK(shows(part_of(ASHFX_PART_KIND_OPAQUE), BLACK, BLACK));
    CHECK(shows(behind, GREEN, BLACK) && shows(before, RED, BLACK));
    CHECK(shows(part_of(ASHFX_PART_KIND_WORLD_OF, fired.far_green), GREEN, BLACK));
    CHECK(shows(part_of(ASHFX_PART_KIND_WORLD_OF, fired.flat), BLACK, BLACK));
    CHECK(shows(part_of(ASHFX_PART_KIND_PLAYBACK, fired.flat), BLACK, GREEN));
    CHECK(shows(part_of(ASHFX_PART_KIND_PLAYBACK, 0), BLACK, BLACK));

    stage.begin(0.25);
    OK(ashfx_draw_player(stage.fx, stage.player, nullptr));
    const Picture whole = stage.finish();
    CHECK(play_parts(stage, {behind, before, part_of(ASHFX_PART_KIND_SCREEN)}).rgba == whole.rgba);
}

TEST(visibilities_tell_where_playbacks_are) {
    const Skirmish fired(stage);
    stage.begin(0.25);
    AshfxVisibility all[3] = {}, one;
    uint32_t count;
    OK(ashfx_get_visible_playbacks(stage.fx, stage.player, nullptr, sizeof *all, 0, &count));
    CHECK(count == 2);
    OK(ashfx_get_visible_playbacks(stage.fx, stage.player, all, sizeof *all, 1, &count));
    CHECK(count == 2 && all[0].playback == fired.far_green && all[1].struct_size == 0);
    OK(ashfx_get_visible_playbacks(stage.fx, stage.player, all, sizeof *all, 3, &count));
    CHECK(all[0].distance == 12 && all[0].is_in_view && all[2].struct_size == 0);
    CHECK(all[1].distance == 4 && all[1].playback == fired.near_red);

    OK(ashfx_get_visibility(stage.fx, stage.player, fired.unseen, &one, sizeof one));
    CHECK(one.playback == fired.unseen && !one.is_in_view && one.distance == 8);
    CHECK(one.center.x == 49.8f && one.center.y == 0 && one.center.z == 8);
    // It holds the badge's far corner, and is within the corners of the shockwave's quad.
    CHECK(one.radius > 0.52f && one.radius < 1.07f);
    OK(ashfx_get_visibility(stage.fx, stage.player, fired.flat, &one, sizeof one));
    CHECK(one.playback == 0 && !one.is_in_view);
    stage.finish();

    stage.view.camera = nullptr;
    stage.begin(0.25);
    OK(ashfx_get_visible_playbacks(stage.fx, stage.player, all, sizeof *all, 3, &count));
    CHECK(count == 0);
    stage.finish();
}

TEST(a_steady_frame_of_parts_and_visibilities_does_not_allocate) {
    const Skirmish fired(stage);
    const auto frame = [&] {
        stage.begin(0.25);
        AshfxVisibility all[2], one;
        uint32_t count;
        OK(ashfx_get_visible_playbacks(stage.fx, stage.player, all, sizeof *all, 2, &count));
        OK(ashfx_get_visibility(stage.fx, stage.player, fired.unseen, &one, sizeof one));
        for (const AshfxVisibility &visibility : all) {
            const AshfxPart part = part_of(ASHFX_PART_KIND_WORLD_OF, visibility.playback);
            OK(ashfx_draw_player_part(stage.fx, stage.player, &part, "world"));
        }
        return stage.finish();
    };
    for (int i = 0; i < 6; ++i) frame();
    const size_t when_warm = heap_allocations;
    CHECK(pixel(frame(), 160, 90) == RED && heap_allocations == when_warm);
}

TEST(misused_parts_and_visibilities_are_named) {
    AshfxRenderer *fx = stage.fx;
    const AshfxPlayer *player = stage.player;
    AshfxPart part = part_of(ASHFX_PART_KIND_DISTANCES), bare{};
    AshfxVisibility one;
    uint32_t count = 7;
    FAILS(ashfx_draw_player_part(fx, player, &part, nullptr), NO_RECORDING, "ashfx_begin_frame");
    FAILS(ashfx_get_visibility(fx, player, 0, &one, sizeof one), NO_RECORDING, "ashfx_begin_frame");
    FAILS(ashfx_get_visible_playbacks(fx, player, &one, sizeof one, 1, &count), NO_RECORDING, "open");
    CHECK(count == 0);

    stage.begin();
    FAILS(ashfx_draw_player_part(nullptr, player, &part, nullptr), NULL, "`renderer`");
    FAILS(ashfx_draw_player_part(fx, nullptr, &part, nullptr), NULL, "`player`");
    FAILS(ashfx_draw_player_part(fx, player, nullptr, nullptr), NULL, "`part`");
    FAILS(ashfx_draw_player_part(fx, player, &bare, nullptr), STRUCT_SIZE, "AshfxPart");
    for (const float far_distance : {-1.0f, NAN}) {
        part.far_distance = far_distance;
        FAILS(ashfx_draw_player_part(fx, player, &part, nullptr), INVALID_VALUE, "`far_distance`");
    }
    part.kind = AshfxPartKind(7);
    FAILS(ashfx_draw_player_part(fx, player, &part, nullptr), INVALID_ENUM, "`kind`");

    FAILS(ashfx_get_visibility(fx, nullptr, 0, &one, sizeof one), NULL, "`player`");
    FAILS(ashfx_get_visibility(fx, player, 0, nullptr, sizeof one), NULL, "`visibility`");
    FAILS(ashfx_get_visibility(fx, player, 0, &one, 4), STRUCT_SIZE, "AshfxVisibility");
    FAILS(ashfx_get_visible_playbacks(fx, nullptr, &one, sizeof one, 1, &count), NULL, "`player`");
    FAILS(ashfx_get_visible_playbacks(fx, player, nullptr, sizeof one, 1, &count), NULL, "`visibilities`");
    FAILS(ashfx_get_visible_playbacks(fx, player, &one, sizeof one, 1, nullptr), NULL, "`count`");
    FAILS(ashfx_get_visible_playbacks(fx, player, &one, 4, 1, &count), STRUCT_SIZE, "AshfxVisibility");
    stage.finish();
}
