/* Strict C99 with no Vulkan prototypes and no device. It checks that the library still takes the
 * structs as they were when it got its soname, so the sizes below change only with that. */
#define VK_NO_PROTOTYPES
#include <ashfx.h>

#include <stdio.h>
#include <string.h>

static int failures;

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0 : (void)(++failures, printf("line %d: %s\n", __LINE__, #condition)))

static union {
    uint32_t struct_size;
    uint64_t alignment;
    unsigned char bytes[1024];
} room;

static int is_untouched_from(size_t start) {
    for (size_t i = start; i < sizeof room; ++i) {
        if (room.bytes[i] != 0xAB) return 0;
    }
    return 1;
}

#define CHECK_INIT(Type, init, size_on_64_bits)                                                    \
    do {                                                                                           \
        const size_t size = sizeof(void *) == 8 ? size_on_64_bits : sizeof(Type);                  \
        Type *out = (Type *)(void *)&room;                                                         \
        memset(&room, 0xAB, sizeof room);                                                          \
        CHECK(init(NULL, size) == ASHFX_RESULT_NULL);                                              \
        CHECK(strstr(ashfx_error_message(), #init ": ") == ashfx_error_message());                 \
        CHECK(init(out, 4) == ASHFX_RESULT_STRUCT_SIZE);                                           \
        CHECK(init(out, sizeof(Type) + 8) == ASHFX_RESULT_STRUCT_SIZE && is_untouched_from(0));    \
        CHECK(init(out, size) == ASHFX_RESULT_OK);                                                 \
        CHECK(room.struct_size == size && is_untouched_from(size));                                \
        CHECK(init(out, sizeof(Type)) == ASHFX_RESULT_OK);                                         \
    } while (0)

static void check_setting_by_name(void) {
    AshfxInstance *water;
    const AshfxVec2 ground = {0, 0};
    float height;
    CHECK(ashfx_instance_create(NULL, "whirlpool", &water) == ASHFX_RESULT_OK);
    CHECK(ashfx_set_vec3(water, "origin", 0, 10, 0) == ASHFX_RESULT_OK);
    CHECK(ashfx_whirlpool_instance_height_at(water, ground, 1.5, &height) == ASHFX_RESULT_OK);
    CHECK(height > 6 && height < 6.875f);
    CHECK(ashfx_instance_destroy(water) == ASHFX_RESULT_OK);
}

int main(void) {
    CHECK(strcmp(ashfx_version(), ASHFX_VERSION) == 0);
    CHECK(ashfx_error_message()[0] == 0);

    CHECK_INIT(AshfxBrush, ashfx_brush_init, 56);
    CHECK_INIT(AshfxCanvasDesc, ashfx_canvas_desc_init, 16);
    CHECK_INIT(AshfxDepthDesc, ashfx_depth_desc_init, 24);
    CHECK_INIT(AshfxDraw, ashfx_draw_init, 352);
    CHECK_INIT(AshfxHostPass, ashfx_host_pass_init, 112);
    CHECK_INIT(AshfxMeshBuffersDesc, ashfx_mesh_buffers_desc_init, 128);
    CHECK_INIT(AshfxMeshDesc, ashfx_mesh_desc_init, 48);
    CHECK_INIT(AshfxPart, ashfx_part_init, 24);
    CHECK_INIT(AshfxPlace, ashfx_place_init, 36);
    CHECK_INIT(AshfxRendererDesc, ashfx_renderer_desc_init, 96);
    CHECK_INIT(AshfxShaderDesc, ashfx_shader_desc_init, 72);
    CHECK_INIT(AshfxTargetDesc, ashfx_target_desc_init, 56);
    CHECK_INIT(AshfxTextureDesc, ashfx_texture_desc_init, 56);
    CHECK_INIT(AshfxTransientDesc, ashfx_transient_desc_init, 40);
    CHECK_INIT(AshfxTween, ashfx_tween_init, 24);
    CHECK_INIT(AshfxView, ashfx_view_init, 160);
    check_setting_by_name();
    return failures != 0;
}
