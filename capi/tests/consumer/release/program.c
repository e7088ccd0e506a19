/* A C program written against release 0.1.0. Never change it to make it pass. */
#include "program.h"

#include <ashfx.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0                                                                         \
                 : (printf("line %d: %s\n%s\n", __LINE__, #condition, ashfx_error_message()),      \
                    exit(1)))
#define OK(call) CHECK((call) == ASHFX_RESULT_OK)
#define MAKE(Type, name, init)                                                                     \
    Type name;                                                                                     \
    OK(init(&name, sizeof name))

/* It links only if the library has them all. */
#define F(function) (void (*)(void)) function
void (*const released_functions[])(void) = {
    F(ashfx_error_message), F(ashfx_error_vulkan_result), F(ashfx_version),
    F(ashfx_renderer_desc_init), F(ashfx_renderer_create), F(ashfx_renderer_destroy),
    F(ashfx_canvas_desc_init), F(ashfx_add_canvas), F(ashfx_reset_canvas), F(ashfx_resize_canvas),
    F(ashfx_remove_canvas), F(ashfx_mesh_desc_init), F(ashfx_add_mesh),
    F(ashfx_mesh_buffers_desc_init), F(ashfx_add_mesh_in_buffers), F(ashfx_remove_mesh),
    F(ashfx_depth_desc_init), F(ashfx_target_desc_init), F(ashfx_add_target),
    F(ashfx_remove_target), F(ashfx_texture_desc_init), F(ashfx_add_texture),
    F(ashfx_remove_texture), F(ashfx_view_init), F(ashfx_prepare), F(ashfx_begin_frame),
    F(ashfx_continue_frame), F(ashfx_record), F(ashfx_discard), F(ashfx_abandon_frame),
    F(ashfx_cloak_init), F(ashfx_draw_cloak), F(ashfx_manga_init), F(ashfx_draw_manga),
    F(ashfx_shockwave_init), F(ashfx_draw_shockwave), F(ashfx_sprite_init), F(ashfx_draw_sprite),
    F(ashfx_brush_init), F(ashfx_trail_init), F(ashfx_draw_trail), F(ashfx_whirlpool_init),
    F(ashfx_draw_whirlpool), F(ashfx_tween_init), F(ashfx_player_create), F(ashfx_player_destroy),
    F(ashfx_player_fire_shockwave), F(ashfx_player_fire_manga), F(ashfx_player_fade_cloak),
    F(ashfx_player_update_cloak), F(ashfx_player_is_playing), F(ashfx_player_cancel),
    F(ashfx_player_cancel_all), F(ashfx_player_set_flash_limit), F(ashfx_player_set_no_flash),
    F(ashfx_player_set_no_shake), F(ashfx_draw_player), F(ashfx_shader_desc_init),
    F(ashfx_add_shader), F(ashfx_remove_shader), F(ashfx_draw_init), F(ashfx_draw), F(ashfx_step),
    F(ashfx_has_readable_depth), F(ashfx_set_copy_mode), F(ashfx_get_stats), F(ashfx_get_memory),
    F(ashfx_enable_timing), F(ashfx_disable_timing), F(ashfx_get_timings),
};

static AshfxRenderer *fx;

static AshfxTextureId red_and_blue(void) {
    const uint8_t texels[] = {255, 0, 0, 255, 0, 0, 255, 255};
    AshfxTextureId texture;
    MAKE(AshfxTextureDesc, desc, ashfx_texture_desc_init);
    desc.size = (VkExtent2D){2, 1};
    desc.pixels = texels;
    desc.pixels_size = sizeof texels;
    OK(ashfx_add_texture(fx, &desc, &texture));
    return texture;
}

static AshfxShaderId load_shader(const char *path) {
    static char spirv[1 << 16];
    AshfxShaderId shader;
    FILE *file = fopen(path, "rb");
    CHECK(file != NULL);
    MAKE(AshfxShaderDesc, desc, ashfx_shader_desc_init);
    desc.name = "last slot";
    desc.blend = ASHFX_BLEND_REPLACE;
    desc.fragment = spirv;
    desc.fragment_size = fread(spirv, 1, sizeof spirv, file);
    fclose(file);
    OK(ashfx_add_shader(fx, &desc, &shader));
    return shader;
}

