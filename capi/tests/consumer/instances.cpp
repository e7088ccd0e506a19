// Effects by name.
#include <cmath>
#include <fstream>
#include <iomanip>

#include "harness.hpp"

static uint32_t find(AshfxInstance *instance, const char *parameter) {
    uint32_t index;
    OK(ashfx_instance_find(instance, parameter, &index));
    return index;
}

static void set(AshfxInstance *instance, const char *parameter, const std::vector<double> &value) {
    OK(ashfx_instance_set(instance, find(instance, parameter), value.data(), uint32_t(value.size())));
}

static std::vector<double> get(AshfxInstance *instance, const char *parameter) {
    std::vector<double> value(4);
    uint32_t count;
    OK(ashfx_instance_get(instance, find(instance, parameter), value.data(), 4, &count));
    value.resize(count);
    return value;
}

// A value that is not the default, and keeps the effect on the screen.
static std::vector<double> unusual(const AshfxParameter &parameter) {
    // It must be inside the figure's texture.
    if (std::string(parameter.name) == "cell") return {8, 8, 40, 48};
    std::vector<double> value;
    const double span = parameter.range_max - parameter.range_min;
    for (uint32_t i = 0; i < parameter.number_count; ++i) {
        const double number = parameter.range_min + span * (span > 1000 ? 0.06 : 0.41 + 0.02 * (i % 16));
        if (parameter.kind == ASHFX_PARAMETER_KIND_TOGGLE) {
            value.push_back(parameter.default_value ? 1 - parameter.default_value[i] : 1);
        } else {
            value.push_back(parameter.kind == ASHFX_PARAMETER_KIND_WHOLE ? std::round(number) : number);
        }
    }
    return value;
}

// Most of an emitter's parameters only show together with one of these.
static void give_particles_enough_to_show(AshfxInstance *instance, AshfxTextureId texture) {
    const std::pair<const char *, double> numbers[] = {
        {"count", 20}, {"period", 0.1}, {"burst_time", 0.05}, {"shape", 3}, {"radius", 30},
        {"inner_radius", 5}, {"speed", 100}, {"turbulence", 400}};
    for (const auto &number : numbers) set(instance, number.first, {number.second});
    set(instance, "gravity", {0, 200});
    set(instance, "grid", {8, 8});
    OK(ashfx_instance_set_texture(instance, find(instance, "sprite"), texture));
}

// ../installed/ draws each line of the list from Rust, in the same setting, and compares.
TEST(every_parameter_of_every_effect_is_set_and_drawn) {
    const float camera[16] = {0.125f, 0, 0, 0, 0, -0.0625f, -0.01f, 0, 0, 0.125f, 0, 0, 0, 0, 0.5f, 1};
    const AshfxBrushPoint path[] = {{0, {140, 120}}, {1, {180, 130}}};
    auto brush = make(ashfx_brush_init);
    brush.motion = ASHFX_MOTION_ALONG;
    brush.path = path;
    brush.path_count = 2;
    const AshfxTextureId texture = stage.texture("figure.png");
    const AshfxCanvasId canvas = stage.canvas({64, 64});
    stage.view.camera = camera;

    std::ofstream list("every-parameter.txt");
    list << std::setprecision(17);
    int pictures = 0;
    for (uint32_t effect_index = 0;; ++effect_index) {
        const char *name;
        OK(ashfx_get_effect_name(stage.fx, effect_index, &name));
        if (!name) break;
        const std::string effect = name;
        uint32_t count;
        OK(ashfx_instance_get_parameter_count(Instance(stage.fx, name), &count));
        for (uint32_t index = 0; index < count; ++index) {
            const Instance instance(stage.fx, effect.c_str());
            uint32_t ignored;
            if (ashfx_instance_find(instance, "size", &ignored) == ASHFX_RESULT_OK) {
                set(instance, "center", {160, 90});
            }
            if (effect == "particles") give_particles_enough_to_show(instance, texture);
            if (effect == "ribbon") set(instance, "points", {100, 90, 0, 160, 40, 0, 200, 130, 0});
            AshfxParameter parameter;
            OK(ashfx_instance_get_parameter(instance, index, &parameter, sizeof parameter));
            const std::string key = parameter.name;
            if (key.find("frame") != std::string::npos) set(instance, "grid", {8, 8});
            if (key == "scroll" || key == "tile_length") OK(ashfx_set_texture(instance, "sprite", texture));
            const std::vector<double> value = unusual(parameter);
            if (parameter.kind == ASHFX_PARAMETER_KIND_TEXTURE) {
                OK(ashfx_instance_set_texture(instance, index, texture));
            } else {
                set(instance, parameter.name, value);
            }
            list << effect << ' ' << parameter.name;
            for (const double number : value) list << ' ' << number;
            list << '\n';

            OK(ashfx_reset_canvas(stage.fx, canvas));
            stage.begin_on_backdrop(0.3);
            if (effect == "trail") {
                OK(ashfx_instance_set_canvas(instance, canvas));
                OK(ashfx_draw_trail_instance(stage.fx, instance, &brush, 1, nullptr));
            } else {
                OK(ashfx_draw_instance(stage.fx, instance, nullptr));
            }
            save_png("every-parameter-" + std::to_string(pictures++) + ".png", stage.finish());
        }
    }
    CHECK(pictures > 60);
}

