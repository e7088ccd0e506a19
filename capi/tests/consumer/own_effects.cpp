// The host's own shaders, draws and canvas steps.
#include <cstdlib>

#include "harness.hpp"

static AshfxDraw paint(AshfxShaderId shader, const AshfxVec4 &color) {
    auto draw = make(ashfx_draw_init);
    draw.shader = shader;
    draw.push = &color;
    draw.push_size = sizeof color;
    return draw;
}

static const AshfxVec4 RED_PAINT{1, 0, 0, 1}, GREEN_PAINT{0, 1, 0, 1}, WHITE_PAINT{1, 1, 1, 1};

TEST(flat_shapes_cover_their_own_pixels) {
    const AshfxShaderId shader = stage.shader(stage.shader_desc("paint.frag", 16));
    const AshfxRect left{0, 0, 0.5f, 1}, right{0.5f, 0, 0.5f, 1};
    std::vector<AshfxDraw> draws(5, paint(shader, RED_PAINT));
    draws[0] = paint(shader, GREEN_PAINT);
    for (size_t i = 1; i < 5; ++i) {
        draws[i].center = {60.0f * float(i), 90};
        draws[i].size = {40, 40};
    }
    draws[1].shape = ASHFX_SHAPE_QUAD;
    draws[1].size = {100, 10};
    draws[1].rotation = 1.5707963f;
    draws[2].shape = draws[3].shape = ASHFX_SHAPE_PARTS;
    draws[2].part_count = draws[3].part_count = 1;
    draws[2].parts = &left;
    draws[3].parts = &right;
    draws[4].shape = ASHFX_SHAPE_RING;
    draws[4].inner_radius = 0.5f;
    draws[4].outer_radius = 1;
    stage.begin();
    OK(ashfx_draw(stage.fx, draws.data(), 5, nullptr));
    const Picture picture = stage.finish();
    CHECK(pixel(picture, 60, 130) == RED && pixel(picture, 80, 90) == GREEN);
    CHECK(pixel(picture, 110, 90) == RED && pixel(picture, 130, 90) == GREEN);
    CHECK(pixel(picture, 190, 90) == RED && pixel(picture, 170, 90) == GREEN);
    CHECK(pixel(picture, 255, 90) == RED && pixel(picture, 240, 90) == GREEN);
}

TEST(a_scratch_pass_feeds_a_blur_to_the_draw_after_it) {
    auto desc = stage.shader_desc("glow.frag", 0);
    desc.variants = 2;
    AshfxDraw draws[] = {make(ashfx_draw_init), make(ashfx_draw_init)};
    draws[1].shader = stage.shader(desc);
    desc.shader_for = ASHFX_SHADER_FOR_SCRATCH;
    draws[0].shader = stage.shader(desc);
    const uint32_t first_pass = 0;
    draws[1].variant = 1;
    draws[1].blur = 0;
    draws[1].scratch = &first_pass;
    draws[1].scratch_count = 1;
    draws[1].first_scratch_slot = 2;
    const AshfxTextureId red = stage.plain_texture(RED), green = stage.plain_texture(GREEN);
    stage.begin();
    stage.draw_sprite(red, {50, 90}, {100, 180});
    stage.draw_sprite(green, {150, 90}, {100, 180});
    FAILS(ashfx_draw_with_passes(stage.fx, draws, 2, nullptr), SHADER_MISMATCH, "`blur`");
    FAILS(ashfx_draw_with_passes(stage.fx, draws, 0, nullptr), INVALID_VALUE, "`count`");
    FAILS(ashfx_draw(stage.fx, &draws[1], 1, nullptr), INVALID_VALUE, "`scratch`");
    draws[0].blur = 5;
    OK(ashfx_draw_with_passes(stage.fx, draws, 2, nullptr));
    const Picture picture = stage.finish();
    CHECK(pixel(picture, 50, 90) == RED && pixel(picture, 150, 90) == GREEN);
    CHECK(pixel(picture, 96, 90) != RED && pixel(picture, 104, 90) != GREEN);
}