/* Side by side along the top of the target, each in a square of 64 pixels. */
static void draw_built_ins(AshfxTextureId texture, AshfxCanvasId canvas) {
    const AshfxVec2 square = {64, 64};
    MAKE(AshfxSprite, sprite, ashfx_sprite_init);
    sprite.center = (AshfxVec2){32, 32};
    sprite.size = square;
    sprite.rotation = 3;
    sprite.sprite = texture;
    OK(ashfx_draw_sprite(fx, &sprite, NULL));

    MAKE(AshfxCloak, cloak, ashfx_cloak_init);
    cloak.center = (AshfxVec2){96, 32};
    cloak.size = square;
    OK(ashfx_draw_cloak(fx, &cloak, NULL));

    MAKE(AshfxShockwave, wave, ashfx_shockwave_init);
    wave.center = (AshfxVec2){160, 32};
    wave.size = square;
    wave.strength = 1;
    OK(ashfx_draw_shockwave(fx, &wave, "wave"));

    MAKE(AshfxManga, manga, ashfx_manga_init);
    manga.has_rect = VK_TRUE;
    manga.rect = (AshfxRect){192, 0, 64, 64};
    OK(ashfx_draw_manga(fx, &manga, NULL));
    manga.impact = 2;
    CHECK(ashfx_draw_manga(fx, &manga, NULL) == ASHFX_RESULT_OUT_OF_RANGE);

    MAKE(AshfxBrush, brush, ashfx_brush_init);
    const AshfxBrushPoint path[] = {{0, {272, 8}}, {0.5, {304, 8}}};
    brush.motion = ASHFX_MOTION_ALONG;
    brush.path = path;
    brush.path_count = 2;
    MAKE(AshfxTrail, trail, ashfx_trail_init);
    trail.rect = (AshfxRect){256, 0, 64, 64};
    trail.canvas = canvas;
    trail.brushes = &brush;
    trail.brush_count = 1;
    OK(ashfx_draw_trail(fx, &trail, NULL));

    /* Below them, where the camera puts it. */
    MAKE(AshfxWhirlpool, whirlpool, ashfx_whirlpool_init);
    OK(ashfx_draw_whirlpool(fx, &whirlpool, NULL));
}

void record_frame(const Engine *engine) {
    MAKE(AshfxRendererDesc, renderer, ashfx_renderer_desc_init);
    renderer.get_instance_proc_addr = vkGetInstanceProcAddr;
    renderer.instance = engine->instance;
    renderer.physical_device = engine->physical_device;
    renderer.device = engine->device;
    renderer.frames_in_flight = 1;
    OK(ashfx_renderer_create(&renderer, &fx));

    MAKE(AshfxTargetDesc, target, ashfx_target_desc_init);
    target.image = engine->image;
    target.format = VK_FORMAT_R8G8B8A8_UNORM;
    target.extent = (VkExtent2D){320, 128};
    target.usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    /* From straight above, into the bottom left. */
    const float camera[16] = {0.04f, 0, 0, 0, 0, 0, -0.05f, 0, 0, 0.1f, 0, 0, -0.8f, 0.5f, 0.5f, 1};
    MAKE(AshfxView, view, ashfx_view_init);
    view.camera = camera;
    OK(ashfx_add_target(fx, &target, &view.target));

    AshfxCanvasId canvas;
    MAKE(AshfxCanvasDesc, canvas_desc, ashfx_canvas_desc_init);
    canvas_desc.size = (VkExtent2D){64, 64};
    OK(ashfx_add_canvas(fx, &canvas_desc, &canvas));
    const AshfxTextureId textures[3] = {0, 0, red_and_blue()};
    MAKE(AshfxDraw, halves, ashfx_draw_init);
    halves.shader = load_shader(RELEASE_DATA "/last_slot.frag.spv");
    halves.textures = textures;
    halves.texture_count = 3;

    OK(ashfx_begin_frame(fx, &view, 0.5));
    OK(ashfx_draw(fx, &halves, 1, NULL));
    draw_built_ins(textures[2], canvas);
    OK(ashfx_record(fx, engine->commands, ASHFX_STATE_UNDEFINED, ASHFX_STATE_TRANSFER_SRC));
    AshfxStats stats;
    OK(ashfx_get_stats(fx, &stats, sizeof stats));
    CHECK(stats.draws >= 7 && stats.copied_pixels > 0);
}

void destroy_renderer(void) { OK(ashfx_renderer_destroy(fx)); }