TEST(ranges_curves_and_gradients_reach_particles) {
    const Instance dot(stage.fx, "particles");
    OK(ashfx_set_texture(dot, "sprite", stage.plain_texture({255, 255, 255, 255})));
    set(dot, "center", {50, 50});
    set(dot, "count", {1});
    set(dot, "lifetime", {1});
    set(dot, "speed", {0});
    const double low = 19, high = 21;
    OK(ashfx_set_random(dot, "size", &low, &high, 1));
    const AshfxCurvePoint grow[] = {{0, 1}, {0.5f, 3}}, backwards[] = {{1, 1}, {0, 1}};
    OK(ashfx_set_curve(dot, "size", ASHFX_EVERY_AXIS, grow, 2, VK_TRUE));
    const AshfxGradientPoint fire[] = {{0, {1, 0, 1, 1}}, {0.5f, {0, 1, 1, 1}}}, yellow[] = {{0, {1, 1, 0, 1}}};
    OK(ashfx_set_gradient(dot, "color", fire, 2, VK_TRUE));
    OK(ashfx_set_palette(dot, "color", yellow, 1, VK_FALSE));
    FAILS(ashfx_set_curve(dot, "size", 0, backwards, 2, VK_FALSE), INVALID_VALUE, "bad curve at point 2");
    FAILS(ashfx_set_curve(dot, "size", 1, grow, 2, VK_FALSE), INVALID_VALUE, "`axis`");
    FAILS(ashfx_set_curve(dot, "lifetime", 0, grow, 2, VK_FALSE), INVALID_VALUE, "no curve");

    AshfxParameter lifetime;
    OK(ashfx_instance_get_parameter(dot, find(dot, "lifetime"), &lifetime, sizeof lifetime));
    CHECK(lifetime.flags == ASHFX_PARAMETER_MAY_BE_RANDOM);
    const auto at = [&](double time) {
        stage.begin(time);
        OK(ashfx_draw_instance(stage.fx, dot, nullptr));
        return stage.finish();
    };
    const Picture young = at(0.4), old = at(0.6);
    CHECK(pixel(young, 57, 50) == RED && pixel(young, 62, 50) == BLACK);
    CHECK(pixel(old, 75, 50) == GREEN && pixel(old, 84, 50) == BLACK);
}