TEST(shakes_add_up_unless_the_host_takes_them) {
    const AshfxTextureId red = stage.plain_texture(RED);
    AshfxVec2 taken{};
    const auto shaken = [&](bool takes) {
        stage.begin();
        stage.draw_sprite(red, {100, 100}, {4, 4});
        OK(ashfx_shake(stage.fx, {10, 0}, nullptr));
        OK(ashfx_shake(stage.fx, {2, -8}, "quake"));
        if (takes) OK(ashfx_take_shake(stage.fx, &taken));
        return stage.finish();
    };
    Picture picture = shaken(false);
    CHECK(pixel(picture, 112, 92) == RED && pixel(picture, 100, 100) == BLACK);
    CHECK(stage.stats().passes == 2);
    picture = shaken(true);
    CHECK(pixel(picture, 100, 100) == RED && taken.x == 12 && taken.y == -8);
    CHECK(stage.stats().passes == 1);
    FAILS(ashfx_take_shake(stage.fx, &taken), NO_RECORDING, "no recording");
}

TEST(each_reach_copies_what_it_declares) {
    const AshfxVec2 offset{-10, 0};
    auto draw = make(ashfx_draw_init);
    draw.shader = stage.shader(stage.shader_desc("shift.frag", 8));
    draw.push = &offset;
    draw.push_size = sizeof offset;
    draw.shape = ASHFX_SHAPE_QUAD;
    draw.center = {100, 100};
    draw.size = {20, 20};
    draw.reach = 10;
    draw.offsets[0] = offset;
    draw.read_rect = {80, 90, 20, 20};
    const AshfxTextureId red = stage.plain_texture(RED);
    const auto shifted = [&](AshfxReads reads) {
        draw.reads = reads;
        stage.begin();
        stage.draw_sprite(red, {85, 100}, {10, 10});
        OK(ashfx_draw(stage.fx, &draw, 1, nullptr));
        return pixel(stage.finish(), 95, 100);
    };
    uint64_t before = 0;
    for (const auto reads :
         {ASHFX_READS_RECT, ASHFX_READS_OFFSETS, ASHFX_READS_WITHIN, ASHFX_READS_EVERYTHING}) {
        CHECK(shifted(reads) == RED && stage.stats().copied_pixels > before);
        before = stage.stats().copied_pixels;
    }
    OK(ashfx_set_copy_mode(stage.fx, ASHFX_COPY_MODE_SHOW_REACH));
    draw.reach = 1;
    CHECK(shifted(ASHFX_READS_WITHIN) == Color{255, 0, 255, 255});
}

TEST(each_blend_meets_the_target_in_its_own_way) {
    const AshfxVec4 half_red{1, 0, 0, 0.5f};
    const std::pair<AshfxBlend, Color> cases[] = {
        {ASHFX_BLEND_DEFAULT, {255, 0, 0, 0}},       {ASHFX_BLEND_REPLACE, {255, 0, 0, 128}},
        {ASHFX_BLEND_REPLACE_COLOR, {255, 0, 0, 0}}, {ASHFX_BLEND_OVER, {128, 128, 0, 128}},
        {ASHFX_BLEND_OVER_COLOR, {128, 128, 0, 0}},  {ASHFX_BLEND_ADD, {128, 255, 0, 0}}};
    for (const auto &[blend, expected] : cases) {
        auto desc = stage.shader_desc("paint.frag", 16);
        desc.blend = blend;
        const AshfxDraw draw = paint(stage.shader(desc), half_red);
        stage.host.begin_commands();
        stage.host.clear(stage.image, {{0, 1, 0, 0}});
        OK(ashfx_begin_frame(stage.fx, &stage.view, 0));
        OK(ashfx_draw(stage.fx, &draw, 1, nullptr));
        const Color got = pixel(stage.finish(), 5, 5);
        for (size_t i = 0; i < 4; ++i) CHECK(std::abs(got[i] - expected[i]) <= 1);
    }
}