TEST(a_trail_catches_up_no_further_than_its_cap) {
    const AshfxBrushPoint path[] = {{0, {100, 10}}};
    auto brush = make(ashfx_brush_init);
    brush.motion = ASHFX_MOTION_ALONG;
    brush.path = path;
    brush.path_count = 1;
    const Instance trail(stage.fx, "trail");
    OK(ashfx_instance_set_canvas(trail, stage.canvas({256, 256})));
    const auto steps_at = [&](double time) {
        stage.begin_on_backdrop(time);
        OK(ashfx_draw_trail_instance(stage.fx, trail, &brush, 1, nullptr));
        stage.finish();
        return stage.stats().steps;
    };
    // A second is 125 texels of fall, and a pass holds 15.
    CHECK(steps_at(1) == 9);
    set(trail, "max_steps", {8});
    CHECK(steps_at(2) == 1);
}

TEST(spirv_is_an_effect_whose_steady_frame_does_not_allocate) {
    const auto desc = stage.shader_desc("paint.frag", 0);
    OK(ashfx_add_shader_effect(stage.fx, &desc, "#pragma ashfx param color color default 0 1 0 1 // Paint."));
    const Instance paint(stage.fx, "paint.frag");
    const uint32_t color = find(paint, "params.color");
    AshfxParameter parameter;
    OK(ashfx_instance_get_parameter(paint, color, &parameter, sizeof parameter));
    CHECK(parameter.name == std::string("params.color") && parameter.about == std::string("Paint."));
    CHECK(parameter.kind == ASHFX_PARAMETER_KIND_RGBA && parameter.default_value[1] == 1);
    set(paint, "rect", {0, 0, 20, 20});

    const double red[] = {1, 0, 0, 1};
    const auto frame = [&] {
        stage.begin();
        OK(ashfx_instance_set(paint, color, red, 4));
        OK(ashfx_draw_instance(stage.fx, paint, "paint"));
        return stage.finish();
    };
    for (int i = 0; i < 4; ++i) frame();
    const size_t when_warm = heap_allocations;
    const Picture picture = frame();
    CHECK(heap_allocations == when_warm);
    CHECK(pixel(picture, 5, 5) == RED && pixel(picture, 25, 5) == BLACK);

    double numbers[4];
    uint32_t count;
    OK(ashfx_instance_reset(paint, color));
    OK(ashfx_instance_get(paint, color, numbers, 4, &count));
    CHECK(count == 4 && numbers[0] == 0 && numbers[1] == 1);
    OK(ashfx_remove_effect(stage.fx, "paint.frag"));
    stage.begin();
    FAILS(ashfx_draw_instance(stage.fx, paint, nullptr), INVALID_HANDLE, "`shader`");
    stage.finish();
}

TEST(instances_go_on_meshes_and_into_the_player) {
    const Instance cloak(stage.fx, "cloak");
    OK(ashfx_instance_set_texture(cloak, find(cloak, "sprite"), stage.plain_texture(RED)));
    OK(ashfx_instance_set_mesh(cloak, stage.quarter_mesh(), IDENTITY));
    auto tween = make(ashfx_tween_init);
    tween.hold = VK_TRUE;
    AshfxPlaybackId fade, wave;
    OK(ashfx_player_fade_instance(stage.player, 0, cloak, 0, &tween, &fade));
    OK(ashfx_player_update_instance(stage.player, fade, cloak));
    OK(ashfx_player_fire_instance(stage.player, 0, Instance(stage.fx, "shockwave"), &tween, &wave));
    FAILS(ashfx_player_fire_instance(stage.player, 0, cloak, &tween, &wave), INVALID_VALUE, "a manga");
    stage.view.camera = IDENTITY;
    stage.begin(1);
    OK(ashfx_draw_player(stage.fx, stage.player, nullptr));
    const Picture picture = stage.finish();
    CHECK(pixel(picture, 80, 45) == RED && pixel(picture, 240, 45) == BLACK);
}