TEST(meshes_and_strips_are_placed_by_the_camera_and_make_depth_readable) {
    auto desc = stage.shader_desc("paint.frag", 16);
    desc.shader_for = ASHFX_SHADER_FOR_MESHES;
    AshfxDraw mesh = paint(stage.shader(desc), WHITE_PAINT);
    const AshfxTextureId textures[] = {0, stage.plain_texture(RED)};
    mesh.shape = ASHFX_SHAPE_MESH;
    mesh.mesh = stage.quarter_mesh();
    mesh.model[12] = 1;
    mesh.textures = textures;
    mesh.texture_count = 2;

    desc.shader_for = ASHFX_SHADER_FOR_STRIPS;
    desc.vertex = stage.spirv("strip.vert").data();
    desc.vertex_size = stage.spirv("strip.vert").size();
    AshfxDraw strips = paint(stage.shader(desc), GREEN_PAINT);
    strips.shape = ASHFX_SHAPE_STRIPS;
    strips.strip_count = 1;
    strips.strip_vertices = 4;
    strips.bounds_min = {-1, 0, 0.5f};
    strips.bounds_max = {1, 1, 0.5f};

    AshfxDraw flat = paint(stage.shader(stage.shader_desc("paint.frag", 16)), RED_PAINT);
    flat.reads_depth = VK_TRUE;

    stage.view.camera = IDENTITY;
    stage.begin();
    VkBool32 before, after;
    OK(ashfx_has_readable_depth(stage.fx, &before));
    FAILS(ashfx_draw(stage.fx, &flat, 1, nullptr), DEPTH_NOT_READABLE, "depth");
    OK(ashfx_draw(stage.fx, &mesh, 1, nullptr));
    OK(ashfx_draw(stage.fx, &strips, 1, nullptr));
    OK(ashfx_has_readable_depth(stage.fx, &after));
    const Picture picture = stage.finish();
    CHECK(!before && after && stage.stats().culled == 0);
    CHECK(pixel(picture, 240, 45) == RED && pixel(picture, 80, 45) == BLACK);
    CHECK(pixel(picture, 80, 135) == GREEN && pixel(picture, 240, 135) == BLACK);
}

TEST(a_vertex_stage_places_generated_quads_by_their_data) {
    auto desc = stage.shader_desc("paint.frag", 16);
    desc.shader_for = ASHFX_SHADER_FOR_GENERATED;
    desc.vertex = stage.spirv("row.vert").data();
    desc.vertex_size = stage.spirv("row.vert").size();
    const AshfxVec2 pitch = {40, 0};
    AshfxDraw row = paint(stage.shader(desc), GREEN_PAINT);
    row.shape = ASHFX_SHAPE_GENERATED;
    row.piece_count = 3;
    row.bounds_max = {100, 20, 0};
    row.data_size = sizeof pitch;
    stage.begin();
    FAILS(ashfx_draw(stage.fx, &row, 1, nullptr), NULL, "`data`");
    row.data = &pitch;
    OK(ashfx_draw(stage.fx, &row, 1, nullptr));
    const Picture picture = stage.finish();
    CHECK(pixel(picture, 10, 10) == GREEN && pixel(picture, 90, 10) == GREEN);
    CHECK(pixel(picture, 30, 10) == BLACK && pixel(picture, 130, 10) == BLACK);
}

TEST(a_flat_shader_has_its_own_vertex_stage) {
    auto desc = stage.shader_desc("paint.frag", 16);
    desc.vertex = stage.spirv("squeezed.vert").data();
    desc.vertex_size = stage.spirv("squeezed.vert").size();
    AshfxDraw squeezed = paint(stage.shader(desc), GREEN_PAINT);
    stage.begin();
    squeezed.cull = AshfxCull(3);
    FAILS(ashfx_draw(stage.fx, &squeezed, 1, nullptr), INVALID_ENUM, "`cull`");
    squeezed.cull = ASHFX_CULL_NONE;
    OK(ashfx_draw(stage.fx, &squeezed, 1, nullptr));
    const Picture picture = stage.finish();
    CHECK(pixel(picture, 80, 90) == GREEN && pixel(picture, 240, 90) == BLACK);
}

TEST(a_mesh_shader_has_its_own_vertex_stage_and_normals) {
    const AshfxVec3 positions[] = {{-1, -1, 0.5f}, {0, -1, 0.5f}, {-1, 1, 0.5f}};
    const AshfxVec3 normals[] = {{1, 0, 0}, {1, 0, 0}, {1, 0, 0}};
    const AshfxVec2 uvs[3] = {};
    const uint32_t indices[] = {0, 1, 2};
    auto mesh = make(ashfx_mesh_desc_init);
    mesh.vertex_count = mesh.index_count = 3;
    mesh.positions = positions;
    mesh.uvs = uvs;
    mesh.normals = normals;
    mesh.indices = indices;

    auto desc = stage.shader_desc("paint.frag", 16);
    desc.shader_for = ASHFX_SHADER_FOR_MESHES;
    desc.vertex = stage.spirv("along_normal.vert").data();
    desc.vertex_size = stage.spirv("along_normal.vert").size();
    desc.displacement = 1;
    AshfxDraw moved = paint(stage.shader(desc), GREEN_PAINT);
    moved.shape = ASHFX_SHAPE_MESH;
    AshfxDraw without_normals = moved;
    without_normals.mesh = stage.quarter_mesh();
    OK(ashfx_add_mesh(stage.fx, &mesh, &moved.mesh));

    stage.view.camera = IDENTITY;
    stage.begin();
    FAILS(ashfx_draw(stage.fx, &without_normals, 1, nullptr), SHADER_MISMATCH, "reads normals");
    OK(ashfx_draw(stage.fx, &moved, 1, nullptr));
    const Picture picture = stage.finish();
    CHECK(pixel(picture, 200, 45) == GREEN && pixel(picture, 40, 45) == BLACK);
}

TEST(a_hosts_material_gets_the_cloaks_noise) {
    (void)stage; // The call needs no renderer.
    std::vector<uint8_t> texels(4 * ASHFX_CLOAK_NOISE_SIZE * ASHFX_CLOAK_NOISE_SIZE);
    FAILS(ashfx_cloak_default_noise(texels.data(), texels.size() - 1), INVALID_VALUE, "`size`");
    OK(ashfx_cloak_default_noise(texels.data(), texels.size()));
    CHECK(texels.back() == 255 && texels[0] != texels[4 * 40]);
}

TEST(steps_build_on_each_other_and_an_abandoned_one_is_taken_back) {
    const AshfxCanvasId canvases[] = {0, stage.canvas({8, 8}, VK_FORMAT_R8G8B8A8_UNORM)};
    auto desc = stage.shader_desc("paint.frag", 16);
    AshfxDraw show = paint(stage.shader(desc), WHITE_PAINT);
    desc.shader_for = ASHFX_SHADER_FOR_CANVAS;
    desc.canvas_format = VK_FORMAT_R8G8B8A8_UNORM;
    desc.variants = 2;
    const AshfxVec4 increase{10.0f / 255, 0, 0, 0};
    AshfxDraw add = paint(stage.shader(desc), increase);
    add.variant = 1;
    add.canvases = show.canvases = canvases;
    add.canvas_count = show.canvas_count = 2;
    const auto begin_and_step = [&] {
        stage.begin();
        OK(ashfx_step(stage.fx, canvases[1], &add, 1, "add"));
        OK(ashfx_draw(stage.fx, &show, 1, "show"));
    };
    begin_and_step();
    CHECK(pixel(stage.finish(), 5, 5)[0] == 10);
    begin_and_step();
    OK(ashfx_record(stage.fx, stage.host.commands, ASHFX_STATE_COLOR_ATTACHMENT,
                    ASHFX_STATE_TRANSFER_SRC));
    OK(ashfx_abandon_frame(stage.fx));
    begin_and_step();
    CHECK(pixel(stage.finish(), 5, 5)[0] == 20);

    // Giving up a frame that failed to begin must not take back the one before.
    FAILS(ashfx_begin_frame(stage.fx, nullptr, 0), NULL, "`view`");
    OK(ashfx_abandon_frame(stage.fx));
    begin_and_step();
    CHECK(pixel(stage.finish(), 5, 5)[0] == 30 && stage.stats().steps == 1);
}