TEST(a_whirlpool_tells_its_height_and_flow) {
    const Instance water(stage.fx, "whirlpool");
    OK(ashfx_set_vec3(water, "origin", 0, 10, 0));
    float height;
    OK(ashfx_whirlpool_instance_height_at(water, {0, 0}, 1.5, &height));
    CHECK(height > 6 && height < 6.875f);
    AshfxVec2 flow;
    OK(ashfx_whirlpool_instance_flow_at(water, {9, 0}, 0, &flow));
    CHECK(flow.x == -2.5f && flow.y == -2.5f);
    OK(ashfx_whirlpool_instance_flow_at(water, {1, 0}, 1.5, &flow));
    CHECK(flow.x < -3 && flow.y > 5);

    FAILS(ashfx_whirlpool_instance_height_at(water, {NAN, 0}, 0, &height), NOT_FINITE, "`ground`");
    FAILS(ashfx_whirlpool_instance_flow_at(water, {0, 0}, 0, nullptr), NULL, "`flow`");
    const Instance manga(stage.fx, "manga");
    FAILS(ashfx_whirlpool_instance_flow_at(manga, {0, 0}, 0, &flow), INVALID_VALUE, "a whirlpool");
}

TEST(a_parameter_is_set_by_name_in_one_call) {
    using Numbers = std::vector<double>;
    const Instance cloak(stage.fx, "cloak");
    OK(ashfx_set_number(cloak, "rotation", 90));
    OK(ashfx_set_number(cloak, "flip_x", 1));
    OK(ashfx_set_vec2(cloak, "center", 1, 2));
    OK(ashfx_set_vec3(cloak, "tint", 0.25, 0.5, 0.75));
    OK(ashfx_set_vec4(cloak, "cell", 1, 2, 3, 4));
    CHECK(get(cloak, "rotation") == Numbers{90} && get(cloak, "flip_x") == Numbers{1});
    CHECK(get(cloak, "center") == Numbers{1, 2} && get(cloak, "tint") == Numbers{0.25, 0.5, 0.75});
    CHECK(get(cloak, "cell") == Numbers{1, 2, 3, 4});
}

TEST(a_texture_of_zero_brings_back_the_built_in_one) {
    const Instance sprite(stage.fx, "sprite");
    const auto draw = [&] {
        stage.begin();
        OK(ashfx_draw_instance(stage.fx, sprite, nullptr));
        return stage.finish();
    };
    const Picture built_in = draw();
    OK(ashfx_set_texture(sprite, "sprite", stage.plain_texture(RED)));
    CHECK(pixel(draw(), 5, 5) == RED && pixel(built_in, 5, 5) != RED);
    OK(ashfx_set_texture(sprite, "sprite", 0));
    CHECK(draw().rgba == built_in.rgba);
}

TEST(a_mistake_in_setting_by_name_is_named_and_changes_nothing) {
    const Instance wave(stage.fx, "shockwave");
    OK(ashfx_set_vec2(wave, "center", 1, 2));
    OK(ashfx_set_number(wave, "strength", 0.5));
    FAILS(ashfx_set_number(nullptr, "strength", 1), NULL, "`instance`");
    FAILS(ashfx_set_number(wave, nullptr, 1), NULL, "`parameter`");
    FAILS(ashfx_set_number(wave, "\xff", 1), INVALID_VALUE, "UTF-8");
    FAILS(ashfx_set_number(wave, "strenght", 1), UNKNOWN_PARAMETER, "strength");
    FAILS(ashfx_set_number(wave, "strength", -1), OUT_OF_RANGE, "`strength` is -1");
    FAILS(ashfx_set_number(wave, "center", 3), INVALID_VALUE, "2 numbers");
    FAILS(ashfx_set_number(wave, "mask", 1), INVALID_VALUE, "a texture");
    FAILS(ashfx_set_vec2(wave, "center", 3, NAN), NOT_FINITE, "`center`");
    FAILS(ashfx_set_vec3(wave, "center", 3, 4, 5), INVALID_VALUE, "2 numbers");
    FAILS(ashfx_set_vec4(wave, "strength", 1, 1, 1, 1), INVALID_VALUE, "a number");
    FAILS(ashfx_set_texture(nullptr, "mask", stage.backdrop), NULL, "`instance`");
    FAILS(ashfx_set_texture(wave, nullptr, stage.backdrop), NULL, "`parameter`");
    FAILS(ashfx_set_texture(wave, "maks", stage.backdrop), UNKNOWN_PARAMETER, "mask");
    FAILS(ashfx_set_texture(wave, "strength", 0), INVALID_VALUE, "`strength`");
    CHECK(get(wave, "center") == std::vector<double>{1, 2} && get(wave, "strength").at(0) == 0.5);
}