TEST(a_bad_draw_is_named_and_takes_its_effect_with_it) {
    const AshfxDraw good = paint(stage.shader(stage.shader_desc("paint.frag", 16)), RED_PAINT);
    const uint64_t ids[] = {stage.backdrop, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, stage.backdrop};
    AshfxDraw draws[] = {good, good};
    const auto spoil = [&]() -> AshfxDraw & { return draws[1] = good; };
    stage.begin();
    spoil().shape = AshfxShape(8);
    FAILS(ashfx_draw(stage.fx, draws, 2, nullptr), INVALID_ENUM, "`shape` is 8");
    spoil().reads = AshfxReads(6);
    FAILS(ashfx_draw(stage.fx, draws, 2, nullptr), INVALID_ENUM, "`reads` is 6");
    spoil().push = nullptr;
    FAILS(ashfx_draw(stage.fx, draws, 2, nullptr), NULL, "`push`");
    spoil().part_count = 1;
    FAILS(ashfx_draw(stage.fx, draws, 2, nullptr), NULL, "`parts`");
    spoil().push_size = 4;
    FAILS(ashfx_draw(stage.fx, draws, 2, nullptr), PUSH_CONSTANT_SIZE, "paint.frag");
    spoil().struct_size = 0;
    FAILS(ashfx_draw(stage.fx, draws, 2, nullptr), STRUCT_SIZE, "AshfxDraw");
    spoil().texture_count = 13;
    FAILS(ashfx_draw(stage.fx, draws, 2, nullptr), NULL, "`textures`");
    draws[1].textures = ids;
    FAILS(ashfx_draw(stage.fx, draws, 2, nullptr), OUT_OF_RANGE, "`slot`");
    draws[1].canvases = ids;
    draws[1].canvas_count = 1;
    FAILS(ashfx_draw(stage.fx, draws, 2, nullptr), INVALID_VALUE, "`canvases`");
    CHECK(pixel(stage.finish(), 5, 5) == BLACK);

    const AshfxCanvasId canvas = stage.canvas({8, 8});
    stage.begin();
    FAILS(ashfx_step(stage.fx, canvas, &good, 1, nullptr), SHADER_MISMATCH, "canvas");
}

TEST(a_bad_shader_is_named) {
    const auto good = stage.shader_desc("paint.frag", 16);
    auto desc = good;
    const auto spoil = [&]() -> AshfxShaderDesc & { return desc = good; };
    AshfxShaderId id = 1;
    spoil().blend = AshfxBlend(9);
    FAILS(ashfx_add_shader(stage.fx, &desc, &id), INVALID_ENUM, "`blend`");
    spoil().shader_for = AshfxShaderFor(7);
    FAILS(ashfx_add_shader(stage.fx, &desc, &id), INVALID_ENUM, "`shader_for`");
    spoil().shader_for = ASHFX_SHADER_FOR_STRIPS;
    FAILS(ashfx_add_shader(stage.fx, &desc, &id), INVALID_VALUE, "`vertex`");
    spoil().name = nullptr;
    FAILS(ashfx_add_shader(stage.fx, &desc, &id), NULL, "`name`");
    spoil().fragment = nullptr;
    FAILS(ashfx_add_shader(stage.fx, &desc, &id), NULL, "`fragment`");
    spoil().fragment_size = 7;
    FAILS(ashfx_add_shader(stage.fx, &desc, &id), NOT_SPIRV, "paint.frag");
    spoil().push_size = 32;
    FAILS(ashfx_add_shader(stage.fx, &desc, &id), PUSH_CONSTANT_SIZE, "16 bytes");
    CHECK(id == 0);
}

// Under this camera, a plane whose normal is 60 degrees from z is half as wide. Its left is the far side.
TEST(a_draw_and_an_instance_lie_in_a_plane) {
    const AshfxVec3 normal{1.7320508f, 0, 1};
    auto draw = paint(stage.shader(stage.shader_desc("paint.frag", 16)), RED_PAINT);
    draw.shape = ASHFX_SHAPE_BILLBOARD;
    draw.position = {0, -0.5f, 0.5f};
    draw.size = {1, 0.5f};
    draw.facing = ASHFX_FACING_PLANE;
    draw.axis = normal;
    Instance sprite(stage.fx, "sprite");
    OK(ashfx_set_vec3(sprite, "position", 0, 0.5f, 0.5f));
    OK(ashfx_set_vec2(sprite, "size", 1, 0.5f));
    OK(ashfx_set_texture(sprite, "sprite", stage.plain_texture(RED)));
    OK(ashfx_instance_set_facing(sprite, ASHFX_FACING_PLANE, &normal));
    FAILS(ashfx_instance_set_facing(nullptr, ASHFX_FACING_PLANE, nullptr), NULL, "`instance`");

    stage.view.camera = IDENTITY;
    stage.begin();
    OK(ashfx_draw(stage.fx, &draw, 1, nullptr));
    OK(ashfx_draw_instance(stage.fx, sprite, nullptr));
    const Picture picture = stage.finish();
    for (size_t y : {45, 135}) {
        CHECK(pixel(picture, 120, y) == RED && pixel(picture, 119, y) != RED);
    }
}