TEST(a_built_in_effect_is_made_without_a_renderer_while_a_recording_is_open) {
    const AshfxTextureId red = stage.plain_texture(RED);
    stage.begin();
    AshfxInstance *none;
    FAILS(ashfx_instance_create(stage.fx, "sprite", &none), RECORDING_OPEN, "ashfx_record");
    FAILS(ashfx_instance_create(nullptr, "wave", &none), UNKNOWN_EFFECT, "shockwave");
    const Instance sprite(nullptr, "sprite");
    OK(ashfx_set_texture(sprite, "sprite", red));
    OK(ashfx_draw_instance(stage.fx, sprite, nullptr));
    CHECK(pixel(stage.finish(), 5, 5) == RED && none == nullptr);
}

TEST(a_misused_instance_is_named) {
    AshfxInstance *none;
    FAILS(ashfx_instance_create(stage.fx, "wave", &none), UNKNOWN_EFFECT, "choose from: sprite,");
    FAILS(ashfx_remove_effect(stage.fx, "manga"), INVALID_VALUE, "one that you added");
    const Instance manga(stage.fx, "manga");
    const uint32_t impact = find(manga, "impact");
    const double two[] = {2, 2};
    uint32_t index;
    FAILS(ashfx_instance_find(manga, "impcat", &index), UNKNOWN_PARAMETER, "impact");
    FAILS(ashfx_instance_set(manga, index, two, 1), OUT_OF_RANGE, "`index`");
    FAILS(ashfx_instance_set(manga, impact, two, 1), OUT_OF_RANGE, "`impact` is 2");
    FAILS(ashfx_instance_set(manga, impact, two, 2), INVALID_VALUE, "a number");
    FAILS(ashfx_instance_set(manga, impact, nullptr, 1), NULL, "`numbers`");
    FAILS(ashfx_instance_set_texture(manga, impact, stage.backdrop), INVALID_VALUE, "`impact`");
    FAILS(ashfx_instance_set_mesh(manga, 1, IDENTITY), INVALID_VALUE, "`mesh`");
    FAILS(ashfx_instance_set_canvas(manga, 1), INVALID_VALUE, "`canvas`");
}

TEST(a_draw_takes_a_cell_of_a_texture_that_it_can_ask_about) {
    const AshfxTextureId texture = stage.texture(Picture{2, 1, {255, 0, 0, 255, 0, 255, 0, 255}});
    const AshfxTextureId textures[] = {0, texture};
    const AshfxVec4 white{1, 1, 1, 1};
    auto draw = make(ashfx_draw_init);
    draw.shader = stage.shader(stage.shader_desc("paint.frag", 16));
    draw.push = &white;
    draw.push_size = sizeof white;
    draw.textures = textures;
    draw.texture_count = 2;
    draw.uv = {0.5f, 0, 0.5f, 1};
    AshfxTextureInfo before, during;
    OK(ashfx_get_texture_info(stage.fx, texture, &before, sizeof before));
    stage.begin();
    OK(ashfx_get_texture_info(stage.fx, texture, &during, sizeof during));
    FAILS(ashfx_get_texture_info(stage.fx, 7, &during, sizeof during), INVALID_HANDLE, "`texture`");
    OK(ashfx_draw(stage.fx, &draw, 1, nullptr));
    CHECK(pixel(stage.finish(), 5, 5) == GREEN);
    CHECK(before.min.w == 1 && before.max.z == 0 && during.max.y == 1);
}
